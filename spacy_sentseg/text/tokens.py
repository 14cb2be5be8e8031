"""Tokens of clean text as flat arrays, for any number of paragraphs at once."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .characters import KINDS, Ints, Kind
from .clean import PARAGRAPH, CleanText

Unit = Callable[[CleanText], tuple[Ints, Ints]]
"""Cuts clean text into tokens, giving their ids and positions."""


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


def tokenize(text: CleanText, unit: Unit) -> Tokens:
    ids, positions = unit(text)
    types = KINDS.take(text.codes.take(positions)).astype(np.int64)
    offsets = text.origins.take(positions + (types == Kind.SPACE.value))
    breaks = text.line_breaks.take(positions)
    types[breaks == 1] = Kind.NEWLINE.value
    paragraphs = np.concatenate(((breaks >= PARAGRAPH).nonzero()[0], [len(ids)]))
    return Tokens(ids, types, positions, offsets, paragraphs)
