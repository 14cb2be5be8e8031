"""Which characters may stand on each side of a cut."""

import string
import unicodedata

import numpy as np
from numpy.typing import NDArray

from ..text.characters import EMOJI_RANGES, TABLE_SIZE, Codes, Ints, Kind, to_codes
from ..text.tokens import Tokens

OPENERS, CLOSERS = "([{“‘«「『", ")]}”’»」』"
_LEADING_VOWELS = "เแโใไ"
_CONSONANTS = "".join(map(chr, range(ord("ก"), ord("ฮ") + 1)))
_THAI_MARKS = "".join(map(chr, (*range(0x0E2F, 0x0E3B), *range(0x0E45, 0x0E4F))))

# What a cut falls on.
_JOINED, _SPACE, _NEWLINE = 1, 2, 4
_GAPS = np.full(len(Kind), _JOINED, dtype=np.uint8)
_GAPS[Kind.SPACE], _GAPS[Kind.NEWLINE] = _SPACE, _NEWLINE
_GAP_WIDTHS = (_GAPS != _JOINED).astype(np.int64)


def _sides() -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    before = np.full(TABLE_SIZE, _SPACE | _NEWLINE, dtype=np.uint8)
    after = before.copy()
    ends = _CONSONANTS + _THAI_MARKS + CLOSERS + string.ascii_letters + string.digits + ".?!…"
    before[to_codes(ends)] |= _JOINED
    after[to_codes(_CONSONANTS + _LEADING_VOWELS + "“")] |= _JOINED
    for first, last in EMOJI_RANGES:
        before[first : last + 1] |= _JOINED
        after[first : last + 1] = _NEWLINE  # emoji trail a sentence, unless they open a line
    before[to_codes(OPENERS + _LEADING_VOWELS + "\u0e31,")] = 0
    combining = "".join(c for c in map(chr, range(0x300, 0x2100)) if unicodedata.combining(c))
    after[to_codes(_THAI_MARKS + CLOSERS + combining + ",;:%?!")] = 0
    after[to_codes(".…")] = _NEWLINE
    return before, after


_BEFORE, _AFTER = _sides()


def misfits(codes: Codes, tokens: Tokens) -> Ints:
    """The positions of the tokens that cannot start a sentence."""
    positions = tokens.positions
    fit = _GAPS.take(tokens.types)
    fit &= _BEFORE.take(codes.take(positions - 1), mode="clip")
    fit &= _AFTER.take(codes.take(positions + _GAP_WIDTHS.take(tokens.types)), mode="clip")
    return positions[np.logical_not(fit)]
