"""Cross-view training, section 3.2 of Saetia et al. 2019, and views of our own choosing."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from .layers import length_mask
from .settings import NetworkSettings
from .tagger import Tagger

_REACH = 2
"""A local vector holds the tokens up to this far on each side."""
_VIEW_WIDTH = 32


@dataclass(frozen=True, kw_only=True)
class CrossViewSettings:
    drop_rate: float = 0.3
    """The share of tokens replaced by <REMOVED>."""
    dropout: float = 0.5
    """Takes the place of the local dropout."""
    use_marginals: bool = False
    """Teach with the CRF's marginals, instead of the paper's softmax of the emissions."""
    directional: bool = False
    """Not the paper's views, but ones of every token that read only forwards or only backwards."""
    weight: float = 1.0
    """The learning rate of an unlabelled step, as a share of that of a labelled one."""

    def __post_init__(self) -> None:
        if not 0 < self.drop_rate < 1:
            raise ValueError(f"drop_rate must lie between 0 and 1, not {self.drop_rate!r}")
        if not 0 <= self.dropout < 1:
            raise ValueError(f"dropout must be from 0 to below 1, not {self.dropout!r}")
        if not self.weight > 0:
            raise ValueError(f"weight must be above 0, not {self.weight!r}")


class _DirectionalViews(nn.Module):
    """After Clark et al. 2018. Each direction of the LSTM stops short of the token's other side."""

    def __init__(self, settings: NetworkSettings) -> None:
        super().__init__()
        self.both = nn.Linear(2 * settings.lstm_width, settings.n_tags)
        self.forwards, self.backwards = (
            nn.Sequential(
                nn.Linear(settings.lstm_width + settings.tag_width, _VIEW_WIDTH),
                nn.ReLU(),
                nn.Linear(_VIEW_WIDTH, settings.n_tags),
            )
            for _ in range(2)
        )
        for head in (self.both, self.forwards, self.backwards):
            nn.init.constant_(list(head.parameters())[-1][:1], 3.0)  # most tokens have tag 0

    def forward(self, recurrent: Tensor, types: Tensor) -> list[Tensor]:
        """States and type embeddings (batch, tokens, width) -> each view's logits."""
        forwards, backwards = functional.pad(recurrent, (0, 0, _REACH, _REACH)).chunk(2, dim=2)
        return [
            self.both(recurrent),
            self.forwards(torch.cat([forwards[:, : -2 * _REACH], types], dim=2)),
            self.backwards(torch.cat([backwards[:, 2 * _REACH :], types], dim=2)),
        ]


class AuxiliaryViews(nn.Module):
    """Equations 14 and 15. Only training needs these heads."""

    def __init__(self, tagger: Tagger) -> None:
        super().__init__()
        settings = tagger.settings
        self.local = nn.Linear(2 * settings.lstm_width, settings.n_tags)
        self.distant = nn.Linear(settings.attention_width, settings.n_tags)
        self.directional = _DirectionalViews(settings)

    def forward(
        self,
        tagger: Tagger,
        features: Tensor,
        lengths: Tensor,
        settings: CrossViewSettings,
        starts: Tensor,
    ) -> Tensor:
        """Equation 12: the views' divergence from the full network, mean over dropped tokens.

        `starts` (batch, tokens) marks where a document begins, though it may be joined to another.
        The directional views learn that a sentence starts there.
        """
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

        if settings.directional:
            if tagger.settings.n_tags == 2:
                primary = torch.where(starts[:, :, None], primary.new_tensor([0, 1]), primary)
            real = mask[:, :, None]
            types = tagger.embeddings.tables[1](features[:, :, 1])
            views = torch.stack(self.directional(low.recurrent * real, types), dim=1)
            return _divergence(views, (primary * real)[:, None]) / mask.sum()

        primary = primary * dropped[:, :, None]  # a target of zeros costs nothing
        loss = _divergence(self.local(low.recurrent), primary)
        if low.distant is not None:
            real = low.sites.mask[:, :, None]
            loss = loss + _divergence(self.distant(low.distant), low.sites.pick(primary) * real)
        return loss / dropped.sum().clamp(min=1)


def _divergence(logits: Tensor, primary: Tensor) -> Tensor:
    return functional.kl_div(logits.log_softmax(dim=-1), primary.expand_as(logits), reduction="sum")
