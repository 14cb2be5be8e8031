"""Draw tweets, paragraphs and a book from the user's files."""

from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest
from pathlib import Path

from ...corpora import read_raw

TWEET_LENGTHS = range(20, 281)
PARAGRAPH_LENGTHS = range(281, 3001)
_FEW = 20
"""The transformers get one part in this many of the paragraphs."""


def _documents(files: Sequence[Path], encoding: str) -> Iterator[str]:
    """A document from each file in turn, so that no one register fills a sample."""
    turns = zip_longest(*(read_raw(file, encoding) for file in files))
    return (passage.text for passage in chain.from_iterable(turns) if passage)


def _pieces(kind: str, document: str) -> list[str]:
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
    """The texts that a job names. Those such as `book x 10` repeat the sample."""
    if name == "one line":
        return _sample(files, encoding, "tweets", 1)
    if name == "few paragraphs":
        return _sample(files, encoding, "paragraphs", size // _FEW)
    kind, _, times = name.partition(" x ")
    texts = _sample(files, encoding, kind, size) * int(times or 1)
    return ["".join(texts)] if kind == "book" else texts
