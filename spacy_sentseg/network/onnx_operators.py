"""ONNX operators that do in one node what tracing would spread over many.

On a short text the number of nodes sets the time. Tracing needs only the shape of each result.
"""

from typing import Any, NamedTuple

import torch
from torch import Tensor

MAX_WEIGHT = 63
"""Eight-bit weights would overflow the 16-bit sums that AVX2 makes of pairs of products."""


class Bytes(NamedTuple):
    """A way to hold numbers in eight bits: a byte stands for `(byte - zero) * step`."""

    step: float
    zero: int

    def clamp(self, values: Tensor) -> Tensor:
        return values.clamp(-self.zero * self.step, (255 - self.zero) * self.step)


def _constant(graph: Any, value: Any, dtype: torch.dtype) -> Any:
    return graph.op("Constant", value_t=torch.tensor(value, dtype=dtype))


def _typed(value: Any, dtype: torch.dtype) -> Any:
    """The exporter cannot tell the type of what ONNX Runtime's own operators give."""
    return value.setType(torch.TensorType.get().with_dtype(dtype).with_sizes([None] * 3))


def _bytes(graph: Any, step: float, zero: int) -> tuple[Any, Any]:
    return _constant(graph, step, torch.float32), _constant(graph, zero, torch.uint8)


class OnnxBiLSTM(torch.autograd.Function):
    """(tokens, batch, input_width) -> (batch, tokens, 2 * width). It takes the lengths itself."""

    @staticmethod
    def forward(_: Any, states: Tensor, *arguments: Any) -> Tensor:
        return states.new_zeros(states.shape[1], states.shape[0], 2 * arguments[-1])

    @staticmethod
    def symbolic(graph: Any, *arguments: Any) -> Any:
        *inputs, width = arguments
        states = graph.op("LSTM", *inputs, hidden_size_i=width, direction_s="bidirectional")
        shape = _constant(graph, [0, 0, -1], torch.int64)
        return graph.op("Reshape", graph.op("Transpose", states, perm_i=[2, 0, 1, 3]), shape)


class OnnxTakeRows(torch.autograd.Function):
    """(batch, tokens, width) and (batch, sites, 1) -> (batch, sites, width)."""

    @staticmethod
    def forward(_: Any, states: Tensor, index: Tensor) -> Tensor:
        return states.new_zeros(*index.shape[:2], states.shape[2])

    @staticmethod
    def symbolic(graph: Any, states: Any, index: Any) -> Any:
        return graph.op("GatherND", states, index, batch_dims_i=1)


class OnnxConvolution(torch.autograd.Function):
    """Bytes (batch, tokens, input_width) -> bytes (batch, tokens, width), over three tokens."""

    @staticmethod
    def forward(_: Any, states: Tensor, weight: Tensor, *__: Any) -> Tensor:
        return states.new_zeros(*states.shape[:2], len(weight))

    @staticmethod
    def symbolic(graph: Any, *arguments: Any) -> Any:
        states, weight, steps, bias, distance, *scales = arguments
        result = graph.op(
            "com.microsoft::QLinearConv",
            *(states, *_bytes(graph, *scales[:2])),
            *(weight, steps, _constant(graph, 0, torch.int8)),
            *(*_bytes(graph, *scales[2:]), bias),
            channels_last_i=1,
            dilations_i=[distance],
            pads_i=[distance, distance],
        )
        return _typed(result, torch.uint8)


class OnnxAdd(torch.autograd.Function):
    """The sum of two tensors of bytes, held as the first is."""

    @staticmethod
    def forward(_: Any, first: Tensor, *__: Any) -> Tensor:
        return first.clone()

    @staticmethod
    def symbolic(graph: Any, first: Any, second: Any, *scales: Any) -> Any:
        own, other = _bytes(graph, *scales[:2]), _bytes(graph, *scales[2:])
        result = graph.op("com.microsoft::QLinearAdd", first, *own, second, *other, *own)
        return _typed(result, torch.uint8)


class OnnxFloats(torch.autograd.Function):
    """The numbers that bytes stand for."""

    @staticmethod
    def forward(_: Any, states: Tensor, *__: Any) -> Tensor:
        return states.clone()

    @staticmethod
    def symbolic(graph: Any, states: Any, step: float, zero: int) -> Any:
        floats = graph.op("DequantizeLinear", states, *_bytes(graph, step, zero))
        return _typed(floats, torch.float32)
