"""Turn pieces of a text into offsets, by the one definition of a boundary."""

import re
from collections.abc import Iterable, Iterator

_SPACE = re.compile(r"\s*")


def skip_space(text: str, offset: int) -> int:
    """The first offset from `offset` on that holds no whitespace, or the end of the text."""
    match = _SPACE.match(text, offset)
    assert match is not None
    return match.end()


def inner_starts(text: str, starts: Iterable[tuple[int, float]]) -> dict[int, float]:
    """Move each start to the next non-space character, and drop those at the text's two ends."""
    first, moved = skip_space(text, 0), 0
    inner: dict[int, float] = {}
    for offset, probability in sorted(starts):
        moved = skip_space(text, max(offset, moved))
        if first < moved < len(text):
            inner[moved] = max(probability, inner.get(moved, 0.0))
    return inner


def locate(text: str, pieces: Iterable[str]) -> Iterator[tuple[int, int]]:
    """The start and end of each trimmed piece. The text may differ from them in whitespace."""
    end = 0
    for piece in pieces:
        start = end = skip_space(text, end)
        for run in piece.split():
            at = skip_space(text, end)
            if not text.startswith(run, at):
                found = text[at : at + 30]
                raise ValueError(f"expected {run[:30]!r} at offset {at}, but found {found!r}")
            end = at + len(run)
        yield start, end
    if rest := text[end:].strip():
        raise ValueError(f"the end of the text is left over: {rest[:30]!r}")


def starts_of(text: str, sentences: Iterable[str]) -> dict[int, float]:
    """The boundaries between `sentences`, as offsets into the text that they make up."""
    return inner_starts(text, ((start, 1.0) for start, _ in locate(text, sentences)))
