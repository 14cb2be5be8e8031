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

_HEADER = ["Look-ahead", "F1", "F1 lost", "Median delay", "90th percentile", "Longest", "CPU"]
_CHARACTERS_A_SECOND = 200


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
    """Compare streaming with `split`: boundary F1, the delay in characters, and the CPU used.

    The last column is the share of one core that a stream of 200 characters a second takes.
    """
    import numpy as np

    from ..evaluation.scoring import score
    from ..evaluation.streaming import score_stream
    from ..runtime.schedule import LOOK_AHEAD

    segmenter = make_segmenter(model, threshold, None, abbreviations)
    passages = [passage for path in paths for passage in read(path, format, encoding)]
    duration = max(1, sum(len(passage.text) for passage in passages)) / _CHARACTERS_A_SECOND
    batch = 100 * score(segmenter.split_many, passages).f1
    rows = [["split", f"{batch:.1f}", "", "", "", "", ""]]
    for size in look_ahead or [LOOK_AHEAD]:
        system = partial(segmenter.stream, look_ahead=size)
        counts, delays, seconds = score_stream(system, passages)
        f1 = 100 * counts.f1
        spread = [f"{np.percentile(delays, q):.0f}" if delays else "" for q in (50, 90, 100)]
        share = f"{seconds / duration:.2%}"
        rows.append([str(size), f"{f1:.1f}", f"{batch - f1:z.1f}", *spread, share])
    write_lines(table(_HEADER, rows, n_labels=1), STANDARD_STREAM)
