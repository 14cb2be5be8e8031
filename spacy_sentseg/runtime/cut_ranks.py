"""How good each place in a sentence is for a cut, when the sentence has to be cut."""

import re
import unicodedata
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..text.characters import KINDS, Kind, to_codes
from ..text.clean import clean
from ..text.words import INSIDE_SYLLABLE, split_words
from .decode import Doubles

IN_MARKUP = -1.0
"""In place of a chance: the character is inside code, a table row, a link or a tag."""

# From the worst place to the best. A word's start that the model scores ranks above them all.
_MARK, _IN_CLUSTER, _IN_WORD, _SUBWORD, _BLANK = range(-11, -6)
_PUNCTUATION, _WORD, _SPACED_WORD, _AFTER_COMMA, _LINE, _AFTER_BLANK_LINE = range(-6, 0)
_SPACE_BONUS = 1e-5
"""Less than the step between two rounded probabilities, so it only breaks a tie."""

_LINE_BREAKS = re.compile(r"\n((?:[ \t\r]*+\n)*+)")
_COMMAS = to_codes(",;:|")
_FLAG = re.compile("[\U0001f1e6-\U0001f1ff]{2}")
_INSIDE_CLUSTER = re.compile(
    f"{INSIDE_SYLLABLE.pattern}|(?<=\u200d)|(?<=\r)(?=\n)"
    "|(?=[\u200d\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f])"
)


def _blanks(kinds: NDArray[np.uint8]) -> NDArray[np.bool_]:
    return (kinds == Kind.SPACE.value) | (kinds == Kind.NEWLINE.value)


def rank_cuts(text: str, chances: Doubles) -> Doubles:
    """A rank for a cut before each character. `chances` is NaN where the model gives none."""
    in_markup = chances == IN_MARKUP
    chances = np.where(in_markup, np.nan, chances)
    kinds = KINDS.take(to_codes(text), mode="clip")
    ranks = np.where(np.isnan(chances), float(_IN_WORD), float(_SUBWORD))
    ranks[_blanks(kinds)] = _BLANK

    cleaned = clean([text])
    lengths = np.array([len(word) for word in split_words(cleaned.text)], dtype=np.int64)
    positions = lengths.cumsum() - lengths
    positions = positions[cleaned.codes[positions] != ord(" ")]
    spaced = cleaned.codes[positions - 1] == ord(" ")
    starts = cleaned.origins[positions]
    joined = np.where(kinds[starts] == Kind.PUNCTUATION.value, _PUNCTUATION, _WORD)
    after_comma = np.isin(cleaned.codes[positions - 2], _COMMAS)
    unscored = np.where(spaced, np.where(after_comma, _AFTER_COMMA, _SPACED_WORD), joined)
    ranks[starts] = np.fmax(chances[starts] + spaced * _SPACE_BONUS, unscored)

    for match in _LINE_BREAKS.finditer(text):
        if match.end() < len(text) and in_markup[match.end()]:
            ranks[match.end()] = _AFTER_BLANK_LINE if match[1] else _LINE
    # These places keep their order, but all come between _SUBWORD and _BLANK.
    lowered = in_markup & (ranks >= _BLANK)
    ranks[lowered] = _BLANK - ranks[lowered] / _MARK

    inside = [match.start() for match in _INSIDE_CLUSTER.finditer(text)]
    inside += [match.start() + 1 for match in _FLAG.finditer(text)]
    ranks[[offset for offset in inside if offset < len(text)]] = _IN_CLUSTER
    marks = "".join(c for c in set(text) if unicodedata.category(c).startswith("M"))
    ranks[np.isin(to_codes(text), to_codes(marks))] = _MARK
    return ranks


def best_cut(ranks: Doubles, start: int, end: int) -> int:
    """The best place strictly between `start` and `end`. Of equals, the nearest to the middle."""
    inner = ranks[start + 1 : end]
    best = (inner == inner.max()).nonzero()[0] + start + 1
    return int(best[np.abs(2 * best - start - end).argmin()])


class Cuts:
    """The best cuts in one text. The dictionary is slow, so it is asked only where it matters."""

    def __init__(self, text: str, chances: Doubles) -> None:
        self._text, self._chances = text, chances
        self._spaced = np.roll(_blanks(KINDS.take(to_codes(text), mode="clip")), 1)
        self._scored = np.fmax(chances + self._spaced * _SPACE_BONUS, IN_MARKUP)

    @cached_property
    def _ranks(self) -> Doubles:
        return rank_cuts(self._text, self._chances)

    def best(self, start: int, end: int) -> tuple[int, float]:
        """As `best_cut`, with its rank. A scored place after a space surely begins a word."""
        cut = best_cut(self._scored, start, end)
        if self._spaced[cut] and self._scored[cut] >= 0:
            return cut, self._scored[cut]
        cut = best_cut(self._ranks, start, end)
        return cut, self._ranks[cut]


def parts_words(rank: float, *, in_markup: bool = False) -> bool:
    """Whether a cut of this rank begins a word. One inside markup counts only if that is asked."""
    return rank > (_SUBWORD if in_markup else _BLANK)
