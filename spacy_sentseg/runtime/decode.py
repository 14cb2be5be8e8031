"""CRF decoding in NumPy: boundary probabilities, and Viterbi for any tag set."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..text.characters import Floats, Ints

Doubles = NDArray[np.float64]

_LIMIT = np.array(50.0)
_ONE = np.array(1.0)


class Transitions(NamedTuple):
    between: Doubles
    """(from, to)."""
    start: Doubles
    end: Doubles


class BoundaryDecoder:
    """The probability of tag 1 at each token, given that each paragraph begins with it.

    The forward and backward messages of a two-tag chain are each one ratio. All are updated at
    once until none moves, which takes a few rounds because boundaries are sparse.
    """

    def __init__(self, transitions: Transitions | None) -> None:
        self._chained = transitions is not None
        if transitions is not None:
            (stay, enter), (leave, repeat) = transitions.between
            # A chain that scores each 1 by `_bias` and each pair of 1s by log(1 + `_pair`).
            self._bias = np.array(enter + leave - 2 * stay)
            self._pair = np.array(np.expm1(stay + repeat - enter - leave))
            self._both = np.array(self._pair + 1)
            # A paragraph's last token is followed by the next one's certain 1. Undo that.
            self._last = transitions.end[1] - transitions.end[0] - (repeat - enter)

    def __call__(self, emissions: Floats, paragraphs: Ints) -> Doubles:
        logits = np.zeros(len(emissions) + 1)
        logits[:-1] = emissions[:, 1] - emissions[:, 0]
        if self._chained:
            logits += self._bias
            logits[paragraphs - 1] += self._last
        logits[paragraphs] = _LIMIT
        odds = np.exp(np.minimum(logits, _LIMIT))
        if self._chained:
            odds *= self._neighbours(odds)
        return (odds / (odds + _ONE))[:-1]

    def _neighbours(self, odds: Doubles) -> Doubles:
        """The factor by which the rest of the chain multiplies each token's odds."""
        both_ways = np.concatenate((odds, odds[::-1]))
        factors = np.empty(len(both_ways))
        factors.fill(1)
        earlier, before, after = both_ways[:-1], factors[:-1], factors[1:]
        last = b""
        for _ in odds:
            belief = earlier * before
            belief += _ONE
            np.divide(self._pair, belief, out=belief)
            np.subtract(self._both, belief, out=after)
            settled, last = last, after.astype(np.float32).tobytes()
            if settled == last:
                break
        return factors[: len(odds)] * factors[: len(odds) - 1 : -1]


def viterbi(emissions: Floats, transitions: Transitions) -> list[int]:
    """The likeliest tags of one sequence of emissions (tokens, tags)."""
    scores, pointers = transitions.start + emissions[0], []
    for row in emissions[1:]:
        moves = scores[:, None] + transitions.between
        pointers.append(moves.argmax(axis=0))
        scores = moves.max(axis=0) + row
    tags = [int((scores + transitions.end).argmax())]
    for pointer in reversed(pointers):
        tags.append(int(pointer[tags[-1]]))
    return tags[::-1]
