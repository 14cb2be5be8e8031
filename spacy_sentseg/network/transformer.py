"""A transformer encoder with XLM-R's layout, whose layers may each be pruned to their own size."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..text.characters import N_TOKEN_TYPES

BOS_ID, EOS_ID = 1, 2
MAX_TOKENS = 256


@dataclass(frozen=True, kw_only=True)
class TransformerSettings:
    n_pieces: int
    width: int
    head_width: int
    n_heads: tuple[int, ...]
    """For each layer."""
    hidden_widths: tuple[int, ...]
    """Of each layer's feed-forward block."""
    dropout: float = 0.1


class TransformerLayer(nn.Module):
    def __init__(
        self, *, width: int, head_width: int, n_heads: int, hidden_width: int, dropout: float
    ) -> None:
        super().__init__()
        self.n_heads, self.head_width = n_heads, head_width
        self.query_key_value = nn.Linear(width, 3 * n_heads * head_width)
        self.attention_output = nn.Linear(n_heads * head_width, width)
        self.attention_norm = nn.LayerNorm(width)
        self.hidden = nn.Linear(width, hidden_width)
        self.output = nn.Linear(hidden_width, width)
        self.output_norm = nn.LayerNorm(width)
        self.dropout = nn.Dropout(dropout)

    def attend(self, states: Tensor, bias: Tensor) -> Tensor:
        """(batch, tokens, width) -> the heads side by side, (batch, tokens, heads * head_width)."""
        shape = (states.shape[0], -1, 3, self.n_heads, self.head_width)
        query, key, value = self.query_key_value(states).view(shape).permute(2, 0, 3, 1, 4)
        # On a CPU, the backward pass of torch's fused attention takes four times as long.
        scores = (query * self.head_width**-0.5) @ key.transpose(2, 3) + bias.to(query.dtype)
        return (scores.softmax(dim=3) @ value).transpose(1, 2).flatten(2)

    def forward(self, states: Tensor, bias: Tensor) -> Tensor:
        update = self.attention_output(self.attend(states, bias))
        states = self.attention_norm(states + self.dropout(update))
        update = self.output(functional.gelu(self.hidden(states)))
        return self.output_norm(states + self.dropout(update))


class Transformer(nn.Module):
    """Scores each token as the start of a sentence."""

    def __init__(self, settings: TransformerSettings) -> None:
        super().__init__()
        self.settings = settings
        self.pieces = nn.Embedding(settings.n_pieces, settings.width)
        self.types = nn.Embedding(N_TOKEN_TYPES, settings.width)
        self.positions = nn.Embedding(MAX_TOKENS + 2, settings.width)
        self.norm = nn.LayerNorm(settings.width)
        self.layers = nn.ModuleList(
            TransformerLayer(
                width=settings.width,
                head_width=settings.head_width,
                n_heads=n_heads,
                hidden_width=hidden_width,
                dropout=settings.dropout,
            )
            for n_heads, hidden_width in zip(settings.n_heads, settings.hidden_widths, strict=True)
        )
        self.head = nn.Linear(settings.width, 2)

    def embed(self, features: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """Wrap each row in <s> and </s>: states (batch, tokens + 2, width) and attention bias."""
        edge = torch.zeros_like(features[:, :1])
        ids, types = torch.cat([edge, features, edge], dim=1).unbind(2)
        positions = torch.arange(ids.shape[1], device=ids.device)
        end = lengths[:, None] + 1
        ids = ids.masked_fill(positions == 0, BOS_ID).masked_fill(positions == end, EOS_ID)
        types = types.masked_fill(positions == end, 0)
        states = self.norm(self.pieces(ids) + self.types(types) + self.positions(positions))
        return states, (positions > end)[:, None, None].to(states.dtype) * -1e4

    def encode(self, features: Tensor, lengths: Tensor) -> list[Tensor]:
        """Piece ids and types (batch, tokens, 2) -> each layer's states (batch, tokens, width)."""
        states, bias = self.embed(features, lengths)
        found = []
        for layer in self.layers:
            states = layer(states, bias)
            found.append(states[:, 1:-1])
        return found

    def forward(self, features: Tensor, lengths: Tensor) -> Tensor:
        """Emissions (batch, tokens, 2)."""
        return self.head(self.encode(features, lengths)[-1])
