"""Mix the weights of two networks of one shape."""

import torch
from torch import nn


@torch.no_grad()
def move_back(network: nn.Module, start: nn.Module, share: float = 0.5) -> None:
    """Undo `share` of a network's fine-tuning, which keeps more of what it knew of other text."""
    for ours, theirs in zip(network.parameters(), start.parameters(), strict=True):
        ours.lerp_(theirs, share)
