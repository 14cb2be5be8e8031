"""Precision, recall and F1 over sentence boundaries, which are character offsets."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Counts:
    """Counts add up across documents. A score with nothing to divide by is 0."""

    true_positives: int = 0
    predicted: int = 0
    gold: int = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.true_positives + other.true_positives,
            self.predicted + other.predicted,
            self.gold + other.gold,
        )

    @property
    def precision(self) -> float:
        return self.true_positives / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return self.true_positives / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return float(f1_scores(self.true_positives, self.predicted, self.gold))


def f1_scores(true_positives: ArrayLike, predicted: ArrayLike, gold: ArrayLike) -> np.ndarray:
    """F1 for each entry of arrays of counts."""
    return 2 * np.asarray(true_positives) / np.maximum(np.add(predicted, gold), 1)


def count(predicted_offsets: Iterable[int], gold_offsets: Iterable[int]) -> Counts:
    predicted, gold = set(predicted_offsets), set(gold_offsets)
    return Counts(len(predicted & gold), len(predicted), len(gold))


def best_threshold(probabilities: ArrayLike, is_gold: ArrayLike, n_gold: int) -> float:
    """The threshold with the best F1, halfway between the last candidate cut and the next.

    `n_gold` also counts the gold boundaries that are not among the candidates.
    """
    scores, hits = np.asarray(probabilities, dtype=np.float64), np.asarray(is_gold, dtype=bool)
    if scores.ndim != 1 or scores.shape != hits.shape:
        raise ValueError("probabilities and is_gold must be flat arrays of one length")
    if not hits.any():
        raise ValueError("no candidate is a gold boundary, so no threshold is better than another")
    order = np.argsort(-scores)
    scores = scores[order]
    following = np.append(scores[1:], 0.0)
    f1 = f1_scores(hits[order].cumsum(), np.arange(1, len(scores) + 1), n_gold)
    f1[scores == following] = -1  # no threshold falls between equal probabilities
    best = f1.argmax()
    return float((scores[best] + following[best]) / 2)
