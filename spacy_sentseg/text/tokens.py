"""Tokens of clean text as flat arrays, for any number of paragraphs at once."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from .characters import KINDS, Ints, Kind, to_codes
from .clean import PARAGRAPH, CleanText
from .vocabulary import Lexicon

# Arrays, which NumPy compares sooner than it does Python's numbers.
_SPACE, _NEWLINE = np.array(Kind.SPACE.value), np.array(Kind.NEWLINE.value)
_ONE, _PARAGRAPH = np.array(1, dtype=np.int32), np.array(PARAGRAPH, dtype=np.int32)

Unit = Callable[[CleanText], tuple[Ints, Ints]]
"""Cuts clean text into tokens, giving their ids and positions."""

GivenWords = Sequence[tuple[int, int, str, *tuple[str, ...]]]
"""A text's own tokens: start, end and POS tag."""


class Tokens(NamedTuple):
    """A token that begins with a space stands for the boundary just after that space."""

    ids: Ints
    types: Ints
    positions: Ints
    """Where each token begins in the clean text."""
    offsets: Ints
    """Where a sentence that began with each token would begin in the original texts."""
    paragraphs: Ints
    """The first token of each paragraph, then the number of tokens."""
    tags: Ints | None = None


def tokenize(text: CleanText, unit: Unit) -> Tokens:
    ids, positions = unit(text)
    types = KINDS.take(text.codes.take(positions)).astype(np.int64)
    offsets = text.origins.take(positions + (types == _SPACE))
    breaks = text.line_breaks.take(positions)
    types[breaks == _ONE] = _NEWLINE
    opens = np.empty(len(ids) + 1, dtype=np.bool_)
    opens[-1] = True
    np.greater_equal(breaks, _PARAGRAPH, out=opens[:-1])
    return Tokens(ids, types, positions, offsets, opens.nonzero()[0])


def given_tokens(
    texts: Sequence[str], given: Sequence[GivenWords], words: Lexicon, tags: Lexicon
) -> Tokens:
    """Each text is one paragraph, uncleaned. A word after untokenized space has its type."""
    strings, starts, gaps, paragraphs, base = [], [], [], [0], 0
    for text, row in zip(texts, given, strict=True):
        end = 0
        for word in row:
            gaps.append(word[0] > end)
            end = word[1]
            strings.append(text[word[0] : end])
            starts.append(base + word[0])
        base += len(text) + 1
        if row:
            paragraphs.append(len(starts))
    offsets = np.array(starts, dtype=np.int64)
    types = KINDS.take(to_codes(" ".join(texts)).take(offsets), mode="clip").astype(np.int64)
    types[np.array(gaps, dtype=bool) | (types == Kind.INVISIBLE.value)] = Kind.SPACE.value
    tag_ids = tags.ids(word[2] for row in given for word in row)
    return Tokens(words.ids(strings), types, offsets, offsets, np.array(paragraphs), tag_ids)
