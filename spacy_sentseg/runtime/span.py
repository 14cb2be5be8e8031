"""A stretch of a text, by its offsets."""

from typing import NamedTuple


class Span(NamedTuple):
    """A sentence with the whitespace after it, and the probability that one starts at `start`."""

    start: int
    end: int
    probability: float


class ChunkSpan(Span):
    headings: tuple[str, ...] = ()
