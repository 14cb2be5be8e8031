"""Turn the scored parts of one text into pieces that each fit a limit."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from ...layout.page import Level
from ..cut_ranks import IN_MARKUP, Cuts, parts_words
from ..engine import Scores
from .limit import MARGIN, Limit
from .packing import pack
from .piece import Piece


class PieceCutter:
    """Gives each sentence whole, and an over-long one in pieces that are still to be packed.

    A sentence that runs on past `hold` characters is divided before its end has come.
    """

    def __init__(self, threshold: float, limit: Limit, hold: int) -> None:
        self._threshold, self._limit, self._hold = threshold, limit, hold
        room = max(limit.max_length - limit.overlap, (limit.max_length + 1) // 2)
        self._beside_overlap = replace(limit, max_length=room, overlap=0)
        self._start, self._text, self._chances = 0, "", np.empty(0)

    def cut(
        self, part: str, scores: Scores, markup: Iterable[tuple[int, int]] = ()
    ) -> Iterator[Piece]:
        """`markup` gives the ranges of offsets at which a cut would break some markup."""
        chances = np.full(len(part), np.nan)
        for first, stop in markup:
            chances[max(first, 0) : max(stop, 0)] = IN_MARKUP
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
            for piece in self._divide(done, len(self._text)):
                if piece.end - self._start > len(self._text) - MARGIN:
                    break
                yield piece
                done += len(piece.text)
        self._start += done
        self._text, self._chances = self._text[done:], self._chances[done:]

    def rest(self) -> Iterable[Piece]:
        return self._divide(0, len(self._text))

    def _divide(self, start: int, end: int) -> Iterable[Piece]:
        if start == end:
            return ()
        piece = self._piece(start, end)
        return [piece] if self._limit.fits(piece.text) else self._halves(start, end)

    def _halves(self, base: int, stop: int) -> Iterable[Piece]:
        """Cut at the best place, and again in each side that is still too long.

        A side that fits, but leaves no room for the overlap, is cut only between words.
        """
        text = self._text[base:stop]
        cuts = Cuts(text, self._chances[base:stop])
        start, ends = 0, [len(text)]
        while ends:
            end = ends[-1]
            if self._limit.fits(side := text[start:end]) and not (
                self._limit.overlap
                and end - start > 1
                and not self._beside_overlap.fits(side)
                and parts_words(cuts.best(start, end)[1])
            ):
                yield self._piece(base + start, base + end)
                start = ends.pop()
            elif end - start > 1:
                ends.append(cuts.best(start, end)[0])
            else:
                raise ValueError(
                    f"max_length is {self._limit.max_length}, but the one character "
                    f"{text[start]!r} has a length of {self._limit.measure(text[start])}"
                )

    def _piece(self, start: int, end: int) -> Piece:
        offset, text, chances = self._start + start, self._text[start:end], self._chances[start:end]
        if not offset or chances.item(0) >= self._threshold:
            return Piece(offset, text, chances, True, Level.SENTENCE)
        return Piece(offset, text, chances)


class Divider(PieceCutter):
    """For a stream: sentences, and an over-long one in parts that are as long as will fit."""

    def _halves(self, base: int, stop: int) -> Iterable[Piece]:
        packed = pack(iter(super()._halves(base, stop)), self._limit)
        return (self._piece(span.start - self._start, span.end - self._start) for span, _ in packed)
