"""Tell each piece what the layout knows: the level of the cut before it, and its headings."""

import re
from collections import deque
from collections.abc import Iterable, Iterator

from ...layout.lines import DEEPEST
from ...layout.page import HIDDEN, Heading, Layout, Level
from ...text.characters import BLANKS
from ...text.clean import BREAK
from ...text.thai import REFERS, SECTION_NUMBER, SECTION_WORDS
from ..text_scorer import Part
from .piece import AFTER_HEADING, Piece

_OPEN_BREAK = re.compile(rf"\n[{BLANKS}]*+")
_SECTION = re.compile(rf"(?:{'|'.join(SECTION_WORDS)}){SECTION_NUMBER}(?!\S)(?!{REFERS})")


class Outline:
    """Reads the parts of one text in order, and then marks the pieces that are cut from them."""

    def __init__(self) -> None:
        self._length = 0
        self._levels: deque[tuple[int, Level]] = deque()
        self._coming: deque[Heading] = deque()
        self._above: list[Heading] = []
        self._titles: tuple[str, ...] = ()
        self._in_heading = False

    def read(self, part: Part) -> None:
        block, layout = part.block, part.layout
        shift = self._length - block.begin
        levels = sorted(_levels(layout).items())
        self._levels += (
            (at + shift, level) for at, level in levels if block.begin <= at < block.end
        )
        for start, end, depth, title in layout.headings:
            first = layout.next_visible(start)
            if title and block.begin <= first < block.end:
                last = first + len(layout.prose[first:end].rstrip(f" {HIDDEN}{BREAK}"))
                self._coming.append(Heading(first + shift, last + shift, depth, title))
        self._length += block.end - block.begin

    def mark(self, pieces: Iterable[Piece]) -> Iterator[Piece]:
        for piece in pieces:
            while self._levels and self._levels[0][0] < piece.end:
                start, level = self._levels.popleft()
                if start == piece.start and piece.starts_sentence:
                    piece.rank = level
            if _SECTION.match(piece.text) and piece.probability == 1:
                piece.rank = Level.SECTION  # it may follow the last one in the same line
            while self._coming and self._coming[0].start < piece.end:
                heading = self._coming.popleft()
                self._above = [*(h for h in self._above if h.depth < heading.depth), heading]
                self._titles = tuple(h.title for h in self._above)
                piece.rank = Level.SECTION + 1 + DEEPEST - heading.depth
            if self._in_heading:
                piece.rank = AFTER_HEADING
            self._in_heading = bool(self._above) and (
                piece.start < self._above[-1].end or (self._in_heading and piece.text.isspace())
            )
            piece.is_heading, piece.headings = self._in_heading, self._titles
            yield piece


def _levels(layout: Layout) -> dict[int, Level]:
    """A line break that the layout left open is a line's end too, if a sentence starts there."""
    starts = (match.end() for match in _OPEN_BREAK.finditer(layout.prose))
    return {layout.leads.get(start, start): Level.LINE for start in starts} | layout.levels()


def markup_ranges(part: Part) -> Iterator[tuple[int, int]]:
    """The offsets of a part that lie inside markup, or between it and the word that it marks."""
    begin = part.block.begin
    for start, end in part.layout.whole:
        yield start + 1 - begin, end - begin
    for start, end, opens in part.layout.hidden:
        yield start + opens - begin, end + opens - begin
