"""The end of a text that is still arriving, as the layout and the network read it."""

from dataclasses import replace

from ..layout.lines import may_be_marked
from ..layout.page import Level
from ..layout.stage import lay_out
from ..layout.unclosed import MAX_UNCLOSED, first_held
from ..text.characters import KINDS, UNFINISHED, Ints, Kind, to_codes
from ..text.clean import BREAK
from .engine import Scores
from .text_scorer import TextScorer

CONTEXT = 128
"""Visible characters that are read before the places that are still to be judged."""
_MAX_OPENER = 64


def _visible(text: str) -> Ints:
    return (KINDS.take(to_codes(text), mode="clip") < Kind.SPACE.value).nonzero()[0]


class Tail:
    def __init__(self, text: str, scorer: TextScorer, *, unfinished: bool) -> None:
        self.text, self.unfinished, self._scorer = text, unfinished, scorer
        self.layout = lay_out(text, scorer.newlines, unfinished=unfinished)
        self.written = _visible(text)
        """The offset of each visible character."""
        self.read = self.written if self.layout.prose == text else _visible(self.layout.prose)
        """The same for those that the network reads."""
        self.held = first_held(self.layout)

    def scores(self) -> Scores:
        layout, end = self.layout, self.read.item(-1) + 1 if len(self.read) else 0
        if self.unfinished:  # the mark goes in after the layout, which would take it for a word
            prose = layout.prose[:end] + UNFINISHED + layout.prose[end + 1 :]
            layout = replace(layout, text=self.text.ljust(len(prose)), prose=prose)
        (scores,) = self._scorer.engine.score_layouts([layout], 0.0, self._scorer.abbreviations)
        count = scores.offsets.searchsorted(end)
        return Scores(scores.offsets[:count], scores.probabilities[:count])

    def is_closed(self) -> bool:
        """Given that it ends in a blank line or a tag, whether that ends a sentence for certain."""
        if self.held is not None or not len(self.read):
            return False
        if BREAK not in self.layout.prose[self.read.item(-1) :]:
            return False
        return self.text[-1] != ">" or not any(
            markup.opens for markup in self.layout.hidden if markup.start > self.read[-1]
        )

    def last_unit(self) -> int:
        """Where the last block, item or element begins, if no further words can undo it. Or 0."""
        for start, level in reversed(self.layout.levels().items()):
            if level != Level.LINE or self.text[start] == "<" or may_be_marked(self.text[start:]):
                return start
        return 0

    def before_last(self, count: int) -> int:
        """The offset before which each place has `count` characters after it that were read."""
        end = self.read.item(-count) + 1 if len(self.read) >= count else 0
        most = count + MAX_UNCLOSED  # for code and markup without end
        if len(self.written) > most:
            end = max(end, self.written.item(-most))
        return end if self.held is None else min(end, self.held)

    def shortened(self, begin: int) -> str:
        """The text from `begin` on, after enough context for it to be read as it is now."""
        index = self.written.searchsorted(begin) - CONTEXT
        if index <= 0:
            return self.text
        start, layout = self.written.item(index), self.layout
        for first, last, *_ in sorted([*layout.whole, *layout.hidden], reverse=True):
            if first < start < last and begin - first < CONTEXT + 2 * MAX_UNCLOSED:
                start = first
        for first, last in layout.code:
            if first < start < last:  # too long to keep whole
                opener = self.text[first : first + _MAX_OPENER].partition("\n")[0]
                return f"{opener}\n{self.text[start:]}"
        # The middle of a line must not pass for the start of a heading or a row.
        is_line_start = not self.text[:start].rpartition("\n")[2].strip()
        return self.text[start:] if is_line_start else f"…{self.text[start:]}"
