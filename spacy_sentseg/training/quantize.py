"""Export a transformer with integer matrix products.

XLM-R has a few channels that are far larger than the rest, and quantizing activations beside them
ruins it. So each channel is first scaled down, and its weights up, as in SmoothQuant.
In the feed-forward blocks a few tokens stand out too, so there each token gets its own scale.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

from ..network.transformer import Transformer, TransformerSettings
from ..runtime.model_file import ModelFile
from ..text.features import UNIGRAMS
from .batches import DEVICE, Batch
from .export import store_as_half, stored_weights, to_onnx

_MAX_WEIGHT = 63
"""Eight-bit weights would overflow the 16-bit sums that AVX2 makes of pairs of products."""
_SMOOTHING = 0.55
_LAST_AXIS = "last_axis"


@torch.no_grad()
def _input_ranges(network: nn.Module, sample: Sequence[Batch]) -> dict[str, Tensor]:
    """For each linear map inside the layers, the largest size of each input channel."""
    ranges: dict[str, Tensor] = {}

    def record(name: str, _: nn.Module, inputs: tuple[Tensor]) -> None:
        size = inputs[0].abs().amax(dim=(0, 1))
        ranges[name] = torch.maximum(ranges.get(name, size), size)

    hooks = [
        module.register_forward_pre_hook(partial(record, f"{name}.weight"))
        for name, module in network.named_modules()
        if isinstance(module, nn.Linear) and "layers." in name
    ]
    for batch in sample:
        network.eval()(batch.features.to(DEVICE), batch.lengths.to(DEVICE))
    for hook in hooks:
        hook.remove()
    return ranges


def _integers(weights: np.ndarray, largest: int) -> tuple[np.ndarray, np.ndarray]:
    """Each row as integers, and its scale."""
    scales = np.abs(weights).max(axis=1, keepdims=True).clip(min=1e-8) / largest
    return (weights / scales).round().astype(np.int8), scales.astype(np.float32)


def _integer_map(name: str, source: str, *, bias: str, output: str) -> list[onnx.NodeProto]:
    node = helper.make_node
    product = partial(node, "DynamicQuantizeMatMul", domain="com.microsoft")
    matrix = [f"{name}:int8", f"{name}:scale"]
    smooth, size, peak, unit, small, full = (f"{name}:{step}" for step in range(6))
    nodes = [node("Mul", [source, f"{name}:smoothing"], [smooth])]
    if not name.endswith(".output.weight"):
        return [*nodes, product([smooth, *matrix, "", bias], [output])]
    return [
        *nodes,
        node("Abs", [smooth], [size]),
        node("ReduceMax", [size, _LAST_AXIS], [peak]),
        node("Div", [smooth, peak], [unit]),
        product([unit, *matrix], [small]),
        node("Mul", [small, peak], [full]),
        node("Add", [full, bias], [output]),
    ]


def quantize(network: nn.Module, sample: Sequence[Batch]) -> bytes:
    """The ONNX graph of a transformer, or of a module that holds one."""
    ranges = _input_ranges(network, sample)
    model = to_onnx(network, len(UNIGRAMS))
    weights = {tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer}
    nodes = []
    for name in [name for name in weights if name.endswith("pieces.weight")]:
        weights[f"{name}:int8"], weights[f"{name}:scale"] = _integers(weights.pop(name), 127)
        nodes += [
            helper.make_node(
                "Cast", [f"{name}:int8"], [f"{name}:float"], to=onnx.TensorProto.FLOAT
            ),
            helper.make_node("Mul", [f"{name}:float", f"{name}:scale"], [name]),
        ]

    # A linear map is exported as Transpose(weight), MatMul and Add(bias).
    transposed: dict[str, str] = {}
    products: dict[str, tuple[str, str]] = {}
    for node in model.graph.node:
        if node.op_type == "Transpose" and node.input[0] in ranges:
            transposed[node.output[0]] = node.input[0]
        elif node.op_type == "MatMul" and node.input[1] in transposed:
            products[node.output[0]] = transposed[node.input[1]], node.input[0]
        elif node.op_type == "Add" and node.input[1] in products:
            name, source = products[node.input[1]]
            matrix, sizes = weights.pop(name), ranges[name].cpu().numpy().clip(min=1e-3)
            smoothing = sizes**_SMOOTHING / np.abs(matrix).max(axis=0) ** (1 - _SMOOTHING)
            integers, scales = _integers(matrix * smoothing, _MAX_WEIGHT)
            weights[f"{name}:int8"], weights[f"{name}:scale"] = integers.T, scales[:, 0]
            weights[f"{name}:smoothing"] = 1 / smoothing
            nodes += _integer_map(name, source, bias=node.input[0], output=node.output[0])
        else:
            nodes.append(node)

    weights[_LAST_AXIS] = np.array([-1])
    tensors = [numpy_helper.from_array(value, name) for name, value in weights.items()]
    graph = helper.make_graph(nodes, "transformer", model.graph.input, model.graph.output, tensors)
    opsets = [*model.opset_import, helper.make_opsetid("com.microsoft", 1)]
    model = helper.make_model(graph, opset_imports=opsets, ir_version=model.ir_version)
    store_as_half(model, "positions.weight")
    return model.SerializeToString()


def import_transformer(model: ModelFile) -> Transformer:
    """The network in floats again, as far as its integers tell them."""
    if model.architecture != "transformer":
        raise ValueError(f"This takes a transformer, such as accurate, not a {model.architecture}")
    stored, network = stored_weights(model), Transformer(TransformerSettings(**model.settings))

    def restore(name: str) -> np.ndarray:
        if name in stored:
            return stored[name]
        scaled = stored[f"{name}:int8"] * stored[f"{name}:scale"]
        return scaled.T * stored[f"{name}:smoothing"] if name.startswith("layers.") else scaled

    network.load_state_dict({name: torch.tensor(restore(name)) for name in network.state_dict()})
    return network
