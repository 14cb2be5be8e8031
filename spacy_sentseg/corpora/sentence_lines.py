"""One sentence a line. A blank line ends a passage."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from ..files import InputError, one_line, write_lines
from .line_groups import read_line_groups
from .lst20 import LST20_LINE
from .passage import Passage, source_name


def read_sentence_lines(path: Path, encoding: str = "utf-8") -> Iterator[Passage]:
    for group in read_line_groups(path, encoding):
        number, first = group[0]
        if LST20_LINE.fullmatch(first):  # its files end in .txt too
            raise InputError.at(path, number, "these are LST20's columns; give --format lst20")
        yield Passage.from_sentences((line for _, line in group), source=source_name(path, number))


def _lines(passages: Iterable[Passage]) -> Iterator[str]:
    for index, passage in enumerate(passages):
        if passage.partial:
            raise ValueError(f"{passage.source} is only partly labelled; write it as JSON Lines")
        if index:
            yield ""
        yield from map(one_line, passage.sentences)


def write_sentence_lines(passages: Iterable[Passage], path: Path) -> None:
    write_lines(_lines(passages), path)
