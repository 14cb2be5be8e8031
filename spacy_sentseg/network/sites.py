"""The tokens at which the upper layers run."""

from typing import Any

import torch
from torch import Tensor

from ..text.characters import Kind
from .layers import take_rows

_AFTER_ALL = 2**31


class AllTokens:
    def __init__(self, lengths: Tensor) -> None:
        self.lengths = lengths

    def pick(self, states: Tensor) -> Tensor:
        """(batch, tokens, width) -> (batch, sites, width)."""
        return states


class Spaces:
    """Each row's first token and its spaces: about one token in seven, and most boundaries."""

    def __init__(self, types: Tensor, mask: Tensor) -> None:
        positions = torch.arange(types.shape[1], device=types.device)
        self._chosen = ((types >= Kind.SPACE.value) & mask) | (positions == 0)
        counts = self._chosen.long().cumsum(dim=1)
        self._ranks = counts - 1
        self.lengths = counts[:, -1]
        order = torch.where(self._chosen, positions, _AFTER_ALL)
        most: Any = self.lengths.max()  # as an int, tracing would fix it
        self._index = order.topk(most, largest=False).indices

    def pick(self, states: Tensor) -> Tensor:
        return take_rows(states, self._index)

    def place(self, values: Tensor, others: Tensor) -> Tensor:
        """`others` (batch, tokens, width), with `values` (batch, sites, width) at the sites."""
        return torch.where(self._chosen[:, :, None], take_rows(values, self._ranks), others)
