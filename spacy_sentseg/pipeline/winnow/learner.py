"""Winnow with specialists, section 4.1 of Charoenpornsawat and Sornlertlamvanich 2001."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np

from ...corpora.passage import Passage
from ...text.characters import Ints
from .spaces import N_FEATURES, SpaceClassifier, examples

MEMORY = 5
MAX_MEMORY = 16
DEMOTION, PROMOTION = 1 / 2, 3 / 2

_FIRST, _SECOND = np.triu_indices(N_FEATURES)
"""The 45 pairs of features, and each feature paired with itself."""
_NO_OUTCOMES = 1


class Winnow(SpaceClassifier):
    """A specialist wakes when its one or two features hold, and votes for the commoner outcome of
    the last `memory` times (the paper's k). It abstains on its first example, and on a tie.

    A history holds those outcomes as bits under a leading 1. Slot 0 is for specialists never met.
    """

    def __init__(self, memory: int = MEMORY) -> None:
        if type(memory) is not int or not 1 <= memory <= MAX_MEMORY:
            raise ValueError(f"memory must be an integer from 1 to {MAX_MEMORY}, not {memory!r}")
        self.memory = memory
        self._features: dict[str, int] = {}
        self._slots: dict[int, int] = {}
        self.weights = np.ones(1)
        self._histories = np.full(1, _NO_OUTCOMES)
        outcomes = [f"{history:b}"[1:] for history in range(2 << memory)]
        self._votes = np.sign([past.count("1") - past.count("0") for past in outcomes]) * 1.0
        self._after = [
            np.array([int("1" + (past + new)[-memory:], 2) for past in outcomes]) for new in "01"
        ]

    def _specialists(self, rows: Sequence[tuple[str, ...]], *, create: bool) -> Ints:
        """The slots of those that each row wakes: (rows, 55)."""

        def numbers(table: dict[Any, int], keys: Iterable[Any]) -> Ints:
            if create:
                return np.array([table.setdefault(key, len(table) + 1) for key in keys], np.int64)
            return np.array([table.get(key, 0) for key in keys], np.int64)

        ids = numbers(self._features, (f for row in rows for f in row)).reshape(-1, N_FEATURES)
        pairs = ids[:, _FIRST] << 32 | ids[:, _SECOND]
        keys, places = np.unique(pairs, return_inverse=True)
        return numbers(self._slots, keys.tolist())[places].reshape(pairs.shape)

    def learn(self, rows: Sequence[tuple[str, ...]], breaks: Sequence[bool]) -> int:
        """Learn from each example in turn, and give the number of mistakes."""
        awake = self._specialists(rows, create=True)
        new = (0, len(self._slots) + 1 - len(self.weights))
        self.weights = np.pad(self.weights, new, constant_values=1)
        self._histories = np.pad(self._histories, new, constant_values=_NO_OUTCOMES)
        # What a weight is multiplied by, by [outcome][whether the majority erred][history].
        factors = [
            [np.select([right < 0, right > 0], [DEMOTION, gain], 1) for gain in (1, PROMOTION)]
            for right in (-self._votes, self._votes)
        ]
        n_mistakes = 0
        for slots, is_break in zip(awake, breaks, strict=True):
            histories, weights = self._histories[slots], self.weights[slots]
            erred = bool(self._votes[histories] @ weights > 0) != is_break
            self.weights[slots] = weights * factors[is_break][erred][histories]
            self._histories[slots] = self._after[is_break][histories]
            n_mistakes += erred
        return n_mistakes

    def fit(self, passages: Iterable[Passage]) -> Self:
        self.learn(*examples(passages))
        return self

    def probabilities(self, features: Sequence[tuple[str, ...]]) -> list[float]:
        """The share of the voting weight that is for a break, and 0 if the vote is tied."""
        slots = self._specialists(features, create=False)
        votes = self._votes[self._histories[slots]] * self.weights[slots]
        yes, no = votes.clip(min=0).sum(axis=1), -votes.clip(max=0).sum(axis=1)
        return np.divide(yes, yes + no, out=np.zeros(len(yes)), where=yes != no).tolist()

    def to_dict(self) -> dict[str, Any]:
        return {
            "memory": self.memory,
            "features": list(self._features),
            "specialists": list(self._slots),
            "weights": self.weights.tolist(),
            "histories": self._histories.tolist(),
        }

    @classmethod
    def from_dict(cls, state: dict[str, Any]) -> Self:
        winnow = cls(state["memory"])
        winnow._features = {feature: n for n, feature in enumerate(state["features"], 1)}
        winnow._slots = {key: slot for slot, key in enumerate(state["specialists"], 1)}
        winnow.weights, winnow._histories = np.array(state["weights"]), np.array(state["histories"])
        return winnow
