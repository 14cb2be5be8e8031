"""One sentence a line. A blank line ends a passage."""

from collections.abc import Iterator
from pathlib import Path

from ..files import InputError
from .blocks import read_blocks, source_name
from .lst20 import LST20_LINE
from .passage import Passage


def read_sentence_lines(path: Path, encoding: str = "utf-8") -> Iterator[Passage]:
    for block in read_blocks(path, encoding):
        number, first = block[0]
        if LST20_LINE.fullmatch(first):  # its files end in .txt too
            raise InputError.at(path, number, "these are LST20's columns; give --format lst20")
        yield Passage.from_sentences((line for _, line in block), source=source_name(path, number))
