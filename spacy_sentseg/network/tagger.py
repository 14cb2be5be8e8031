"""The network of Saetia et al. 2019, section 3.1."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..text.characters import Kind
from .convolutions import Convolutions
from .crf import CRF
from .layers import BiLSTM, Neighbours, NgramEmbeddings, SelfAttention, attention_bias, length_mask
from .settings import NetworkSettings
from .sites import AllTokens, SomeTokens


class LowLevel(NamedTuple):
    local: Tensor
    """What the LSTM over tokens reads, or else the states: (batch, tokens, width)."""
    states: Tensor
    """(batch, tokens, state_width)."""
    distant: Tensor | None
    """(batch, sites, attention_width)."""
    sites: AllTokens | SomeTokens
    emissions: Tensor | None
    """The linear head's (batch, tokens, tags), if the sites are not all tokens."""


def _local_structure(s: NetworkSettings, dropout: nn.Dropout) -> tuple[nn.Sequential, int]:
    """What turns embeddings into local vectors, and the width of those."""
    width = sum(s.widths.values())
    if s.projection_width:
        projection = nn.Linear(3 * width, s.projection_width, bias=False)
        return nn.Sequential(dropout, Neighbours(), projection, nn.ReLU()), s.projection_width
    if s.use_ngrams:
        return nn.Sequential(Neighbours(), dropout), 3 * width
    return nn.Sequential(dropout), width


class Tagger(nn.Module):
    """Features (batch, tokens, columns) and lengths (batch) -> emissions (batch, tokens, tags)."""

    def __init__(self, settings: NetworkSettings, n_rows: Sequence[int]) -> None:
        super().__init__()
        self.settings = s = settings
        self.embeddings = NgramEmbeddings(s.widths, n_rows)
        width = sum(s.widths.values())
        self.local_dropout = nn.Dropout(s.local_dropout)
        self.dropout = nn.Dropout(s.dropout)
        self.convolutions = self.context_head = None
        if s.n_convolutions:
            self.convolutions = Convolutions(
                input_width=width, width=s.projection_width, n_layers=s.n_convolutions
            )
            width = distant_width = s.state_width
        else:
            self.local, width = _local_structure(s, self.local_dropout)
            self.recurrent = BiLSTM(input_width=width, width=s.lstm_width)
            self._word_width = min(s.distant_word_width or s.word_width, s.word_width)
            self._n_unigrams = sum(column.order == 1 for column in s.widths)
            distant_width = self._word_width + (self._n_unigrams - 1) * s.tag_width

        # At each site: the states, and the local vectors there and on the way to the next site.
        summary_width = s.state_width + (1 if s.n_convolutions else 2) * width
        width = s.state_width
        self.token_head = nn.Linear(width, s.n_tags) if s.upper_at != "tokens" else None
        if self.token_head and self.convolutions:
            self.context_head = nn.Linear(width, s.n_tags, bias=False)
        self.distant = self.upper_attention = None
        if s.use_attention:
            self.distant = SelfAttention(
                input_width=distant_width,
                projection_width=s.distant_projection_width,
                width=s.attention_width,
            )
            self.upper_attention = SelfAttention(
                input_width=2 * s.upper_lstm_width,
                projection_width=s.upper_projection_width,
                width=s.attention_width,
            )
            width += s.attention_width
            summary_width += s.attention_width
        self.summary = None
        if s.summary_width:
            self.summary = nn.Linear(summary_width, s.summary_width)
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

    def read(self, features: Tensor, lengths: Tensor, mask: Tensor) -> tuple[Tensor, ...]:
        """The local vectors, the states, and what the distant structure reads."""
        if self.convolutions:
            # Each row ends in as much padding as its last token can see, however long the batch.
            reach = self.convolutions.reach
            padded = functional.pad(features * mask[:, :, None], (0, 0, 0, reach))
            embedded = self.local_dropout(torch.cat(self.embeddings(padded), dim=2))
            return (self.dropout(self.convolutions(embedded)[:, :-reach]),) * 3
        words, *others = self.embeddings(features)
        local = self.local(torch.cat([words, *others], dim=2) * mask[:, :, None].to(words.dtype))
        unigrams = [words[:, :, : self._word_width], *others[: self._n_unigrams - 1]]
        return local, self.dropout(self.recurrent(local, lengths)), torch.cat(unigrams, dim=2)

    def _token_emissions(self, states: Tensor, mask: Tensor) -> Tensor | None:
        """Convolutions cannot see that a text has no spaces at all, but their mean shows it."""
        emissions = self.token_head(states) if self.token_head else None
        if emissions is None or self.context_head is None:
            return emissions
        weights = attention_bias(mask).to(states.dtype).softmax(dim=2)
        return emissions + self.context_head(weights @ states)

    def _sites(self, features: Tensor, emissions: Tensor, mask: Tensor) -> SomeTokens:
        if self.settings.upper_at == "spaces":
            return SomeTokens(features[:, :, 1] >= Kind.SPACE.value, mask)
        chance = self.settings.candidate_chance
        odds = emissions[:, :, 1] - emissions[:, :, 0]
        return SomeTokens(odds > math.log(chance / (1 - chance)), mask)

    def low_level(self, features: Tensor, lengths: Tensor) -> LowLevel:
        """Equations 1 to 8."""
        mask = length_mask(features, lengths)
        local, states, words = self.read(features, lengths, mask)
        emissions = self._token_emissions(states, mask)
        sites = AllTokens(lengths) if emissions is None else self._sites(features, emissions, mask)
        distant = None
        if self.distant:
            distant = self.distant(sites.pick(words), words, attention_bias(mask))
        return LowLevel(local, states, distant, sites, emissions)

    def high_level(self, low: LowLevel) -> Tensor:
        """Equations 2 and 9: (batch, sites, width)."""
        parts = [low.sites.pick(low.states), *([] if low.distant is None else [low.distant])]
        if self.summary and isinstance(low.sites, SomeTokens):
            if low.local is not low.states:
                parts.append(low.sites.pick(low.local))
            parts.append(low.sites.pool(low.local))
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
