"""Cut running text into cues: at silences and sentences, then as the limits require."""

import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

from ..runtime.segmenter import Segmenter
from .cues import Cue, Line, Track, text_of, tidy_lines
from .rolling import unroll
from .timing import MIN_DURATION, settle, time_letters
from .turns import join_turns
from .word_breaks import word_starts

_LARGEST_SHARE = 0.8
"""Of what is cut in two, so that the other part is more than a stray word."""
_MIN_LEEWAY = 8


@dataclass(frozen=True)
class CueLimits:
    """Times are in milliseconds."""

    line_length: int
    n_lines: int
    duration: int
    pause: int


def recut(track: Track, segmenter: Segmenter, limits: CueLimits) -> Track:
    """The same text in new cues. The letters of `track` are given their times."""
    old = unroll(sorted((cue for cue in track.cues if cue.lines), key=lambda cue: cue.start))
    time_letters(old, limits.duration)
    new = [
        cue
        for turn in join_turns(old, segmenter, limits.pause)
        for cue in _Speech(turn.letters, segmenter, limits).cues(turn.placement)
    ]
    return replace(track, cues=settle(new, limits.duration, limits.pause))


def visible_width(text: str) -> int:
    """Marks above and below take no room, and Chinese characters and emoji take double."""
    return sum(map(_character_width, text.strip()))


@cache
def _character_width(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in ("W", "F") else 1


class _Speech:
    """One turn. Positions count its words, so that no cut can fall inside one."""

    def __init__(self, letters: Line, segmenter: Segmenter, limits: CueLimits) -> None:
        self._letters, self._segmenter, self._limits = letters, segmenter, limits
        self._text = text_of(letters)
        self._offsets = [0, *word_starts(self._text), len(letters)]
        times = (self._word_time(letters[a:b]) for a, b in pairwise(self._offsets))
        self._starts, self._ends = zip(*times, strict=True)

    def cues(self, placement: str) -> Iterator[Cue]:
        sentences = {span.start for span in self._segmenter.spans(self._text)}
        n_words = len(self._starts)
        silences = [
            word
            for word in range(1, n_words)
            if self._starts[word] - self._ends[word - 1] > self._limits.pause
        ]
        for first, last in pairwise([0, *silences, n_words]):
            cuts = [word for word in range(first + 1, last) if self._offsets[word] in sentences]
            pieces = (cue for pair in pairwise([first, *cuts, last]) for cue in self._fit(*pair))
            for bounds in self._join_brief(pieces):
                offsets = [self._offsets[word] for word in bounds]
                lines = [tidy_lines(self._letters[a:b])[0] for a, b in pairwise(offsets)]
                yield Cue(self._starts[bounds[0]], self._ends[bounds[-1] - 1], lines, placement)

    def _word_time(self, word: Line) -> tuple[float, float]:
        """Recognisers may put a silence between a word's pieces. Its longest part then counts."""
        parts: list[list[tuple[float, float]]] = []
        for letter in word:
            if letter.start is not None and letter.end is not None:
                if not parts or letter.start - parts[-1][-1][1] > self._limits.pause:
                    parts.append([])
                parts[-1].append((letter.start, letter.end))
        longest = max(parts, key=len)
        return longest[0][0], longest[-1][1]

    def _part(self, first: int, last: int) -> str:
        return self._text[self._offsets[first] : self._offsets[last]]

    def _width(self, first: int, last: int) -> int:
        return visible_width(self._part(first, last))

    def _duration(self, first: int, last: int) -> float:
        return round(self._ends[last - 1] - self._starts[first])

    def _cuts(self, first: int, last: int, width: float) -> dict[int, float]:
        """Where the segmenter cuts two or more words into parts so wide, and each cut's chance."""
        cuts = {}
        text, base = self._part(first, last), self._offsets[first]
        for span in self._segmenter.chunk_spans(text, max(2, int(width)), visible_width)[1:]:
            word = bisect_right(self._offsets, base + span.start) - 1
            cuts[min(max(word, first + 1), last - 1)] = span.probability
        return cuts or {(first + last) // 2: 0.0}

    def _fit(self, first: int, last: int) -> Iterator[list[int]]:
        """Cues within the limits, each as the bounds of its lines."""
        if bounds := self._as_one_cue(first, last):
            yield bounds
            return
        limits, width = self._limits, self._width(first, last)
        share = min(_LARGEST_SHARE, limits.duration / max(1, self._duration(first, last)))
        cuts = self._cuts(first, last, min(share * width, limits.n_lines * limits.line_length))
        for pair in pairwise([first, *cuts, last]):
            yield from self._fit(*pair)

    def _as_one_cue(self, first: int, last: int) -> list[int] | None:
        if last - first == 1:
            return [first, last]
        limits, width = self._limits, self._width(first, last)
        if (
            self._duration(first, last) > limits.duration
            or width > limits.n_lines * limits.line_length
        ):
            return None
        return next(filter(self._lines_fit, self._layouts(first, last, width)), None)

    def _layouts(self, first: int, last: int, width: int) -> Iterator[list[int]]:
        """Ways to break a cue into lines, the best first."""
        line_length = self._limits.line_length
        yield [first, last]
        yield [first, *self._cuts(first, last, min(line_length, _LARGEST_SHARE * width)), last]
        # The best cuts made a line too many. Of parts this narrow, one ends where two lines fit.
        if (leeway := 2 * line_length - width) >= _MIN_LEEWAY:
            cuts = self._cuts(first, last, leeway)
            yield from ([first, cut, last] for cut in sorted(cuts, key=lambda cut: -cuts[cut]))

    def _lines_fit(self, bounds: list[int]) -> bool:
        return len(bounds) - 1 <= self._limits.n_lines and all(
            self._width(*pair) <= self._limits.line_length for pair in pairwise(bounds)
        )

    def _join_brief(self, cues: Iterator[list[int]]) -> Iterator[list[int]]:
        """A cue that would be gone before it is read joins its neighbour, where both fit."""
        held = next(cues)
        for cue in cues:
            shortest = min(
                self._starts[cue[0]] - self._starts[held[0]], self._duration(cue[0], cue[-1])
            )
            if shortest < MIN_DURATION and (joined := self._as_one_cue(held[0], cue[-1])):
                held = joined
            else:
                yield held
                held = cue
        yield held
