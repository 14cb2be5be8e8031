"""Between torch networks and model files. The graph's weights keep their torch names."""

import io
import warnings
from copy import deepcopy
from dataclasses import asdict, replace

import numpy as np
import onnx
import torch
from onnx import numpy_helper

from ..network.settings import NetworkSettings
from ..network.tagger import Tagger
from ..network.transformer import Transformer, TransformerSettings
from ..runtime.decode import Transitions
from ..runtime.engine import Engine
from ..runtime.model_file import ModelFile
from ..runtime.segmenter import Segmenter
from ..runtime.session import Network
from ..text.characters import Floats, Ints
from ..text.features import Featurizer

_HALF = ":float16"


def describe(network: Tagger | Transformer, featurizer: Featurizer) -> ModelFile:
    """A model file that still lacks its graph."""
    model = ModelFile(
        architecture="transformer",
        settings=asdict(network.settings),
        featurizer=featurizer,
        graph=b"",
    )
    if isinstance(network, Transformer):
        return model
    return replace(model, architecture="tagger", transitions=transitions(network))


def transitions(tagger: Tagger) -> Transitions:
    parts = (tagger.crf.transitions, tagger.crf.start_transitions, tagger.crf.end_transitions)
    return Transitions(*(part.detach().cpu().double().numpy() for part in parts))


def torch_network(network: torch.nn.Module) -> Network:
    """Lets an `Engine` run a network that is still being trained."""

    @torch.no_grad()
    def run(features: Ints, lengths: Ints) -> Floats:
        device = next(network.parameters()).device
        inputs = (torch.from_numpy(x).to(device) for x in (features, lengths))
        return network.eval()(*inputs).cpu().numpy()

    return run


def to_onnx(network: torch.nn.Module, n_columns: int) -> onnx.ModelProto:
    device = next(network.parameters()).device
    features = torch.zeros(2, 5, n_columns, dtype=torch.int64, device=device)
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        # Only the TorchScript exporter lets a layer choose its operator, and it warns of its age.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            network.eval(),
            (features, torch.tensor([5, 3], device=device)),
            buffer,  # type: ignore[arg-type]
            dynamo=False,
            opset_version=20,
            do_constant_folding=False,
            keep_initializers_as_inputs=True,  # or weights that happen to be equal are merged
            input_names=["features", "lengths"],
            output_names=["emissions"],
            dynamic_axes={"features": [0, 1], "lengths": [0], "emissions": [0, 1]},
        )
    model = onnx.load_from_string(buffer.getvalue())
    del model.graph.input[2:]
    del model.graph.value_info[:]
    return model


def store_as_half(model: onnx.ModelProto, suffix: str = "") -> None:
    """Store the weights whose names end so in 16 bits. ONNX Runtime widens them on loading."""
    for tensor in model.graph.initializer:
        if tensor.data_type == onnx.TensorProto.FLOAT and tensor.name.endswith(suffix):
            name = tensor.name
            half = numpy_helper.to_array(tensor).astype(np.float16)
            tensor.CopyFrom(numpy_helper.from_array(half, name + _HALF))
            cast = onnx.helper.make_node("Cast", [name + _HALF], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, cast)


def export_tagger(tagger: Tagger, model: ModelFile) -> ModelFile:
    """`model` with the tagger's present weights."""
    served = deepcopy(tagger)
    served.embeddings.half()  # most of the weights, so they stay in 16 bits in memory too
    graph = to_onnx(served, len(model.featurizer.columns))
    store_as_half(graph)
    return replace(model, graph=graph.SerializeToString(), transitions=transitions(tagger))


def stored_weights(model: ModelFile) -> dict[str, np.ndarray]:
    return {
        tensor.name.removesuffix(_HALF): numpy_helper.to_array(tensor)
        for tensor in onnx.load_from_string(model.graph).graph.initializer
    }


def import_tagger(model: ModelFile) -> Tagger:
    if model.transitions is None:
        raise ValueError(
            'spaCy cannot train a transformer: start from "fast", or use `sentseg adapt`'
        )
    tagger = Tagger(NetworkSettings.from_dict(model.settings), model.featurizer.n_rows)
    weights = stored_weights(model)
    names = ("crf.transitions", "crf.start_transitions", "crf.end_transitions")
    weights.update(zip(names, model.transitions, strict=True))
    tagger.load_state_dict({name: torch.tensor(value) for name, value in weights.items()})
    return tagger


def reference_xlmr() -> Segmenter:
    """A 12-layer XLM-R in float32 with random weights, to time `accurate` against."""
    featurizer = Featurizer("subwords", ModelFile.load("fast").featurizer.words)
    settings = TransformerSettings(
        n_pieces=len(featurizer.words),
        width=768,
        head_width=64,
        n_heads=(12,) * 12,
        hidden_widths=(3072,) * 12,
    )
    network = Transformer(settings)
    graph = to_onnx(network, len(featurizer.columns)).SerializeToString()
    return Segmenter(Engine(replace(describe(network, featurizer), graph=graph)))
