"""The tokens at which the upper layers run."""

from typing import Any

import torch
from torch import Tensor

from .layers import take_rows

_AFTER_ALL = 2**31


class AllTokens:
    def __init__(self, lengths: Tensor, mask: Tensor) -> None:
        self.lengths, self.mask = lengths, mask

    def pick(self, states: Tensor) -> Tensor:
        """(batch, tokens, width) -> (batch, sites, width)."""
        return states


class SomeTokens:
    """Each row's first token, and the tokens where `wanted` (batch, tokens) is true."""

    def __init__(self, wanted: Tensor, positions: Tensor) -> None:
        self._chosen = wanted | (positions == 0)
        counts = self._chosen.long().cumsum(dim=1)
        self._ranks = counts - 1
        self.lengths = counts[:, -1]
        order = torch.where(self._chosen, positions, _AFTER_ALL)
        most: Any = self.lengths.max()  # as an int, tracing would fix it
        places, self._index = order.topk(most, largest=False)
        self.mask = places < _AFTER_ALL
        """(batch, sites), false for padding."""

    def pick(self, states: Tensor) -> Tensor:
        return take_rows(states, self._index)

    def place(self, values: Tensor, others: Tensor) -> Tensor:
        """`others` (batch, tokens, width), with `values` (batch, sites, width) at the sites."""
        return torch.where(self._chosen[:, :, None], take_rows(values, self._ranks), others)
