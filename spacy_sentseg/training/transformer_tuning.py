"""Fine-tune a transformer on labels, and on a teacher's hints where a batch has them."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..network.layers import length_mask
from ..network.low_rank import low_rank
from ..network.transformer import Transformer
from .batches import DEVICE, Batch, mixed_precision, product_type
from .loop import Track, train
from .objective import token_loss

_HINT_WEIGHT = 0.05
_HEAD_RATE = 6e-4


def hint_layer(layers: Sequence[Tensor]) -> Tensor:
    """The last layer knows little but the answer. Two thirds up, the syntax is still there."""
    return layers[2 * len(layers) // 3]


def hint_loss(predicted: Tensor, hints: Tensor, lengths: Tensor) -> Tensor:
    """Squared error, averaged over the width and summed over tokens."""
    return ((predicted - hints.float()).square().mean(dim=2) * length_mask(hints, lengths)).sum()


class _Objective(nn.Module):
    def __init__(self, network: Transformer, data: Sequence[Batch]) -> None:
        super().__init__()
        self.network = network
        hinted = [batch.to(DEVICE) for batch in [b for b in data if b.hints.shape[2]][:8]]
        self.hint_head = self._fit_hint_head(hinted) if hinted else nn.Identity()

    @torch.no_grad()
    def _fit_hint_head(self, sample: Sequence[Batch]) -> nn.Linear:
        """By least squares, since a random head would first undo what the network knows."""
        rows, hints = [], []
        for batch in sample:
            mask = length_mask(batch.hints, batch.lengths)
            rows.append(hint_layer(self.network.encode(batch.features, batch.lengths))[mask])
            hints.append(batch.hints[mask].float())
        inputs = functional.pad(torch.cat(rows), (0, 1), value=1.0)
        gram = inputs.T @ inputs + torch.eye(inputs.shape[1], device=DEVICE)
        solution = torch.linalg.solve(gram, inputs.T @ torch.cat(hints)).T
        head = nn.Linear(inputs.shape[1] - 1, len(solution), device=DEVICE)
        head.load_state_dict({"weight": solution[:, :-1], "bias": solution[:, -1]})
        return head.requires_grad_(False)

    def forward(self, batch: Batch) -> Tensor:
        with mixed_precision():
            layers = self.network.encode(batch.features, batch.lengths)
        loss = token_loss(self.network.head(layers[-1]), batch)
        if batch.hints.shape[2]:
            predicted = self.hint_head(hint_layer(layers))
            loss = loss + _HINT_WEIGHT * hint_loss(predicted, batch.hints, batch.lengths)
        return loss


def tune_transformer(
    network: Transformer,
    data: Sequence[Batch],
    *,
    learn_rate: float,
    n_frozen: int,
    rank: int = 0,
    checkpoint: Path | None = None,
    track: Track = iter,
) -> None:
    """Train all but the embeddings and the lowest `n_frozen` layers.

    With a `rank`, the layers learn only low-rank changes.
    """
    objective = _Objective(network.to(DEVICE).requires_grad_(False).eval(), data)
    layers = list(network.layers[n_frozen:].requires_grad_(not rank).train())
    with low_rank(layers if rank else (), rank=rank, dtype=product_type()):
        groups = [{"params": network.head.requires_grad_(True).parameters(), "lr": _HEAD_RATE}]
        for depth, layer in enumerate(reversed(layers)):
            learning = [weights for weights in layer.parameters() if weights.requires_grad]
            groups.append({"params": learning, "lr": learn_rate * 0.95**depth})
        optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
        train(objective, optimizer, data, checkpoint, track)
