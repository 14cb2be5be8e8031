"""Fine-tuning through low-rank changes to frozen linear maps (LoRA, Hu et al. 2021).

A frozen map needs no gradient of its own, which saves a third of a training step.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import torch
from torch import Tensor, nn
from torch.nn import functional


class _LowRank(nn.Module):
    """y = x W' + b + x A' B', where B starts at zero. W is copied as `dtype`."""

    def __init__(self, base: nn.Linear, *, rank: int, dtype: torch.dtype) -> None:
        super().__init__()
        self._frozen = base.weight.detach().to(dtype), base.bias.detach().to(dtype)
        self.down = nn.Linear(base.in_features, rank, bias=False, device=base.weight.device)
        self.up = nn.Linear(rank, base.out_features, bias=False, device=base.weight.device)
        nn.init.zeros_(self.up.weight)

    def forward(self, states: Tensor) -> Tensor:
        rows = states.flatten(0, -2).to(self._frozen[0].dtype)
        mapped = functional.linear(rows, *self._frozen)
        return torch.addmm(mapped, self.down(rows), self.up.weight.T).view(*states.shape[:-1], -1)


@contextmanager
def low_rank(layers: Iterable[nn.Module], *, rank: int, dtype: torch.dtype) -> Iterator[None]:
    """Within the block, each linear map of `layers` has a change to learn. It is then merged."""
    swapped = [
        (layer, name, base, _LowRank(base, rank=rank, dtype=dtype))
        for layer in layers
        for name, base in layer.named_children()
        if isinstance(base, nn.Linear)
    ]
    for layer, name, _, change in swapped:
        setattr(layer, name, change)
    try:
        yield
    finally:
        for layer, name, base, change in swapped:
            base.weight.detach().addmm_(change.up.weight.detach(), change.down.weight.detach())
            setattr(layer, name, base)
