"""The tokens at which the upper layers run."""

from typing import Any

import torch
from torch import Tensor

from .layers import take_rows

_AFTER_ALL = 2**31


class AllTokens:
    def __init__(self, lengths: Tensor) -> None:
        self.lengths = lengths

    def pick(self, states: Tensor) -> Tensor:
        """(batch, tokens, width) -> (batch, sites, width)."""
        return states


class SomeTokens:
    """Each row's first token, and the real tokens where `wanted` (batch, tokens) is true."""

    def __init__(self, wanted: Tensor, mask: Tensor) -> None:
        positions = torch.arange(mask.shape[1], device=mask.device)
        self._mask = mask
        self._chosen = (wanted & mask) | (positions == 0)
        counts = self._chosen.long().cumsum(dim=1)
        self._ranks = counts - 1
        self.lengths = counts[:, -1]
        order = torch.where(self._chosen, positions, _AFTER_ALL)
        most: Any = self.lengths.max()  # as an int, tracing would fix it
        self._index = order.topk(most, largest=False).indices

    def pick(self, states: Tensor) -> Tensor:
        return take_rows(states, self._index)

    def pool(self, states: Tensor) -> Tensor:
        """The sum of the states from each site up to the next, over the root of their number."""
        sites = torch.arange(self._index.shape[1], device=states.device)
        members = (self._ranks[:, None] == sites[:, None]) & self._mask[:, None]
        weights = members.to(states.dtype)
        return weights @ states / (weights.sum(dim=2, keepdim=True) + 1).sqrt()

    def place(self, values: Tensor, others: Tensor) -> Tensor:
        """`others` (batch, tokens, width), with `values` (batch, sites, width) at the sites."""
        return torch.where(self._chosen[:, :, None], take_rows(values, self._ranks), others)
