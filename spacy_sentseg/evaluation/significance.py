"""The paired t-test over folds."""

from collections.abc import Mapping
from statistics import fmean
from typing import NamedTuple


class Comparison(NamedTuple):
    n_folds: int
    difference: float | None
    p_value: float | None
    """Two-sided. None unless the difference varies, which takes two folds."""


def compare(scores: Mapping[int, float], baseline: Mapping[int, float]) -> Comparison:
    """Each maps a fold to its score. Only the folds that both have count."""
    differences = [scores[fold] - baseline[fold] for fold in sorted(scores.keys() & baseline)]
    mean = fmean(differences) if differences else None
    if len(set(differences)) < 2:
        return Comparison(len(differences), mean, None)
    from scipy.stats import ttest_1samp

    return Comparison(len(differences), mean, float(ttest_1samp(differences, 0).pvalue))
