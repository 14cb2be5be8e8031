"""How long a chunk may be, under any length function."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral

import numpy as np

MARGIN = 256

Length = Callable[[str], int]


def check_count(name: str, value: int, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be an integer, not {value!r}")
    if value < least:
        raise ValueError(f"{name} must be at least {least}, not {value}")


@dataclass(frozen=True)
class Limit:
    max_length: int
    length: Length = len
    overlap: int = 0
    pack: bool = True

    def __post_init__(self) -> None:
        check_count("max_length", self.max_length, 1)
        check_count("overlap", self.overlap, 0)
        if self.overlap >= self.max_length:
            raise ValueError(
                f"overlap must be less than max_length ({self.max_length}), not {self.overlap}"
            )
        if not callable(self.length):
            raise TypeError(f"length must be a function of a str, not {self.length!r}")
        if not isinstance(self.pack, bool | np.bool_):
            raise TypeError(f"pack must be True or False, not {self.pack!r}")

    def measure(self, text: str) -> int:
        size = self.length(text)
        if not isinstance(size, (int, float, np.number)):
            raise TypeError(f"length must return a number, not a {type(size).__name__}")
        return size

    def fits(self, text: str) -> bool:
        """A long text is refused by its beginning, so `length` reads little more than a chunk."""
        size = max(MARGIN, 2 * self.max_length)
        while 2 * size < len(text):
            if self.measure(text[:size]) > self.max_length:
                return False
            size *= 2
        return self.measure(text) <= self.max_length


def most(holds: Callable[[int], bool], low: int) -> int:
    """A number from `low` up that holds when the next does not, found by doubling and halving."""
    step = 1
    while holds(low + step):
        low, step = low + step, 2 * step
    while step := step // 2:
        if holds(low + step):
            low += step
    return low
