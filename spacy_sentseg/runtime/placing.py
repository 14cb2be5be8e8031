"""Bring what the layouts know to the tokens of their texts, which lie end to end."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..layout.line_votes import pool
from ..layout.page import Layout
from ..text.characters import Ints
from ..text.tokens import Tokens
from .decode import Doubles
from .rules import Verdict


def place_cuts(
    layouts: Sequence[Layout], bases: list[int], tokens: Tokens, verdicts: NDArray[np.int8]
) -> Ints:
    """The offset of a cut at each token, before its opening markup. None falls in a whole span."""
    offsets = tokens.offsets
    placed = list(zip(bases, layouts, strict=True))
    leads = [(base + a, base + b) for base, layout in placed for a, b in layout.leads.items()]
    if leads:
        visible, starts = np.array(leads).T
        found = offsets.searchsorted(visible)
        is_token = offsets.take(found, mode="clip") == visible
        offsets = offsets.copy()
        offsets[found[is_token]] = starts[is_token]
    whole = [(base + a, base + b) for base, layout in placed for a, b in layout.whole]
    if whole:
        starts, ends = np.array([(-1, -1), *whole]).T
        inside = offsets < np.maximum.accumulate(ends).take(starts.searchsorted(offsets) - 1)
        inside[tokens.paragraphs[:-1]] = False
        verdicts[inside] = Verdict.NEVER
    return offsets


def pool_lines(
    layouts: Sequence[Layout], bases: list[int], offsets: Ints, probabilities: Doubles
) -> None:
    """Let neighbouring line breaks change each other's probabilities. A negative one is no cut."""
    for base, layout in zip(bases, layouts, strict=True):
        for run in layout.line_runs:
            found = offsets.searchsorted([base + start for start in run])
            before = probabilities.take(found)
            after = np.array(pool(np.maximum(before, 0).tolist()))
            probabilities[found] = np.where((before < 0) & (after < 1), before, after)
