"""Normalise text for the networks, and remember where each character came from."""

import re
from collections.abc import Sequence
from itertools import accumulate
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .characters import KINDS, NEWLINES, SPACES, TABLE_SIZE, Codes, Ints, Kind, from_codes, to_codes

Newlines = Literal["auto", "split", "ignore"]

PARAGRAPH = 2
"""This many line breaks in one run of whitespace open a paragraph."""

BREAK = "\u2029"
"""The paragraph separator, which opens one by itself."""

_BREAKS = (KINDS == Kind.NEWLINE).astype(np.int32)
_BREAKS[ord(BREAK)] = PARAGRAPH
_SPACE = np.array(ord(" "), dtype="<u4")
_DECOMPOSED_AM = re.compile("\u0e4d([\u0e48-\u0e4b]?)\u0e32")


def _folding() -> Codes:
    table = np.arange(TABLE_SIZE, dtype="<u4")
    table[to_codes(SPACES + NEWLINES)] = ord(" ")
    table[0x0E50:0x0E5A] = to_codes("0123456789")
    table[0xFF01:0xFF5F] = np.arange(0x21, 0x7F)  # full-width ASCII
    table[ord("▁")] = ord("_")  # SentencePiece reads it as a space
    table[-1] = 0xFFFD
    table[KINDS == Kind.INVISIBLE] = 0
    return table


_FOLDING = _folding()
_MARKS = np.full(0x0E50, 0xFFFFFFFF, dtype="<u4")
"""The code of each Thai mark, and for all else a number that is no code."""
_MARKS[to_codes("ัำิีึืุู็่้๊๋์")] = to_codes("ัำิีึืุู็่้๊๋์")


class CleanText(NamedTuple):
    """One or more texts as one string, with one space before each text, and between words.

    The arrays have an entry for each character. `origins` count in the texts laid end to end,
    one position apart, and `text_starts` says where each text begins in that count.
    """

    text: str
    codes: Codes
    origins: Ints
    line_breaks: NDArray[np.int32]
    """How many line breaks a space stands for."""
    text_starts: list[int]


def clean(texts: Sequence[str]) -> CleanText:
    """Collapse whitespace, drop invisible characters and undo look-alike spellings.

    Each text opens a paragraph, and no later step looks past a paragraph's ends.
    """
    # Each replacement keeps the length, padding with a character that is dropped below.
    joined = BREAK.join(("", *texts)).replace("เเ", "แ\u200b")
    if "\r" in joined:
        joined = joined.replace("\r\n", " \n")
    if "\u0e4d" in joined:
        joined = _DECOMPOSED_AM.sub("\\1ำ\u200b", joined)
    bounds = [0, *accumulate([len(text) + 1 for text in texts])][:-1]
    codes = to_codes(joined)
    folded = _FOLDING.take(codes, mode="clip")
    folded[1:] *= codes[1:] != _MARKS.take(codes[:-1], mode="clip")  # a mark typed twice

    visible = folded.astype(np.bool_).nonzero()[0]
    keep = folded.take(visible) != _SPACE
    keep[:-1] |= keep[1:]  # the last character of each inner run of whitespace
    kept = visible[keep]

    line_breaks = np.add.accumulate(_BREAKS.take(codes, mode="clip"), dtype=np.int32).take(kept)
    line_breaks[1:] -= line_breaks[:-1].copy()
    codes = folded.take(kept)
    return CleanText(from_codes(codes), codes, kept - 1, line_breaks, bounds)
