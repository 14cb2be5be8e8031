"""`sentseg evaluate-stream`."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..corpora import read
from ..files import STANDARD_STREAM, write_lines
from .options import (
    AbbreviationsOption,
    CorpusFormatOption,
    EncodingOption,
    ModelOption,
    ThresholdOption,
    make_segmenter,
)
from .tables import table

_HEADER = ["Look-ahead", "F1", "Against batch", "Median delay", "Mean delay", "Longest delay"]


def evaluate_stream(
    paths: Annotated[list[Path], Argument(help="Gold files, or folders of them: all one set.")],
    look_ahead: Annotated[
        list[int] | None, Option(help="A multiple of 16. Repeatable. Default: the stream's own.")
    ] = None,
    model: ModelOption = "fast",
    threshold: ThresholdOption = None,
    abbreviations: AbbreviationsOption = None,
    format: CorpusFormatOption = None,
    encoding: EncodingOption = "utf-8",
) -> None:
    """Compare streaming with batch: boundary F1, and the delay in characters."""
    import numpy as np

    from ..evaluation.scoring import score
    from ..evaluation.streaming import score_stream
    from ..runtime.stream import LOOK_AHEAD

    segmenter = make_segmenter(model, threshold, None, abbreviations)
    passages = [passage for path in paths for passage in read(path, format, encoding)]
    batch = 100 * score(segmenter.split_many, passages).f1
    rows = [["batch", f"{batch:.1f}", "", "", "", ""]]
    for size in look_ahead or [LOOK_AHEAD]:
        counts, delays = score_stream(partial(segmenter.stream, look_ahead=size), passages)
        f1 = 100 * counts.f1
        spread = [f"{of(delays):.0f}" if delays else "" for of in (np.median, np.mean, np.max)]
        rows.append([str(size), f"{f1:.1f}", f"{f1 - batch:+.1f}", *spread])
    write_lines(table(_HEADER, rows, n_labels=1), STANDARD_STREAM)
