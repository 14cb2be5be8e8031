"""What chunks are made of."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from ...layout.page import Level
from ..cut_ranks import best_cut, parts_words, rank_cuts
from ..decode import Doubles

AFTER_HEADING = -1
"""The rank of a cut that would leave a heading at the end of a chunk."""

_CONTEXT = 64
"""Characters that the dictionary reads on each side of the places that it is asked about."""
_AFTER_SPACE = re.compile(r"(?<=\s)\S")


@dataclass(slots=True)
class Piece:
    """A sentence, or a part of one that is too long."""

    start: int
    text: str
    chances: Doubles
    """For each character, as `rank_cuts` takes them."""
    starts_sentence: bool = False
    rank: int = Level.CLAUSE
    """Of the cut before it: a `Level`, or more for a heading, or `AFTER_HEADING`."""
    is_heading: bool = False
    headings: tuple[str, ...] = ()

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def probability(self) -> float:
        chance = self.chances.item(0) if self.start else 1.0
        return chance if chance > 0 else 0.0

    def parted(self, offset: int) -> tuple["Piece", "Piece"]:
        head = replace(self, text=self.text[:offset], chances=self.chances[:offset])
        tail = Piece(head.end, self.text[offset:], self.chances[offset:])
        tail.is_heading, tail.headings = self.is_heading, self.headings
        return head, tail

    def find_clause(self, first: int, last: int, *, in_markup: bool) -> int | None:
        """The likeliest start of a clause from `first` to `last`, or else that of a word."""
        if not 0 < first <= last < len(self.text):
            return None
        spaced = (match.start() for match in _AFTER_SPACE.finditer(self.text, first, last + 1))
        if scored := [offset for offset in spaced if self.chances.item(offset) >= 0]:
            return max(scored, key=self.chances.item)
        base, stop = max(0, first - _CONTEXT), last + _CONTEXT
        ranks = rank_cuts(self.text[base:stop], self.chances[base:stop])
        cut = best_cut(ranks, first - base - 1, last - base + 1)
        return base + cut if parts_words(ranks[cut], in_markup=in_markup) else None


def text_of(pieces: Iterable[Piece]) -> str:
    return "".join([piece.text for piece in pieces])
