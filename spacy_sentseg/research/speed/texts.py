"""Draw messages, tweets, paragraphs, Markdown and a book from the user's files."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest
from pathlib import Path

from ...corpora import read_raw

MESSAGE_LENGTH = 25
TWEET_LENGTHS = range(20, 281)
PARAGRAPH_LENGTHS = range(281, 3001)
_HEADING = re.compile(r"^#{1,6} \S", re.MULTILINE)
_FEW = 20
"""The transformers get one part in this many of the paragraphs."""


def _documents(files: Sequence[Path], encoding: str) -> Iterator[str]:
    """A document from each file in turn, so that no one register fills a sample."""
    turns = zip_longest(*(read_raw(file, encoding) for file in files))
    return (passage.text for passage in chain.from_iterable(turns) if passage)


def _pieces(kind: str, document: str) -> list[str]:
    if kind == "messages":
        return [t[:MESSAGE_LENGTH] for t in _pieces("tweets", document) if len(t) >= MESSAGE_LENGTH]
    if kind == "markdown":
        return [document] if "\n" in document and _HEADING.search(document) else []
    if kind == "tweets":
        return [document] if len(document) in TWEET_LENGTHS else []
    if kind == "paragraphs":
        return [line for line in document.splitlines() if len(line) in PARAGRAPH_LENGTHS]
    return [document[: PARAGRAPH_LENGTHS[-1] * 5] + "\n\n"]


def _sample(files: Sequence[Path], encoding: str, kind: str, size: int) -> list[str]:
    sample, length = [], 0
    for document in _documents(files, encoding):
        for piece in _pieces(kind, document):
            sample.append(piece)
            length += len(piece)
            if length >= size:
                return ["".join(sample)[:size]] if kind == "book" else sample
    raise ValueError(
        f"the files hold {length:,} characters of {kind}, and {size:,} are needed; "
        "name more files, or lower --size"
    )


def draw(files: Sequence[Path], encoding: str, name: str, size: int) -> list[str]:
    """The texts that a job names. `book x 10` repeats the sample, and `book / 10` is a tenth."""
    if name == "one line":
        return _sample(files, encoding, "tweets", 1)
    if name == "few paragraphs":
        return _sample(files, encoding, "paragraphs", size // _FEW)
    kind, _, times = name.partition(" x ")
    kind, _, parts = kind.partition(" / ")
    texts = _sample(files, encoding, kind, size // int(parts or 1)) * int(times or 1)
    return ["".join(texts)] if kind == "book" else texts
