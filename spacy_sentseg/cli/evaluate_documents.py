"""`sentseg evaluate-documents`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..files import STANDARD_STREAM, write_lines
from .options import ModelOption, ThresholdOption, make_segmenter
from .tables import table


def evaluate_documents(
    data: Annotated[
        Path, Argument(help="The folder of the corpora.", exists=True, file_okay=False)
    ],
    cases: Annotated[
        list[Path] | None, Option(help="A file such as tests/data/hard_cases.jsonl. Repeatable.")
    ] = None,
    model: ModelOption = "fast",
    threshold: ThresholdOption = None,
) -> None:
    """Measure what PDF damage, markup, line breaks and English cost, and what chunks cut."""
    from ..research.documents import measure, measure_cases

    segmenter = make_segmenter(model, threshold, None, None)
    rows = [*(measure_cases(segmenter, path) for path in cases or ()), *measure(segmenter, data)]
    write_lines(table(["Measure", "Value"], rows, n_labels=1), STANDARD_STREAM)
