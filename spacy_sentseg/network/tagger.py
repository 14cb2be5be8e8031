"""The network of Saetia et al. 2019, section 3.1."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from ..text.characters import Kind
from .crf import CRF
from .layers import (
    BiLSTM,
    NeighbourProjection,
    Neighbours,
    NgramEmbeddings,
    SelfAttention,
    attention_bias,
    length_mask,
    positions_of,
)
from .settings import NetworkSettings
from .sites import AllTokens, SomeTokens


class LowLevel(NamedTuple):
    recurrent: Tensor
    """(batch, tokens, 2 * lstm_width)."""
    distant: Tensor | None
    """(batch, sites, attention_width)."""
    sites: AllTokens | SomeTokens
    emissions: Tensor | None
    """The linear head's (batch, tokens, tags), if the sites are not all tokens."""


class Tagger(nn.Module):
    """Features (batch, tokens, columns) and lengths (batch) -> emissions (batch, tokens, tags)."""

    def __init__(self, settings: NetworkSettings, n_rows: Sequence[int]) -> None:
        super().__init__()
        self.settings = s = settings
        self.embeddings = NgramEmbeddings(s.widths, n_rows)
        width = sum(s.widths.values())
        self.local_dropout = nn.Dropout(s.local_dropout)
        self.dropout = nn.Dropout(s.dropout)
        if s.projection_width:
            projection = NeighbourProjection(input_width=width, width=s.projection_width)
            # Model files name the projection's weights by its place, the third.
            self.local = nn.Sequential(self.local_dropout, nn.Identity(), projection)
            width = s.projection_width
        elif s.use_ngrams:
            self.local = nn.Sequential(Neighbours(), self.local_dropout)
            width *= 3
        else:
            self.local = nn.Sequential(self.local_dropout)
        self.recurrent = BiLSTM(input_width=width, width=s.lstm_width)

        width = 2 * s.lstm_width
        self.token_head = nn.Linear(width, s.n_tags) if s.upper_at != "tokens" else None
        self.distant = self.upper_attention = None
        self._unigram_width = sum(n for column, n in s.widths.items() if column.order == 1)
        if s.use_attention:
            self.distant = SelfAttention(
                input_width=self._unigram_width,
                projection_width=s.distant_projection_width,
                width=s.attention_width,
            )
            self.upper_attention = SelfAttention(
                input_width=2 * s.upper_lstm_width,
                projection_width=s.upper_projection_width,
                width=s.attention_width,
            )
            width += s.attention_width
        self.upper = nn.ModuleList(
            BiLSTM(input_width=2 * s.upper_lstm_width if n else width, width=s.upper_lstm_width)
            for n in range(s.n_upper_layers)
        )
        self.head = nn.Linear(
            s.attention_width if s.use_attention else 2 * s.upper_lstm_width, s.n_tags
        )
        self.crf = CRF(s.n_tags)
        # Most tokens have tag 0. AdaGrad would never forget the huge gradients of learning that.
        adds = s.upper_at == "candidates"
        for head in filter(None, (None if adds else self.head, self.token_head)):
            nn.init.constant_(head.bias[:1], 3.0)

    def _sites(self, features: Tensor, emissions: Tensor, mask: Tensor) -> SomeTokens:
        if self.settings.upper_at == "spaces":
            wanted = features[:, :, 1] >= Kind.SPACE.value
        else:
            chance = self.settings.candidate_chance
            odds = emissions[:, :, 1] - emissions[:, :, 0]
            wanted = odds > math.log(chance / (1 - chance))
        return SomeTokens(wanted & mask, positions_of(features))

    def low_level(self, features: Tensor, lengths: Tensor) -> LowLevel:
        """Equations 1 to 8."""
        mask = length_mask(features, lengths)
        embedded = self.embeddings(features).type_as(self.head.weight)
        real = mask[:, :, None].to(embedded.dtype)
        local = self.local(embedded * real)
        recurrent = self.dropout(self.recurrent(local, lengths))
        emissions = self.token_head(recurrent) if self.token_head else None
        sites = (
            AllTokens(lengths, mask)
            if emissions is None
            else self._sites(features, emissions, mask)
        )
        distant = None
        if self.distant:
            unigrams = embedded[:, :, : self._unigram_width]
            distant = self.distant(sites.pick(unigrams), unigrams, attention_bias(mask))
        return LowLevel(recurrent, distant, sites, emissions)

    def high_level(self, low: LowLevel) -> Tensor:
        """Equations 2 and 9: (batch, sites, width)."""
        parts = [low.sites.pick(low.recurrent), *([] if low.distant is None else [low.distant])]
        states = torch.cat(parts, dim=2)
        for layer in self.upper:
            states = self.dropout(layer(states, low.sites.lengths))
        if self.upper_attention:
            bias = attention_bias(low.sites.mask)
            states = self.dropout(self.upper_attention(states, states, bias))
        return states

    def emit(self, low: LowLevel, high: Tensor) -> Tensor:
        """Equation 10. At a candidate, the high level corrects what the linear head said."""
        emissions = self.head(high)
        if low.emissions is None or isinstance(low.sites, AllTokens):
            return emissions
        if self.settings.upper_at == "candidates":
            emissions = emissions + low.sites.pick(low.emissions)
        return low.sites.place(emissions, low.emissions)

    def forward(self, features: Tensor, lengths: Tensor) -> Tensor:
        low = self.low_level(features, lengths)
        return self.emit(low, self.high_level(low))
