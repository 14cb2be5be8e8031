"""LST20's columns: word, POS, named entity and clause. A blank line ends a sentence."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..files import InputError, plain_name
from .line_groups import read_line_groups
from .passage import Passage
from .tagged import TaggedWord, sentence_of

LST20_LINE = re.compile(r"([^\t]+)\t *([A-Z]{2}) *\t[^\t]+\t *(?:O|[BIE]_CLS)\s*")


def _word(path: Path, number: int, line: str) -> TaggedWord:
    if not (match := LST20_LINE.fullmatch(line)):
        cause = "expected a word, its POS, its entity tag and its clause tag, with tabs between"
        raise InputError.at(path, number, cause)
    word = match[1].strip(" ")
    return TaggedWord(" " if word in ("_", "") else word, match[2])


def read_lst20(path: Path, encoding: str = "utf-8") -> Iterator[Passage]:
    """A file is one document, and so one passage."""
    groups = read_line_groups(path, encoding)
    sentences = (sentence_of([_word(path, *line) for line in group]) for group in groups)
    if (passage := Passage.join(sentences, source=plain_name(path).stem)).text:
        yield passage
