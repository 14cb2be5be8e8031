"""Cut paragraphs into overlapping windows, and group windows of like length."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .characters import Ints


class Window(NamedTuple):
    """The network reads `length` tokens from `start`; those from `first` to `last` are kept."""

    length: int
    start: int
    first: int
    last: int


def windows(paragraphs: Ints, *, size: int, margin: int) -> list[Window]:
    """Windows that give each token `margin` tokens of context.

    They are laid from each paragraph's start, so more text at its end changes only the last.
    """
    found = []
    for begin, end in pairwise(paragraphs.tolist()):
        start = first = begin
        while end - start > size:
            last = start + size - margin
            found.append(Window(size, start, first, last))
            start, first = last - margin, last
        found.append(Window(end - start, start, first, end))
    return found


def batches(found: list[Window], *, max_tokens: int) -> Iterator[list[Window]]:
    """Groups, longest window first, that waste little on padding."""
    group: list[Window] = []
    for window in sorted(found, reverse=True):
        if group:
            longest = group[0].length
            padding = (longest - window.length) * len(group)
            if longest * (len(group) + 1) > max_tokens or padding > max_tokens // 16:
                yield group
                group = []
        group.append(window)
    if group:
        yield group


def gather[T: np.generic](features: NDArray[T], group: list[Window]) -> tuple[NDArray[T], Ints]:
    """Features (windows, tokens, columns) and lengths. The padding holds arbitrary valid rows."""
    if len(group) == 1:  # a view, with no index to build
        length, start, *_ = group[0]
        return features[None, start : start + length], np.array([length], dtype=np.int64)
    lengths, starts = np.array(group, dtype=np.int64).T[:2]
    rows = starts[:, None] + np.arange(max(window.length for window in group))
    return features.take(rows, axis=0, mode="clip"), np.ascontiguousarray(lengths)
