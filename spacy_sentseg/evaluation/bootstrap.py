"""Percentile bootstrap intervals for F1."""

from collections.abc import Sequence
from dataclasses import astuple

import numpy as np

from .metrics import Counts, f1_scores

Interval = tuple[float, float]

N_RESAMPLES = 2000


def f1_intervals(
    sets: Sequence[Sequence[Counts]], *, seed: int = 0
) -> tuple[list[Interval], Interval]:
    """95% intervals for each set's F1, and for their mean. Each set is resampled on its own."""
    rng = np.random.default_rng(seed)
    samples = [_resampled_f1(blocks, rng) for blocks in sets]
    return [_interval(sample) for sample in samples], _interval(np.mean(samples, axis=0))


def gain_interval(before: Sequence[Counts], after: Sequence[Counts]) -> Interval:
    """The 95% interval of a change in F1. Both systems get the same resamples of the blocks."""
    old, new = (_resampled_f1(blocks, np.random.default_rng(0)) for blocks in (before, after))
    return _interval(new - old)


def _resampled_f1(blocks: Sequence[Counts], rng: np.random.Generator) -> np.ndarray:
    counts = np.array([astuple(block) for block in blocks])
    n = len(counts)
    totals = np.array([counts[rng.integers(n, size=n)].sum(0) for _ in range(N_RESAMPLES)])
    return f1_scores(*totals.T)


def _interval(sample: np.ndarray) -> Interval:
    low, high = np.percentile(sample, (2.5, 97.5))
    return float(low), float(high)
