"""A stretch of a text, by its offsets."""

from typing import Any, NamedTuple, Self


class Span(NamedTuple):
    """A sentence with the whitespace after it, and the probability that one starts at `start`."""

    start: int
    end: int
    probability: float


class ChunkSpan(Span):
    """A chunk. It unpacks and compares as a `Span` does, so the rest are not among its fields."""

    headings: tuple[str, ...] = ()
    """The titles above the chunk, outermost first, with any that it opens with."""
    boundaries: tuple[int, ...] = ()
    """The offsets after `start` at which its sentences begin."""

    def __new__(
        cls,
        start: int,
        end: int,
        probability: float,
        headings: tuple[str, ...] = (),
        boundaries: tuple[int, ...] = (),
    ) -> Self:
        span = super().__new__(cls, start, end, probability)
        span.headings, span.boundaries = headings, boundaries
        return span

    @property
    def heading_path(self) -> str:
        """The headings as one string, for a place that cannot hold a list."""
        return " > ".join(self.headings)

    def __repr__(self) -> str:
        return f"{super().__repr__()[:-1]}, headings={self.headings!r})"

    def _replace(self, **fields: Any) -> Self:
        return type(self)(**{**self._asdict(), **vars(self), **fields})
