"""The `sentseg` command. Each command's module imports what is heavy only when it runs."""

import signal
import sys
from typing import Any

import typer

from . import (
    adapt,
    benchmark,
    benchmark_spark,
    benchmark_training,
    convert,
    evaluate,
    evaluate_documents,
    evaluate_stream,
    fetch,
    papers,
    punctuate,
    render,
    split,
    subtitles,
    workflow,
)
from .errors import PlainErrors

_USER_COMMANDS = (
    split.split,
    subtitles.subtitles,
    render.render,
    adapt.adapt,
    punctuate.punctuate,
    evaluate.evaluate,
    convert.convert,
)


class _GroupedHelp(PlainErrors):
    """Typer groups commands only in its Rich help, and ours is plain."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for_users = [command.__name__ for command in _USER_COMMANDS]
        others = [name for name in self.commands if name not in for_users]
        for title, names in (("Commands", for_users), ("Research commands", others)):
            with formatter.section(title):
                formatter.write_dl(
                    [(name, self.commands[name].get_short_help_str(200)) for name in names]
                )


app = typer.Typer(
    cls=_GroupedHelp,
    help="Split Thai text into sentences.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for _command in _USER_COMMANDS:
    app.command()(_command)
app.command()(evaluate_documents.evaluate_documents)
app.command()(evaluate_stream.evaluate_stream)
app.command()(fetch.fetch)
app.command()(benchmark.benchmark)
app.command()(benchmark_spark.benchmark_spark)
app.command()(benchmark_training.benchmark_training)
app.add_typer(workflow.app, name="workflow")
app.add_typer(papers.app, name="papers")


def main() -> None:
    # Unwind on `kill` as on Ctrl-C, so that no half-written file is left behind.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    app(prog_name="sentseg")
