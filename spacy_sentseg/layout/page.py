"""The layout of one text. Every offset counts in the user's own text."""

import re
from bisect import bisect_left
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from ..text.characters import BLANKS

HIDDEN = "\0"
"""In `prose`, this stands for a character that the network does not read."""
OBJECT = "\ufffc"
"""In `prose`, this opens and closes a unit that the network need not read, such as code."""

_VISIBLE = re.compile(rf"[^{BLANKS}]|\Z")


class Level(IntEnum):
    """How much a cut parts. A chunk should end at the highest level that it can."""

    WORD = 0
    CLAUSE = 1
    SENTENCE = 2
    LINE = 3
    """A list item, a table row, or a line that stands alone."""
    BLOCK = 4
    """A paragraph, a block of code, or what follows a heading."""
    SECTION = 5
    """A heading or a legal section."""


class Heading(NamedTuple):
    start: int
    end: int
    depth: int
    """From 1. A heading closes every earlier one of its own depth or more."""
    title: str


class Markup(NamedTuple):
    start: int
    end: int
    opens: bool
    """Whether it belongs to the words after it, and not to those before."""


@dataclass(slots=True)
class Layout:
    text: str
    prose: str
    """What the network reads. It has the length of `text`, so their offsets agree."""
    hidden: list[Markup] = field(default_factory=list)
    """Markup, which a reader would not say aloud. In order; spans may nest."""
    whole: list[tuple[int, int]] = field(default_factory=list)
    """Spans inside which no sentence starts. In order; they may overlap."""
    code: list[tuple[int, int]] = field(default_factory=list)
    """Blocks of code, with their fences."""
    inline_code: list[tuple[int, int]] = field(default_factory=list)
    headings: list[Heading] = field(default_factory=list)
    breaks: list[tuple[int, Level]] = field(default_factory=list)
    """Certain cuts, each by some offset in the gap where it falls. See `levels`."""
    leads: dict[int, int] = field(default_factory=dict)
    """For a visible character, where the markup that opens it begins. A cut moves there."""
    line_runs: list[list[int]] = field(default_factory=list)
    """The starts of neighbouring lines that may be wraps, or may each be an item."""

    def next_visible(self, offset: int) -> int:
        """The first offset from this one on that the network reads, or the end of the text."""
        found = _VISIBLE.search(self.prose, offset)
        assert found is not None
        return found.start()

    def is_visible(self, start: int, end: int) -> bool:
        found = _VISIBLE.search(self.prose, start, end)
        return found is not None and found.start() < end

    def levels(self) -> dict[int, Level]:
        """The offset and level of each certain cut, in order."""
        levels: dict[int, Level] = {}
        first = visible = self.next_visible(0)
        for offset, level in sorted(self.breaks):
            if offset > visible:
                visible = self.next_visible(offset)
            if first < visible < len(self.prose):
                start = self.leads.get(visible, visible)
                levels[start] = max(level, levels.get(start, level))
        return levels

    def plain(self, start: int, end: int) -> str:
        """The text between two cuts, without its markup."""
        first, last = (bisect_left(self.hidden, (offset,)) for offset in (start, end))
        parts = []
        for markup in self.hidden[first:last]:
            parts.append(self.text[start : markup.start])
            start = max(start, markup.end)
        return "".join((*parts, self.text[start:end]))

    def hide(self, start: int, end: int, *, opens: bool) -> str:
        """Record markup, and give what stands for it in `prose`."""
        self.hidden.append(Markup(start, end, opens))
        return HIDDEN * (end - start)

    def seal(self, start: int, end: int) -> str:
        """Record a unit that is never cut, and give what stands for it in `prose`."""
        self.whole.append((start, end))
        return (OBJECT + HIDDEN * (end - start - 2) + OBJECT)[: end - start]
