"""Split text while it arrives, each sentence as soon as a little of the next one has come.

The network reads the end of the text after every `STEP` visible characters. Those places are
fixed by the text alone, so the result cannot depend on how it was fragmented.
"""

from collections import deque
from collections.abc import AsyncIterable, AsyncIterator, Callable, Iterable, Iterator
from itertools import tee
from typing import NamedTuple

from ..text.characters import KINDS, Kind, to_codes
from .blocks import require_text
from .chunks import Divider, Limit, check_count
from .engine import Scores

STEP = 16
CONTEXT = 384
"""Visible characters that the network reads before a place that it judges."""
LOOK_AHEAD = 64
MAX_LOOK_AHEAD = 1024
MAX_LENGTH = 2000
SURE = 0.9
"""A boundary this likely is taken after one step, without waiting for the whole look-ahead."""


class _Window(NamedTuple):
    """The end of the text so far. The offsets count from the start of the whole text."""

    text: str
    start: int
    due: int
    """Every place before this has its look-ahead."""
    early: int
    """A sure boundary before this can be taken."""


class Stream:
    """The state of one text on its way through."""

    def __init__(
        self,
        score: Callable[[Iterable[str]], Iterator[Scores]],
        threshold: float,
        look_ahead: int,
        max_length: int,
    ) -> None:
        check_count("look_ahead", look_ahead, STEP)
        if look_ahead % STEP or look_ahead > MAX_LOOK_AHEAD:
            raise ValueError(
                f"look_ahead must be a multiple of {STEP} up to {MAX_LOOK_AHEAD}, not {look_ahead}"
            )
        self._score, self._sure = score, max(SURE, threshold)
        self._divider = Divider(threshold, Limit(max_length), hold=max_length)
        self._n_ahead = look_ahead // STEP
        self._steps: deque[str] = deque(maxlen=(CONTEXT + look_ahead) // STEP + 1)
        self._unfinished: list[str] = []
        self._n_visible = self._end = self._settled = 0

    def run(self, fragments: Iterable[str]) -> Iterator[str]:
        for fragment in fragments:
            yield from self._feed(fragment)
        yield from self._finish()

    async def arun(self, fragments: AsyncIterable[str]) -> AsyncIterator[str]:
        from asyncio import to_thread  # slow to import, and loaded already if this runs

        async for fragment in fragments:
            for sentence in await to_thread(list, self._feed(fragment)):
                yield sentence
        for sentence in await to_thread(list, self._finish()):
            yield sentence

    def _feed(self, fragment: str) -> Iterator[str]:
        require_text(fragment)
        visible = (KINDS.take(to_codes(fragment), mode="clip") < Kind.SPACE.value).nonzero()[0]
        ends = (visible[STEP - 1 - self._n_visible % STEP :: STEP] + 1).tolist()
        self._n_visible += len(visible)
        if ends:
            parts = (fragment[a:b] for a, b in zip([0, *ends], ends, strict=False))
            yield from self._settle(map(self._step, parts))
            fragment = fragment[ends[-1] :]
        if fragment:
            self._unfinished.append(fragment)

    def _finish(self) -> Iterator[str]:
        window = self._step("")
        yield from self._settle([window._replace(due=self._end)])
        yield from (sentence for _, sentence in self._divider.finish())

    def _step(self, last_part: str) -> _Window:
        step = "".join((*self._unfinished, last_part))
        self._unfinished.clear()
        self._steps.append(step)
        self._end += len(step)
        text = "".join(self._steps)
        ahead = sum(map(len, list(self._steps)[-self._n_ahead :]))
        return _Window(text, self._end - len(text), self._end - ahead, self._end - len(step))

    def _settle(self, windows: Iterable[_Window]) -> Iterator[str]:
        """Each place keeps the probability that it has in the window that settles it."""
        windows, unscored = tee(windows)
        scored = self._score(window.text for window in unscored)
        for (offsets, probabilities), window in zip(scored, windows, strict=True):
            sure = offsets[(probabilities >= self._sure) & (offsets < window.early - window.start)]
            begin = self._settled - window.start
            end = max(window.due - window.start, int(sure.max(initial=-1)) + 1)
            if end > begin:
                own = (offsets >= begin) & (offsets < end)
                scores = Scores(offsets[own] - begin, probabilities[own])
                self._settled = window.start + end
                for _, sentence in self._divider.add(window.text[begin:end], scores):
                    yield sentence
