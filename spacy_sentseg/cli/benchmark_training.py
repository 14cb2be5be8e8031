"""`sentseg benchmark-training`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..corpora import corpus_files
from ..files import STANDARD_STREAM, write_lines
from .options import EncodingOption, ModelOption
from .tables import table


def benchmark_training(
    path: Annotated[Path, Argument(help="Raw text, one document a line, or a folder of it.")],
    size: Annotated[int, Option(min=1000, help="Characters to train on.")] = 1_000_000,
    model: ModelOption = "fast",
    encoding: EncodingOption = "utf-8",
) -> None:
    """Time training on one core, with and without cross-view training."""
    from ..research.speed.texts import draw
    from ..research.speed.update_steps import time_training

    speeds = time_training(draw(corpus_files(path, "raw")[0], encoding, "paragraphs", size), model)
    rows = [[name, f"{speed:,.0f}"] for name, speed in speeds.items()]
    write_lines(table(["Training", "Labelled tokens/s"], rows, n_labels=1), STANDARD_STREAM)
