"""Cross-view training, section 3.2 of Saetia et al. 2019."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from .layers import length_mask
from .tagger import Tagger


@dataclass(frozen=True, kw_only=True)
class CrossViewSettings:
    drop_rate: float = 0.3
    """The share of tokens replaced by <REMOVED>."""
    dropout: float = 0.5
    """Takes the place of the local dropout."""
    use_marginals: bool = False
    """Teach with the CRF's marginals, instead of the paper's softmax of the emissions."""
    weight: float = 1.0

    def __post_init__(self) -> None:
        if not 0 < self.drop_rate < 1:
            raise ValueError(f"drop_rate must lie between 0 and 1, not {self.drop_rate!r}")
        if not 0 <= self.dropout < 1:
            raise ValueError(f"dropout must be from 0 to below 1, not {self.dropout!r}")


class AuxiliaryViews(nn.Module):
    """Equations 14 and 15. Only training needs these heads."""

    def __init__(self, tagger: Tagger) -> None:
        super().__init__()
        settings = tagger.settings
        self.local = nn.Linear(2 * settings.lstm_width, settings.n_tags)
        self.distant = nn.Linear(settings.attention_width, settings.n_tags)

    def forward(
        self, tagger: Tagger, features: Tensor, lengths: Tensor, settings: CrossViewSettings
    ) -> Tensor:
        """Equation 12: the views' divergence from the full network, mean over dropped tokens."""
        mask = length_mask(features, lengths)
        with torch.no_grad():
            emissions = tagger.eval()(features, lengths)
        primary = (
            tagger.crf.marginals(emissions, mask)
            if settings.use_marginals
            else emissions.softmax(2)
        )
        dropped = (torch.rand(mask.shape, device=mask.device) < settings.drop_rate) & mask
        tagger.train().local_dropout.p = settings.dropout
        low = tagger.low_level(tagger.embeddings.remove(features, dropped), lengths)
        tagger.local_dropout.p = tagger.settings.local_dropout

        primary = primary * dropped[:, :, None]  # a target of zeros costs nothing
        loss = _divergence(self.local(low.recurrent), primary)
        if low.distant is not None:
            real = length_mask(low.distant, low.sites.lengths)[:, :, None]
            loss = loss + _divergence(self.distant(low.distant), low.sites.pick(primary) * real)
        return settings.weight * loss / dropped.sum().clamp(min=1)


def _divergence(logits: Tensor, primary: Tensor) -> Tensor:
    return functional.kl_div(logits.log_softmax(dim=2), primary, reduction="sum")
