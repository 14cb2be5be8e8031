"""The tokens at which the upper layers run."""

import torch
from torch import Tensor

from ..text.characters import Kind
from .layers import take_rows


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
        # Other tokens all land in column 0, which is then cut off.
        index = torch.zeros_like(torch.cat([counts[:, :1], counts], dim=1))
        index = index.scatter(1, counts * self._chosen, positions + torch.zeros_like(counts))
        self._index = index[:, 1 : self.lengths.max() + 1]

    def pick(self, states: Tensor) -> Tensor:
        return take_rows(states, self._index)

    def place(self, values: Tensor, others: Tensor) -> Tensor:
        """`others` (batch, tokens, width), with `values` (batch, sites, width) at the sites."""
        return torch.where(self._chosen[:, :, None], take_rows(values, self._ranks), others)
