"""What the networks minimise on a batch."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..network.cvt import AuxiliaryViews, CrossViewSettings
from ..network.layers import length_mask
from ..network.tagger import Tagger
from .batches import UNKNOWN, Batch


def label_loss(tagger: Tagger, emissions: Tensor, batch: Batch) -> Tensor:
    targets = batch.targets[:, :, None]
    if (n_tags := tagger.settings.n_tags) == 2:
        distributions = torch.cat([1 - targets, targets], dim=2) * (targets != UNKNOWN)
    else:
        distributions = (targets == torch.arange(n_tags, device=targets.device)).to(targets.dtype)
    return tagger.crf.loss(emissions, distributions, length_mask(emissions, batch.lengths))


def token_loss(emissions: Tensor, batch: Batch) -> Tensor:
    """The cross-entropy of two tags, summed over the labelled tokens.

    Nobody asks about a window's first token, and as a label it would teach only that.
    """
    odds, targets = emissions[:, 1:].float().diff()[:, :, 0], batch.targets[:, 1:]
    known = (targets != UNKNOWN).float()
    return functional.binary_cross_entropy_with_logits(
        odds, targets * known, known, reduction="sum"
    )


@contextmanager
def more_dropout(network: nn.Module, rate: float) -> Iterator[None]:
    """Each dropout layer also drops this share of what it would have kept."""
    if not 0 <= rate < 1:
        raise ValueError(f"dropout must be from 0 to below 1, not {rate!r}")
    rates = {layer: layer.p for layer in network.modules() if isinstance(layer, nn.Dropout)}
    for layer, own in rates.items():
        layer.p = own + (1 - own) * rate
    try:
        yield
    finally:
        for layer, own in rates.items():
            layer.p = own


class Objective(nn.Module):
    """The CRF's loss, summed over tokens, or with `cross_view` the mean loss on unlabelled text.

    It hides `removed_share` of the labelled tokens from the network.
    """

    def __init__(self, tagger: Tagger, removed_share: float = 0.0) -> None:
        super().__init__()
        self.tagger, self.removed_share = tagger, removed_share
        self.views = AuxiliaryViews(tagger)

    def forward(self, batch: Batch, cross_view: CrossViewSettings | None = None) -> Tensor:
        if cross_view:
            starts = batch.targets == 1
            return self.views(self.tagger, batch.features, batch.lengths, cross_view, starts)[None]
        features = batch.features
        if self.removed_share:
            features = self.tagger.embeddings.remove_some(features, self.removed_share)
        return label_loss(self.tagger, self.tagger(features, batch.lengths), batch)[None]
