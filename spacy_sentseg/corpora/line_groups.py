"""The runs of lines between blank lines, which most corpus formats are made of."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from ..files import read_lines

LineGroup = list[tuple[int, str]]
"""Each line with its number."""


def read_line_groups(path: Path, encoding: str) -> Iterator[LineGroup]:
    for blank, lines in groupby(read_lines(path, encoding), lambda line: not line[1].strip()):
        if not blank:
            yield list(lines)
