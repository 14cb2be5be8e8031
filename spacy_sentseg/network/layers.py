"""The parts of the paper's network. Equation numbers are those of Saetia et al. 2019.

No layer lets padding reach a real token, so a row's result never depends on its batch mates.
"""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..text.features import Column
from .onnx_operators import OnnxBiLSTM, OnnxTakeRows


def positions_of(states: Tensor) -> Tensor:
    """(batch, tokens, ...) -> (tokens)."""
    return torch.arange(states.shape[1], device=states.device)


def length_mask(states: Tensor, lengths: Tensor) -> Tensor:
    """(batch, tokens), true for real tokens."""
    return positions_of(states) < lengths[:, None]


def attention_bias(mask: Tensor) -> Tensor:
    """(batch, tokens) -> (batch, 1, tokens), far below zero for padding."""
    return torch.where(mask[:, None], 0.0, -1e4)


def take_rows(states: Tensor, index: Tensor) -> Tensor:
    """states[b, index[b, s]], as one lookup: (batch, tokens, width) -> (batch, sites, width)."""
    if torch.onnx.is_in_onnx_export():
        return OnnxTakeRows.apply(states, index[:, :, None])
    rows = torch.arange(states.shape[0], device=states.device)[:, None] * states.shape[1]
    return functional.embedding(index + rows, states.flatten(0, 1))


class NgramEmbeddings(nn.Module):
    """Equations 3 to 6. Each table has a last row for <REMOVED>."""

    def __init__(self, widths: Mapping[Column, int], n_rows: Sequence[int]) -> None:
        super().__init__()
        self.columns = list(widths)
        self.n_rows = list(n_rows)
        self.tables = nn.ModuleList(
            nn.Embedding(rows + 1, width, sparse=rows > 1000)
            for rows, width in zip(n_rows, widths.values(), strict=True)
        )
        for weight in self.parameters():
            nn.init.normal_(weight, std=0.1)

    def forward(self, features: Tensor) -> Tensor:
        """(batch, tokens, columns) -> every column's embedding, (batch, tokens, width)."""
        columns = zip(self.tables, features.split(1, dim=2), strict=True)
        return torch.cat([table(ids) for table, ids in columns], dim=3).squeeze(2)

    def remove(self, features: Tensor, dropped: Tensor) -> Tensor:
        """Replace dropped tokens (batch, tokens), and every n-gram that holds one (section 3.2.2).

        A dropped token keeps its type. The network has no position encoding, so without it every
        dropped token would get the same distant vector.
        """
        in_bigram = dropped | functional.pad(dropped[:, :-1], (1, 0))
        in_trigram = in_bigram | functional.pad(dropped[:, 1:], (0, 1))
        masks = torch.stack([dropped, in_bigram, in_trigram], dim=2)
        masks = masks[:, :, [column.order - 1 for column in self.columns]]
        masks[:, :, self.columns.index(Column("type", 1))] = False
        return torch.where(masks, features.new_tensor(self.n_rows), features)

    def remove_some(self, features: Tensor, share: float) -> Tensor:
        """With every token in view, a network learns its text's n-grams by heart."""
        return self.remove(features, torch.rand(features.shape[:2], device=features.device) < share)


class Neighbours(nn.Module):
    """Equation 7: (batch, tokens, width) -> (batch, tokens, 3 * width)."""

    def forward(self, states: Tensor) -> Tensor:
        padded = functional.pad(states, (0, 0, 1, 1))
        return torch.cat([padded[:, :-2], states, padded[:, 2:]], dim=2)


class NeighbourProjection(nn.Linear):
    """A linear map of `Neighbours`, as a convolution, which never lays them side by side."""

    def __init__(self, *, input_width: int, width: int) -> None:
        super().__init__(3 * input_width, width, bias=False)

    def forward(self, states: Tensor) -> Tensor:
        """(batch, tokens, input_width) -> (batch, tokens, width), after a ReLU."""
        kernel = self.weight.view(self.out_features, 3, -1).transpose(1, 2)
        return functional.conv1d(states.transpose(1, 2), kernel, padding=1).relu().transpose(1, 2)


class BiLSTM(nn.Module):
    """(batch, tokens, input_width) -> (batch, tokens, 2 * width).

    Each row is reversed within its length, which trains far faster than packed sequences.
    """

    def __init__(self, *, input_width: int, width: int) -> None:
        super().__init__()
        self.width = width
        self.forwards = nn.LSTM(input_width, width, batch_first=True)
        self.backwards = nn.LSTM(input_width, width, batch_first=True)

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        if torch.onnx.is_in_onnx_export():
            return self._export(states, lengths)
        mirror = (lengths[:, None] - 1 - positions_of(states)) % states.shape[1]
        backwards = take_rows(self.backwards(take_rows(states, mirror))[0], mirror)
        return torch.cat([self.forwards(states)[0], backwards], dim=2)

    def _export(self, states: Tensor, lengths: Tensor) -> Tensor:
        rows = torch.arange(4 * self.width).view(4, -1)[[0, 3, 1, 2]].flatten()  # ONNX's gate order
        weights, recurrence, *biases = (
            torch.stack([getattr(lstm, name)[rows] for lstm in (self.forwards, self.backwards)])
            for name in ("weight_ih_l0", "weight_hh_l0", "bias_ih_l0", "bias_hh_l0")
        )
        inputs = (states.transpose(0, 1), weights, recurrence, torch.cat(biases, 1), lengths.int())
        return OnnxBiLSTM.apply(*inputs, self.width)


class SelfAttention(nn.Module):
    """Figure 2: scaled dot-product attention, joined to its input and projected."""

    def __init__(self, *, input_width: int, projection_width: int, width: int) -> None:
        super().__init__()
        self.query = nn.Linear(input_width, projection_width, bias=False)
        self.key = nn.Linear(input_width, projection_width, bias=False)
        self.value = nn.Linear(input_width, projection_width, bias=False)
        self.output = nn.Linear(input_width + projection_width, width, bias=False)
        self.scale = projection_width**-0.5

    def forward(self, asking: Tensor, states: Tensor, bias: Tensor) -> Tensor:
        """`asking` (batch, sites, input_width) attends to `states` -> (batch, sites, width)."""
        scores = (self.query(asking) * self.scale) @ self.key(states).transpose(1, 2)
        weights = (scores + bias).softmax(dim=2)
        return self.output(torch.cat([asking, weights @ self.value(states)], dim=2))
