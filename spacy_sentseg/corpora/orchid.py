"""NECTEC's ORCHID corpus: documents of paragraphs of tagged sentences."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..files import InputError, read_lines
from .passage import Passage, source_name
from .tagged import TaggedWord, sentence_of

_ESCAPES = {
    "<ampersand>": "&",
    "<apostrophe>": "'",
    "<asterisk>": "*",
    "<at_mark>": "@",
    "<circumflex_accent>": "^",
    "<colon>": ":",
    "<comma>": ",",
    "<dollar>": "$",
    "<equal>": "=",
    "<exclamation>": "!",
    "<full_stop>": ".",
    "<greater_than>": ">",
    "<left_curly_bracket>": "{",
    "<left_parenthesis>": "(",
    "<less_than>": "<",
    "<minus>": "-",
    "<number>": "#",
    "<plus>": "+",
    "<question_mark>": "?",
    "<quotation>": '"',
    "<right_curly_bracket>": "}",
    "<right_parenthesis>": ")",
    "<semi_colon>": ";",
    "<slash>": "/",
    "<space>": " ",
}
_ESCAPE = re.compile("|".join(_ESCAPES))
_PERCENT_SIGNS = {"%/CMTR@PUNC": "%/CMTR", "%@CMTR/PUNC": "%/PUNC", "%@PUNC": "%/PUNC"}
_WORD = re.compile(r"(.+)/([A-Z]{3,4})")
_HEADER = re.compile(r"%(\w+):(.*)")
_END_OF_FILE = "\x1a"

Lines = Iterator[tuple[int, str]]


class Sentence(NamedTuple):
    """`raw` is the sentence as printed. In about 3% of the corpus it differs from the words."""

    raw: str
    words: list[TaggedWord]


class Document(NamedTuple):
    """`headers` has the keys TTitle, ETitle, Year and so on.

    English records (`%E`) have no words and are no sentences, so a paragraph may be empty.
    """

    headers: dict[str, str]
    paragraphs: list[list[Sentence]]


def _raw_text(path: Path, opened: int, lines: Lines) -> str:
    parts = []
    for number, line in lines:
        parts.append(line[:-2])
        if line.endswith("//"):
            return "".join(parts)
        if not line.endswith("\\\\"):
            raise InputError.at(path, number, "a sentence's text must end in // or go on with \\\\")
    raise InputError.at(path, opened, "the file ends inside this sentence")


def _words(path: Path, opened: int, lines: Lines) -> list[TaggedWord]:
    words: list[TaggedWord] = []
    for number, line in lines:
        if line == "//":
            if not words:
                raise InputError.at(path, opened, "the sentence has no words")
            return words
        if not (match := _WORD.fullmatch(_PERCENT_SIGNS.get(line, line))):
            raise InputError.at(path, number, f"expected word/TAG or //, but found {line[:30]!r}")
        text = _ESCAPE.sub(lambda escape: _ESCAPES[escape[0]], match[1])
        words.append(TaggedWord(text, match[2]))
    raise InputError.at(path, opened, "the file ends inside this sentence")


def read_documents(path: Path, encoding: str = "utf-8") -> Iterator[Document]:
    """The corpus as it is structured, with escapes such as `<space>` undone."""
    lines = ((number, line.rstrip()) for number, line in read_lines(path, encoding) if line.strip())
    document = None
    for number, line in lines:
        if line.startswith("%TTitle:"):
            if document:
                yield document
            document = Document({}, [])
        if document is None:
            raise InputError.at(path, number, "expected %TTitle:, which opens a document")
        if header := _HEADER.fullmatch(line):
            document.headers[header[1]] = header[2].strip()
        elif re.fullmatch(r"#P\d+", line):
            document.paragraphs.append([])
        elif re.fullmatch(r"#\d+", line) and document.paragraphs:
            raw = _raw_text(path, number, lines)
            if not raw.startswith("%E"):
                document.paragraphs[-1].append(Sentence(raw, _words(path, number, lines)))
        elif line != _END_OF_FILE:
            cause = f"expected a %header, #Pn, or #n inside a paragraph, but found {line[:30]!r}"
            raise InputError.at(path, number, cause)
    if document:
        yield document


def read_orchid(path: Path, encoding: str = "utf-8") -> Iterator[Passage]:
    """A passage for each paragraph, made of its words. `source` numbers the documents from 0."""
    for index, document in enumerate(read_documents(path, encoding)):
        for paragraph in filter(None, document.paragraphs):
            sentences = (sentence_of(sentence.words) for sentence in paragraph)
            yield Passage.join(sentences, source=source_name(path, index))
