"""`sentseg papers`: the experiments of the two papers."""

from json import dumps
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ..files import STANDARD_STREAM, write_lines
from .progress import log_progress
from .tables import table

app = typer.Typer(
    help="Run the papers' experiments, and make their tables.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

_XLMR = "FacebookAI/xlm-roberta-large"

Results = Annotated[Path, Argument(help="The folder that keeps the finished folds.")]


@app.command()
def run(
    data: Annotated[Path, Argument(help="The folder that `sentseg fetch` filled.")],
    results: Results,
    names: Annotated[list[str], Argument(help="Tables, such as orchid, or rows: orchid/g.")],
    folds: Annotated[int, Option(min=1, help="Run only the first so many folds.")] = 10,
    configs: Annotated[Path, Option(help="The project's configs folder.")] = Path("configs"),
    states: Annotated[Path, Option(help="A cache of several GB.")] = Path("work/states"),
    xlmr: Annotated[str, Option(help="A name on the Hub, or a folder.")] = _XLMR,
    teacher: Annotated[Path | None, Option(help="The models workflow's teacher.pt.")] = None,
) -> None:
    """Run the folds that are not finished yet."""
    from ..research.papers import catalogue, systems
    from ..research.papers.cross_validation import run as run_rows

    log_progress()
    inputs = systems.Inputs(data, configs, results, states, xlmr, teacher)
    run_rows(catalogue.select(names), inputs, folds)


@app.command()
def report(
    results: Results,
    json: Annotated[Path | None, Option(writable=True, help="Write every figure here.")] = None,
    page: Annotated[Path | None, Option(help="Rewrite the marked tables of this page.")] = None,
    plot: Annotated[
        Path | None, Option(writable=True, help="Draw the ablations in this SVG file.")
    ] = None,
    curves: Annotated[
        Path | None, Option(writable=True, help="Draw the learning curves in this SVG file.")
    ] = None,
) -> None:
    """Print the tables of the finished folds, beside the papers' figures."""
    from ..research.papers import markdown, summary

    figures = summary.summarise(results)
    blocks = {
        name: list(table(header, rows, n_labels=n_labels))
        for name, (header, rows, n_labels) in markdown.cells(figures).items()
    }
    if json:
        write_lines([dumps(figures, indent=1)], json)
    if page:
        markdown.rewrite(page, blocks)
    if plot:
        from ..research.papers.plot import draw_ablations

        draw_ablations(figures, plot)
    if curves:
        from ..research.papers.plot import draw_curves

        draw_curves(figures, curves)
    lines = (line for name, block in blocks.items() for line in (f"## {name}", "", *block, ""))
    write_lines(lines, STANDARD_STREAM)
