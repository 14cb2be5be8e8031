"""Precision, recall and F1 over sentence boundaries, which are character offsets."""

from collections.abc import Hashable, Iterable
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


def count(predicted_offsets: Iterable[Hashable], gold_offsets: Iterable[Hashable]) -> Counts:
    predicted, gold = set(predicted_offsets), set(gold_offsets)
    return Counts(len(predicted & gold), len(predicted), len(gold))
