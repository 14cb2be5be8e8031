"""What the paper's network minimises on a batch."""

import torch
from torch import Tensor, nn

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


class Objective(nn.Module):
    """The CRF's loss, or with `cross_view` the loss on unlabelled text. Both sum over tokens."""

    def __init__(self, tagger: Tagger) -> None:
        super().__init__()
        self.tagger = tagger
        self.views = AuxiliaryViews(tagger)

    def forward(self, batch: Batch, cross_view: CrossViewSettings | None = None) -> Tensor:
        if cross_view:
            mean = self.views(self.tagger, batch.features, batch.lengths, cross_view)
            return (mean * batch.lengths.sum())[None]
        return label_loss(self.tagger, self.tagger(batch.features, batch.lengths), batch)[None]
