"""Parts and folds for cross-validation."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple


class Split[T](NamedTuple):
    train: list[T]
    validation: list[T]
    test: list[T]


def equal_parts[T](items: Sequence[T], n_parts: int) -> list[list[T]]:
    """Consecutive runs whose sizes differ by one at most."""
    if not 3 <= n_parts <= len(items):
        raise ValueError(f"{len(items)} items cannot fill {n_parts} parts, and a fold needs three")
    edges = (len(items) * part // n_parts for part in range(n_parts + 1))
    return [list(items[first:last]) for first, last in pairwise(edges)]


def split[T](parts: Sequence[Sequence[T]], fold: int) -> Split[T]:
    """Part `fold` is for testing, the next for validation, and the rest for training."""
    held_out = fold, (fold + 1) % len(parts)
    train = [item for index, part in enumerate(parts) if index not in held_out for item in part]
    return Split(train, list(parts[held_out[1]]), list(parts[fold]))
