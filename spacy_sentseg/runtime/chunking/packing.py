"""Join pieces into chunks, ending each at the highest level that it can reach."""

from collections.abc import Iterator
from itertools import islice
from math import inf

from ...layout.page import Level
from ..span import ChunkSpan
from .limit import Limit, most
from .overlap import repeated
from .piece import AFTER_HEADING, Piece, text_of

_SMALL, _SMALL_BEFORE_HEADING = 0.5, 0.25
"""A chunk under this share of the limit goes on into a unit that has to be cut anyway."""


def pack(pieces: Iterator[Piece], limit: Limit) -> Iterator[tuple[ChunkSpan, str]]:
    """Each piece fits. Lengths need not add up, because every chunk is measured whole."""
    queue = _Queue(pieces, limit)
    chunk: list[Piece] = []
    headings: tuple[str, ...] = ()
    while queue.has(1):
        is_new_topic = queue.held[0].is_heading
        lead = []
        if chunk and limit.overlap and not is_new_topic:
            lead = repeated(chunk, queue.first_unit(), limit)
        own = queue.take(text_of(lead))
        if chunk and not (is_new_topic or own[-1].is_heading) and limit.fits(text_of(chunk + own)):
            chunk += own
            continue
        if chunk:
            yield _located(chunk, headings)
        chunk = lead + own
        body = (piece for piece in own if not piece.is_heading and not piece.text.isspace())
        headings = next(body, own[-1]).headings
    if chunk:
        yield _located(chunk, headings)


def _located(chunk: list[Piece], headings: tuple[str, ...]) -> tuple[ChunkSpan, str]:
    first = chunk[0]
    boundaries = tuple(piece.start for piece in chunk[1:] if piece.starts_sentence)
    span = ChunkSpan(first.start, chunk[-1].end, first.probability, headings, boundaries)
    return span, text_of(chunk)


class _Queue:
    """The pieces that are still to be packed. A cut is named by how many lie before it."""

    def __init__(self, pieces: Iterator[Piece], limit: Limit) -> None:
        self._pieces, self._limit = pieces, limit
        self.held: list[Piece] = []
        self._needed = 1

    def has(self, count: int) -> bool:
        if count > len(self.held):
            self.held += islice(self._pieces, count - len(self.held))
        return count <= len(self.held)

    def first_unit(self) -> list[Piece]:
        """The largest unit that starts here and fits. The next `take` keeps it whole."""
        reach = self._reach("", 0, 1)
        ranks = [self._rank(cut) for cut in range(1, reach + 1)]
        level = min(max(self.held[0].rank, Level.CLAUSE), max(ranks))
        count = next(cut for cut, rank in enumerate(ranks, 1) if rank >= level)
        self._needed = count if self._fits("", 0, count) else 1
        return self.held[: self._needed]

    def take(self, lead: str) -> list[Piece]:
        """The pieces of the next chunk, which begins with the repeated text `lead`."""
        reach = self._reach(lead, 0, self._needed)
        end = self._best(self._needed, reach)
        if self._rank(end) == AFTER_HEADING:
            end = reach + self._part_after_heading(lead, reach)
        while end < reach:
            size = self._limit.measure(lead + text_of(self.held[:end]))
            if size > self._limit.max_length:
                end = reach  # a length that does not grow with the text
                break
            share = _SMALL_BEFORE_HEADING if self.held[end].is_heading else _SMALL
            inner = self._best(end + 1, reach)
            if size >= share * self._limit.max_length or not self._may_cut(end, inner):
                break
            end = inner
        taken, self.held, self._needed = self.held[:end], self.held[end:], 1
        return taken

    def _rank(self, cut: int) -> float:
        """Of a cut that `_reach` has looked past. The end of the text is the highest."""
        return self.held[cut].rank if cut < len(self.held) else inf

    def _best(self, first: int, last: int) -> int:
        """The last of the highest cuts."""
        return max(range(last, first - 1, -1), key=self._rank)

    def _fits(self, lead: str, first: int, last: int) -> bool:
        return self._limit.measure(lead + text_of(self.held[first:last])) <= self._limit.max_length

    def _reach(self, lead: str, first: int, known: int) -> int:
        """The furthest cut up to which the pieces from `first` fit. They do up to `known`."""
        return most(lambda cut: self.has(cut) and self._fits(lead, first, cut), known)

    def _may_cut(self, start: int, inner: int) -> bool:
        """Whether the unit that begins at `start`, and holds `inner`, is too long for any chunk."""
        rank = self._rank(inner)
        if rank == AFTER_HEADING:
            return False
        return self._rank(self._best(inner, self._reach("", start, inner))) <= rank

    def _part_after_heading(self, lead: str, cut: int) -> bool:
        """Part the piece under a heading, so that its beginning can join the heading."""
        before, piece = lead + text_of(self.held[:cut]), self.held[cut]
        text, fits = piece.text, self._limit.fits
        room = most(lambda size: size < len(text) and fits(before + text[:size]), 0)
        is_cut_anyway = self.has(cut + 2) and not self.held[cut + 1].starts_sentence
        offset = piece.find_clause(max(1, room // 3), room, in_markup=is_cut_anyway)
        if piece.is_heading or not offset:
            return False
        if not (fits(before + text[:offset]) and fits(text[offset:])):
            return False
        self.held[cut : cut + 1] = piece.parted(offset)
        return True
