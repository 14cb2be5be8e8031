"""Pack sentences into chunks that fit a limit, under any length function."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from numbers import Integral

import numpy as np

from .blocks import BLOCK_LENGTH
from .cut_ranks import best_cut, rank_cuts
from .engine import Scores
from .span import Span
from .text_scorer import Part

MARGIN = 256

Length = Callable[[str], int]
Piece = tuple[Span, str]


def check_count(name: str, value: int, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be an integer, not {value!r}")
    if value < least:
        raise ValueError(f"{name} must be at least {least}, not {value}")


@dataclass(frozen=True)
class Limit:
    max_length: int
    length: Length = len
    overlap: int = 0
    pack: bool = True

    def __post_init__(self) -> None:
        check_count("max_length", self.max_length, 1)
        check_count("overlap", self.overlap, 0)
        if self.overlap >= self.max_length:
            raise ValueError(
                f"overlap must be less than max_length ({self.max_length}), not {self.overlap}"
            )
        if not callable(self.length):
            raise TypeError(f"length must be a function of a str, not {self.length!r}")

    def measure(self, text: str) -> int:
        size = self.length(text)
        if not isinstance(size, int | float | np.number):
            raise TypeError(f"length must return a number, not a {type(size).__name__}")
        return size

    def fits(self, text: str) -> bool:
        """A long text is refused by its beginning, so `length` reads little more than a chunk."""
        size = max(MARGIN, 2 * self.max_length)
        while 2 * size < len(text):
            if self.measure(text[:size]) > self.max_length:
                return False
            size *= 2
        return self.measure(text) <= self.max_length


class Divider:
    """Turns the scored parts of one text into sentences, and an over-long one into pieces that fit.

    A sentence that runs on past `hold` characters is divided before its end has come.
    """

    def __init__(self, threshold: float, limit: Limit, hold: int) -> None:
        self._threshold, self._hold = threshold, hold
        self._limit = Limit(limit.max_length, limit.length)
        self._start, self._text, self._chances = 0, "", np.empty(0)

    def add(self, part: str, scores: Scores) -> Iterator[Piece]:
        chances = np.full(len(part), np.nan)
        chances[scores.offsets] = scores.probabilities
        cuts = scores.offsets[scores.probabilities >= self._threshold] + len(self._text)
        self._text += part
        self._chances = np.concatenate((self._chances, chances))
        done = 0
        for cut in cuts.tolist():
            yield from self._divide(done, cut)
            done = cut
        if len(self._text) - done > self._hold + MARGIN:
            # The last word may be unfinished, so the pieces near it wait.
            for span, text in self._divide(done, len(self._text)):
                if span.end - self._start > len(self._text) - MARGIN:
                    break
                yield span, text
                done += len(text)
        self._start += done
        self._text, self._chances = self._text[done:], self._chances[done:]

    def finish(self) -> Iterable[Piece]:
        return self._divide(0, len(self._text)) if self._text else ()

    def _divide(self, start: int, end: int) -> Iterable[Piece]:
        if self._limit.fits(self._text[start:end]):
            return [self._piece(start, end)]
        return pack(self._halves(start, end), self._limit)

    def _halves(self, base: int, stop: int) -> Iterator[Piece]:
        """Cut at the best place, and again in each side that is still too long."""
        text = self._text[base:stop]
        ranks = rank_cuts(text, self._chances[base:stop])
        start, ends = 0, [len(text)]
        while ends:
            end = ends[-1]
            if self._limit.fits(text[start:end]):
                yield self._piece(base + start, base + end)
                start = ends.pop()
            elif end - start > 1:
                ends.append(best_cut(ranks, start, end))
            else:
                raise ValueError(
                    f"max_length is {self._limit.max_length}, but the one character "
                    f"{text[start]!r} has a length of {self._limit.measure(text[start])}"
                )

    def _piece(self, start: int, end: int) -> Piece:
        chance = float(np.fmax(self._chances[start], 0)) if self._start + start else 1.0
        return Span(self._start + start, self._start + end, chance), self._text[start:end]


def chunk(parts: Iterable[Part], threshold: float, limit: Limit) -> Iterator[Piece]:
    """The chunks of one text, given as `Segmenter.read_scores` gives it."""

    def pieces() -> Iterator[Piece]:
        divider = Divider(threshold, limit, hold=BLOCK_LENGTH)
        for part in parts:
            yield from divider.add(part.text, part.scores)
        yield from divider.finish()

    return pack(pieces(), limit)


def pack(pieces: Iterator[Piece], limit: Limit) -> Iterator[Piece]:
    """Join pieces that each fit. Lengths need not add up: every chunk is measured whole."""
    held = list(islice(pieces, 1))
    known = 1  # this many of the held pieces fit together
    count = 0

    def joined(first: int, last: int) -> str:
        return "".join([text for _, text in held[first:last]])

    def has_room(n_pieces: int) -> bool:
        held.extend(islice(pieces, max(0, n_pieces - len(held))))
        return n_pieces <= len(held) and limit.measure(joined(0, n_pieces)) <= limit.max_length

    def can_repeat(n_pieces: int) -> bool:
        return (
            n_pieces < count
            and limit.measure(joined(count - n_pieces, count)) <= limit.overlap
            and limit.measure(joined(count - n_pieces, count + 1)) <= limit.max_length
        )

    while held:
        count = _most(has_room, known)
        first, last = held[0][0], held[count - 1][0]
        yield Span(first.start, last.end, first.probability), joined(0, count)
        repeated = _most(can_repeat, 0) if limit.overlap and count < len(held) else 0
        del held[: count - repeated]
        known = repeated + 1


def _most(holds: Callable[[int], bool], low: int) -> int:
    """A number from `low` up that holds when the next does not, found by doubling and halving."""
    step = 1
    while holds(low + step):
        low, step = low + step, 2 * step
    while step := step // 2:
        if holds(low + step):
            low += step
    return low
