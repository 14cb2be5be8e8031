"""The network of Saetia et al. 2019, section 3.1."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from .crf import CRF
from .layers import BiLSTM, Neighbours, NgramEmbeddings, SelfAttention, attention_bias, length_mask
from .settings import NetworkSettings
from .sites import AllTokens, Spaces


class LowLevel(NamedTuple):
    recurrent: Tensor
    """(batch, tokens, 2 * lstm_width)."""
    distant: Tensor | None
    """(batch, sites, attention_width)."""
    sites: AllTokens | Spaces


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

        width = 2 * s.lstm_width
        self.token_head = nn.Linear(width, s.n_tags) if s.upper_at == "spaces" else None
        self.distant = self.upper_attention = None
        if s.use_attention:
            self.distant = SelfAttention(
                input_width=sum(w for column, w in s.widths.items() if column.order == 1),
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
        for head in filter(None, (self.head, self.token_head)):
            nn.init.constant_(head.bias[:1], 3.0)

    def low_level(self, features: Tensor, lengths: Tensor) -> LowLevel:
        """Equations 1 to 8."""
        mask = length_mask(features, lengths)
        spaces = self.token_head is not None
        sites = Spaces(features[:, :, 1], mask) if spaces else AllTokens(lengths)
        unigrams, embedded = self.embeddings(features)
        local = self.local(embedded * mask[:, :, None].to(embedded.dtype))
        recurrent = self.dropout(self.recurrent(local, lengths))
        distant = (
            self.distant(sites.pick(unigrams), unigrams, attention_bias(mask))
            if self.distant
            else None
        )
        return LowLevel(recurrent, distant, sites)

    def high_level(self, low: LowLevel) -> Tensor:
        """Equations 2 and 9: (batch, sites, width)."""
        states = low.sites.pick(low.recurrent)
        if low.distant is not None:
            states = torch.cat([states, low.distant], dim=2)
        for layer in self.upper:
            states = self.dropout(layer(states, low.sites.lengths))
        if self.upper_attention:
            bias = attention_bias(length_mask(states, low.sites.lengths))
            states = self.dropout(self.upper_attention(states, states, bias))
        return states

    def emit(self, low: LowLevel, high: Tensor) -> Tensor:
        """Equation 10."""
        if self.token_head and isinstance(low.sites, Spaces):
            return low.sites.place(self.head(high), self.token_head(low.recurrent))
        return self.head(high)

    def forward(self, features: Tensor, lengths: Tensor) -> Tensor:
        low = self.low_level(features, lengths)
        return self.emit(low, self.high_level(low))
