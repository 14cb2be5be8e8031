"""What the line-based formats share."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from ..files import plain_name, read_lines

Block = list[tuple[int, str]]


def read_blocks(path: Path, encoding: str) -> Iterator[Block]:
    """Each run of numbered lines between blank lines."""
    for blank, lines in groupby(read_lines(path, encoding), lambda line: not line[1].strip()):
        if not blank:
            yield list(lines)


def source_name(path: Path, number: int) -> str:
    return f"{plain_name(path).stem}/{number}"
