"""ONNX operators that do in one node what tracing would spread over many.

On a short text the number of nodes sets the time. Tracing needs only the shape of each result.
"""

from typing import Any

import torch
from torch import Tensor


class OnnxBiLSTM(torch.autograd.Function):
    """(tokens, batch, input_width) -> (batch, tokens, 2 * width). It takes the lengths itself."""

    @staticmethod
    def forward(_: Any, states: Tensor, *arguments: Any) -> Tensor:
        return states.new_zeros(states.shape[1], states.shape[0], 2 * arguments[-1])

    @staticmethod
    def symbolic(graph: Any, *arguments: Any) -> Any:
        *inputs, width = arguments
        states = graph.op("LSTM", *inputs, hidden_size_i=width, direction_s="bidirectional")
        shape = graph.op("Constant", value_t=torch.tensor([0, 0, -1]))
        return graph.op("Reshape", graph.op("Transpose", states, perm_i=[2, 0, 1, 3]), shape)


class OnnxTakeRows(torch.autograd.Function):
    """(batch, tokens, width) and (batch, sites, 1) -> (batch, sites, width)."""

    @staticmethod
    def forward(_: Any, states: Tensor, index: Tensor) -> Tensor:
        return states.new_zeros(*index.shape[:2], states.shape[2])

    @staticmethod
    def symbolic(graph: Any, states: Any, index: Any) -> Any:
        return graph.op("GatherND", states, index, batch_dims_i=1)
