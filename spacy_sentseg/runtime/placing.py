"""Bring what the layouts know to the tokens of their texts, which lie end to end."""

import numpy as np
from numpy.typing import NDArray

from ..layout.line_votes import pool
from ..layout.page import Layout
from ..text.characters import Ints
from ..text.tokens import Tokens
from .decode import Doubles
from .rules import Verdict

Placed = list[tuple[int, Layout]]
"""Each layout, after the offset at which its text begins."""


def place_cuts(placed: Placed, tokens: Tokens, verdicts: NDArray[np.int8]) -> Ints:
    """The offset of a cut at each token, before its opening markup. None falls in a whole span."""
    offsets = tokens.offsets
    leads = [(base + a, base + b) for base, layout in placed for a, b in layout.leads.items()]
    if leads and len(offsets):
        pairs = np.array(leads)
        visible, starts = pairs[:, 0], pairs[:, 1]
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


def pool_lines(placed: Placed, offsets: Ints, probabilities: Doubles) -> None:
    """Let neighbouring line breaks change each other's probabilities. A negative one is no cut."""
    for base, layout in placed:
        for run in layout.line_runs:
            found = offsets.searchsorted([base + start for start in run])
            before = probabilities.take(found)
            after = np.array(pool(np.maximum(before, 0).tolist()))
            probabilities[found] = np.where((before < 0) & (after < 1), before, after)
