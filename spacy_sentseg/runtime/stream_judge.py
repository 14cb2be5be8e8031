"""Decide the places in an arriving text, and give out the pieces that they end."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..layout.speech import mute, speakable
from ..text.words import split_words
from . import schedule
from .blocks import Block
from .chunking.divider import Divider
from .chunking.limit import Limit
from .chunking.outline import markup_ranges
from .chunking.piece import Piece
from .cut_ranks import best_cut, parts_words, rank_cuts
from .engine import Scores
from .tail import Tail
from .text_scorer import Part, TextScorer

_QUOTES = ('"', "”", "'", "’")
_UNBROKEN = re.compile(r"[!-;=?-~๐-๙]{2,}")
"""A number, an address or an English word."""
_NEVER = 2.0
"""A threshold that no place reaches, so that a `Divider` cuts only what is too long."""


class Utterance(NamedTuple):
    """One piece of a stream."""

    text: str
    """As it was written. The pieces join back to the whole text."""
    speakable: str
    """One trimmed line with no markup. Empty if there is nothing to say."""


class StreamSettings(NamedTuple):
    scorer: TextScorer
    threshold: float
    look_ahead: int
    limit: Limit
    first_length: int | None
    keeps_gaps: bool
    """Whether a piece that has ended waits for the whitespace and closing tags after it."""


class Judge:
    """The state of one text, up to a flush. Offsets count in `_text`, which is only its tail."""

    def __init__(self, settings: StreamSettings) -> None:
        self._settings = settings
        self._first_length = settings.first_length
        if self._first_length:
            split_words("")  # loads the dictionary now, and not while a listener waits
        self.arrived: list[str] = []
        """The text since the last look."""
        self.ready: list[Utterance] = []
        self._text = ""
        self._start = 0
        """Where the present piece began."""
        self._settled = 0
        """Every place before this is decided, and the text before it is in the divider."""
        self._is_parted = False
        self._divider = self._new_divider()
        self._divided = self._muted = ""

    @property
    def held(self) -> str:
        return "".join((self._divided, self._text[self._settled :], *self.arrived))

    def look(self) -> bool:
        """Judge the open places. Says whether any is still in doubt."""
        return self._judge(self._tail(unfinished=True))

    def look_at_start(self) -> bool:
        """At the first letter after a line break or a tag. As `look`, if a unit begins there."""
        tail = self._tail(unfinished=True)
        unit = tail.last_unit()
        return unit > max(self._start, self._settled - 1) and self._judge(tail, unit)

    def look_at_end(self) -> bool:
        """At a blank line or a tag. If that ends the sentence, what follows is read afresh."""
        if self._tail(unfinished=True).is_closed():
            self._judge(self._tail(unfinished=False))
            self._text, self._start, self._settled = "", 0, 0
            self._is_parted = self._settings.keeps_gaps
            if not self._is_parted:
                self._end_piece()
        return False

    def finish(self) -> None:
        if self._text or self.arrived:
            self._judge(self._tail(unfinished=False))
        self._end_piece()

    def _tail(self, *, unfinished: bool) -> Tail:
        self._text += "".join(self.arrived)
        self.arrived.clear()
        tail = Tail(self._text, self._settings.scorer, unfinished=unfinished)
        if self._is_parted and len(tail.read):
            first = tail.read.item(0)
            self._cut(tail, Scores(tail.read[:0], np.empty(0)), tail.layout.leads.get(first, first))
            self._is_parted = False
        return tail

    def _judge(self, tail: Tail, unit: int = 0) -> bool:
        look_ahead, scores = self._settings.look_ahead, tail.scores()
        due = max(tail.before_last(look_ahead), unit + 1) if tail.unfinished else len(tail.text)
        cuts, in_doubt = self._choose(tail, scores, due)
        if self._first_length:
            cuts = self._with_short_start(tail, scores, cuts, self._first_length)
        for cut in cuts:
            if self._start < 0 or tail.layout.is_visible(self._start, cut):
                self._cut(tail, scores, cut)
        if not tail.unfinished:
            self._settle(tail, scores, len(tail.text))
        elif not self._first_length or len(tail.written) > 2 * schedule.MAX_LOOK_AHEAD:
            # A longer wait for the next look must not make any sentence late.
            early = 0 if in_doubt else max(0, schedule.IDLE_STEP - schedule.SLACK)
            self._settle(
                tail, scores, tail.before_last(max(look_ahead - early, schedule.MIN_AHEAD))
            )
            self._text = tail.shortened(self._settled)
            dropped = len(tail.text) - len(self._text)
            self._start, self._settled = self._start - dropped, self._settled - dropped
        return in_doubt or bool(self._first_length)

    def _choose(self, tail: Tail, scores: Scores, due: int) -> tuple[list[int], bool]:
        """The cuts to make, and whether a later place is in doubt. None before `due` may wait."""
        threshold, look_ahead = self._settings.threshold, self._settings.look_ahead
        offsets, chances = scores
        is_open = (offsets >= max(self._settled, self._start + 1)) & (
            chances >= schedule.HOPELESS * threshold
        )
        places = list(zip(offsets[is_open].tolist(), chances[is_open].tolist(), strict=True))
        likely = []
        for offset, chance in places:
            if chance >= threshold and (tail.held is None or offset <= tail.held):
                likely.append(offset)
                if offset >= due and _is_sure(tail, offset, chance, threshold, look_ahead):
                    due = offset + 1
        return [at for at in likely if at < due], any(at >= due for at, _ in places)

    def _with_short_start(
        self, tail: Tail, scores: Scores, cuts: list[int], most: int
    ) -> list[int]:
        """Add the best cut among the first `most` characters, once they have come and hold none.

        If they hold no break between words either, twice as many are tried.
        """
        if len(tail.read) < most + (schedule.MIN_AHEAD if tail.unfinished else 1):
            return cuts
        self._first_length = None
        first, last = tail.read.item(most // 3), tail.read.item(most)
        if cuts and cuts[0] <= last:
            return cuts
        chances = np.full(len(tail.text), np.nan)
        chances[scores.offsets] = scores.probabilities
        ranks = rank_cuts(tail.text, chances)
        whole = Block(tail.text, 0, len(tail.text), is_last=False)
        unbroken = [(run.start() + 1, run.end()) for run in _UNBROKEN.finditer(tail.text)]
        for start, end in (*markup_ranges(Part(whole, tail.layout, scores)), *unbroken):
            ranks[start:end] = -np.inf
        for start in (first, tail.read.item(0)):
            cut = best_cut(ranks, max(start, self._settled), max(last, self._settled + 1) + 1)
            if parts_words(ranks[cut]):
                return [cut, *cuts]
        if 2 * most > schedule.MAX_LOOK_AHEAD:
            return cuts
        self._first_length = 2 * most
        return self._with_short_start(tail, scores, cuts, 2 * most)

    def _cut(self, tail: Tail, scores: Scores, offset: int) -> None:
        self._settle(tail, scores, offset)
        self._end_piece()
        self._start = self._settled

    def _settle(self, tail: Tail, scores: Scores, end: int) -> None:
        begin = self._settled
        if end > begin:
            own = slice(*scores.offsets.searchsorted((begin, end)))
            own_scores = Scores(scores.offsets[own] - begin, scores.probabilities[own])
            part = Part(Block(tail.text, begin, end, is_last=False), tail.layout, own_scores)
            self._settled = end
            self._divided += part.text
            self._muted += mute(tail.layout)[begin:end]
            self._give(self._divider.cut(part.text, own_scores, markup_ranges(part)))

    def _end_piece(self) -> None:
        self._give(self._divider.rest())
        self._divider = self._new_divider()

    def _give(self, pieces: Iterable[Piece]) -> None:
        done = 0
        for text in [piece.text for piece in pieces]:
            self.ready.append(Utterance(text, speakable(self._muted[done : done + len(text)])))
            self._first_length = None
            done += len(text)
        self._divided, self._muted = self._divided[done:], self._muted[done:]

    def _new_divider(self) -> Divider:
        return Divider(_NEVER, self._settings.limit, hold=self._settings.limit.max_length)


def _is_sure(tail: Tail, offset: int, chance: float, threshold: float, look_ahead: int) -> bool:
    # A certain cut may come before code or a row, of which the network reads nothing.
    seen = tail.written if chance == 1 else tail.read
    ahead = len(seen) - int(seen.searchsorted(offset))
    follows_quote = tail.text[:offset].rstrip().endswith(_QUOTES)
    least = schedule.QUOTE_AHEAD if follows_quote else schedule.MIN_AHEAD
    return ahead >= least and chance >= schedule.needed(ahead, threshold, look_ahead)
