"""The `sentseg` command. Each command's module imports what is heavy only when it runs."""

import signal
import sys

import typer

from . import (
    adapt,
    benchmark,
    benchmark_spark,
    benchmark_training,
    convert,
    evaluate,
    evaluate_stream,
    fetch,
    papers,
    punctuate,
    render,
    split,
    workflow,
)
from .errors import PlainErrors

app = typer.Typer(
    cls=PlainErrors,
    help="Split Thai text into sentences.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(split.split)
app.command()(render.render)
app.command()(adapt.adapt)
app.command()(punctuate.punctuate)
app.command()(evaluate.evaluate)
app.command()(evaluate_stream.evaluate_stream)
app.command()(convert.convert)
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
