"""The network of Saetia et al. 2019, section 3.1."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..text.characters import Kind
from .crf import CRF
from .layers import (
    BiLSTM,
    Neighbours,
    NgramEmbeddings,
    SelfAttention,
    attention_bias,
    folded_projection,
    length_mask,
)
from .settings import NetworkSettings
from .sites import AllTokens, SomeTokens


class LowLevel(NamedTuple):
    local: Tensor
    """What the LSTM over tokens reads: (batch, tokens, width)."""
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
            projection = nn.Linear(3 * width, s.projection_width, bias=False)
            self.local = nn.Sequential(self.local_dropout, Neighbours(), projection, nn.ReLU())
            width = s.projection_width
        elif s.use_ngrams:
            self.local = nn.Sequential(Neighbours(), self.local_dropout)
            width *= 3
        else:
            self.local = nn.Sequential(self.local_dropout)
        self.recurrent = BiLSTM(input_width=width, width=s.lstm_width)

        local_width, width = width, 2 * s.lstm_width
        self.token_head = nn.Linear(width, s.n_tags) if s.upper_at != "tokens" else None
        self.distant = self.upper_attention = None
        self._word_width = min(s.distant_word_width or s.word_width, s.word_width)
        self._n_unigrams = sum(column.order == 1 for column in s.widths)
        if s.use_attention:
            self.distant = SelfAttention(
                input_width=self._word_width + (self._n_unigrams - 1) * s.tag_width,
                projection_width=s.distant_projection_width,
                width=s.attention_width,
            )
            self.upper_attention = SelfAttention(
                input_width=2 * s.upper_lstm_width,
                projection_width=s.upper_projection_width,
                width=s.attention_width,
            )
            width += s.attention_width
        self.summary = None
        if s.summary_width:
            self.summary = nn.Linear(width + 2 * local_width, s.summary_width)
            width = s.summary_width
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

    def _local(self, features: Tensor, mask: Tensor) -> tuple[Tensor, Tensor, list[Tensor]]:
        """The local vectors, the distant structure's word embeddings, and the other columns'."""
        words, *others = self.embeddings(features)
        if self.settings.projection_width and torch.onnx.is_in_onnx_export():
            table, ids = self.embeddings.words, features[:, :, 0]
            weight = next(self.local.parameters())
            local = folded_projection(weight, table, ids, torch.cat(others, dim=2), mask).relu()
            return local, functional.embedding(ids, table[:, : self._word_width]), others
        local = self.local(torch.cat([words, *others], dim=2) * mask[:, :, None].to(words.dtype))
        return local, words[:, :, : self._word_width], others

    def _sites(self, features: Tensor, emissions: Tensor, mask: Tensor) -> SomeTokens:
        if self.settings.upper_at == "spaces":
            return SomeTokens(features[:, :, 1] >= Kind.SPACE.value, mask)
        chance = self.settings.candidate_chance
        odds = emissions[:, :, 1] - emissions[:, :, 0]
        return SomeTokens(odds > math.log(chance / (1 - chance)), mask)

    def low_level(self, features: Tensor, lengths: Tensor) -> LowLevel:
        """Equations 1 to 8."""
        mask = length_mask(features, lengths)
        local, words, others = self._local(features, mask)
        recurrent = self.dropout(self.recurrent(local, lengths))
        emissions = self.token_head(recurrent) if self.token_head else None
        sites = AllTokens(lengths) if emissions is None else self._sites(features, emissions, mask)
        distant = None
        if self.distant:
            unigrams = torch.cat([words, *others[: self._n_unigrams - 1]], dim=2)
            distant = self.distant(sites.pick(unigrams), unigrams, attention_bias(mask))
        return LowLevel(local, recurrent, distant, sites, emissions)

    def high_level(self, low: LowLevel) -> Tensor:
        """Equations 2 and 9: (batch, sites, width)."""
        parts = [low.sites.pick(low.recurrent), *([] if low.distant is None else [low.distant])]
        if self.summary and isinstance(low.sites, SomeTokens):
            parts += low.sites.pick(low.local), low.sites.pool(low.local)
            parts = [self.summary(torch.cat(parts, dim=2)).relu()]
        states = torch.cat(parts, dim=2)
        for layer in self.upper:
            states = self.dropout(layer(states, low.sites.lengths))
        if self.upper_attention:
            bias = attention_bias(length_mask(states, low.sites.lengths))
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
