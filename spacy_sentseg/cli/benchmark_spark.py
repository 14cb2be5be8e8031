"""`sentseg benchmark-spark`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..corpora import read_raw
from ..files import STANDARD_STREAM, InputError, write_lines
from .options import EncodingOption, ModelOption
from .tables import table


def benchmark_spark(
    path: Annotated[Path, Argument(help="Raw text, one document a line, or a folder of it.")],
    size: Annotated[int, Option(min=1, help="Read about this many characters.")] = 10_000_000,
    model: ModelOption = "fast",
    encoding: EncodingOption = "utf-8",
) -> None:
    """Time the Spark column function, on one local core, beside split_many."""
    from ..research.speed.spark_job import time_spark
    from ..runtime.segmenter import Segmenter

    texts, n_read = [], 0
    for passage in read_raw(path, encoding):
        texts.append(passage.text)
        if (n_read := n_read + len(passage.text)) >= size:
            break
    if not n_read:
        raise InputError.at(path, None, "there is no text to time")
    speeds = time_spark(texts, Segmenter(model))
    rows = [
        [name, f"{n_read:,}", f"{speed:,.0f}", f"{speed / speeds['split_many']:.2f}"]
        for name, speed in speeds.items()
    ]
    header = ["Interface", "Characters", "Characters/s", "Ratio"]
    write_lines(table(header, rows, n_labels=1), STANDARD_STREAM)
