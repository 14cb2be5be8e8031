"""`sentseg benchmark`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from ..corpora import corpus_files
from ..files import STANDARD_STREAM, to_json, write_lines
from ..research.speed.plan import DEFAULT_SIZE, ROWS
from .options import EncodingOption, JsonOption, ModelOption, OutputOption, wants_json
from .tables import table

_HEADER = [
    "Row",
    "Interface",
    "Text",
    "Against",
    "Ratio",
    "Characters/s",
    "Median ms",
    "Slowest 1% ms",
    "Peak MB",
]
_CHECKOUT_HEADER = ["Ratio to checkout", "Its peak MB"]


def _number(value: float | None, digits: int) -> str:
    return "" if value is None else f"{value:,.{digits}f}"


def benchmark(
    paths: Annotated[
        list[Path], Argument(help="Raw text, one document a line, or folders of such files.")
    ],
    row: Annotated[
        list[str] | None, Option(help=f"Only this row: {', '.join(ROWS)}. Repeatable.")
    ] = None,
    size: Annotated[
        int, Option(min=1000, help="Characters of each kind of text. The time grows with it.")
    ] = DEFAULT_SIZE,
    rounds: Annotated[
        int, Option(min=1, help="Time everything so often, and keep each job's best.")
    ] = 1,
    model: ModelOption = "fast",
    accurate_model: Annotated[str, Option(help="The model of the accurate row.")] = "accurate",
    against: Annotated[
        Path | None, Option(help="Also time the package in this folder, such as an older checkout.")
    ] = None,
    encoding: EncodingOption = "utf-8",
    json: JsonOption = False,
    output: OutputOption = STANDARD_STREAM,
) -> None:
    """Time each interface beside a peer: throughput, latency and peak memory."""
    from ..research.speed.machine import describe_machine
    from ..research.speed.run import run

    files = [file for path in paths for file in corpus_files(path, "raw")[0]]
    results = run(
        files,
        row,
        size=size,
        n_rounds=rounds,
        model=model,
        accurate_model=accurate_model,
        encoding=encoding,
        checkout=against,
        say=lambda message: echo(message, err=True),
    )
    machine = describe_machine()
    if wants_json(json, output):
        report = {"machine": machine, "size": size, "results": [asdict(r) for r in results]}
        write_lines([to_json(report)], output)
        return
    rows = [
        [
            r.row,
            r.interface,
            r.text,
            r.against or "",
            _number(r.ratio, 2),
            _number(r.characters_per_second, 0),
            _number(r.median_ms, 2),
            _number(r.p99_ms, 2),
            _number(r.peak_mb, 0),
            *([_number(r.checkout_ratio, 2), _number(r.checkout_peak_mb, 0)] if against else []),
        ]
        for r in results
    ]
    header = _HEADER + _CHECKOUT_HEADER if against else _HEADER
    write_lines([*table(header, rows, n_labels=4), "", machine], output)
