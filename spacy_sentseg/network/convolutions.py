"""Dilated convolutions over tokens, which are served in eight-bit integers.

They do about ten times the products of an LSTM in the same time. Every value has fixed bounds,
so exporting needs no sample of text, and a row's result never depends on its batch mates.
"""

import torch
from torch import Tensor, nn

from .layers import Neighbours
from .onnx_operators import MAX_WEIGHT, Bytes, OnnxAdd, OnnxConvolution, OnnxFloats

EMBEDDINGS = Bytes(step=1 / 32, zero=128)
_STATES = Bytes(step=1 / 40, zero=0)
_CHANGES = Bytes(step=2 * _STATES.step, zero=128)
_DISTANCES = (1, 2, 4)


class _Convolution(nn.Module):
    """A linear map of each token and of the two at `distance` from it, kept within `gives`."""

    def __init__(self, input_width: int, width: int, distance: int, takes: Bytes, gives: Bytes):
        super().__init__()
        self.neighbours = Neighbours(distance)
        self.linear = nn.Linear(3 * input_width, width)
        self._takes, self._gives = takes, gives

    def forward(self, states: Tensor) -> Tensor:
        if not torch.onnx.is_in_onnx_export():
            return self._gives.clamp(self.linear(self.neighbours(states)))
        # ONNX Runtime works these out once, as it loads.
        weight = self.linear.weight.view(self.linear.out_features, 3, -1).transpose(1, 2)
        steps = weight.abs().amax(dim=(1, 2)).clamp(min=1e-4) / MAX_WEIGHT
        integers = (weight / steps[:, None, None]).round().to(torch.int8)
        bias = (self.linear.bias / (steps * self._takes.step)).round().int()
        settings = self.neighbours.distance, *self._takes, *self._gives
        return OnnxConvolution.apply(states, integers, steps, bias, *settings)


class Convolutions(nn.Module):
    """(batch, tokens, input_width) -> (batch, tokens, width). The first layer is Equation 7."""

    def __init__(self, *, input_width: int, width: int, n_layers: int) -> None:
        super().__init__()
        distances = [_DISTANCES[n % len(_DISTANCES)] for n in range(n_layers - 1)]
        self.first = _Convolution(input_width, width, 1, EMBEDDINGS, _STATES)
        self.layers = nn.ModuleList(
            _Convolution(width, width, distance, _STATES, _CHANGES) for distance in distances
        )
        self.reach = 1 + sum(distances)
        """How many tokens on each side a state depends on."""

    def forward(self, embedded: Tensor) -> Tensor:
        """An exported graph gives it the embeddings as bytes."""
        if torch.onnx.is_in_onnx_export():
            states = self.first(embedded)
            for layer in self.layers:
                states = OnnxAdd.apply(states, layer(states), *_STATES, *_CHANGES)
            return OnnxFloats.apply(states, *_STATES)
        states = self.first(EMBEDDINGS.clamp(embedded))
        for layer in self.layers:
            states = _STATES.clamp(states + layer(states))
        return states
