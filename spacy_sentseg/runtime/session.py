"""Run a model's graph with ONNX Runtime."""

from collections.abc import Callable

import onnxruntime

from ..text.characters import Floats, Ints
from .model_file import ModelFileError

Network = Callable[[Ints, Ints], Floats]
"""Features (windows, tokens, columns) and lengths -> emissions (windows, tokens, tags)."""


def onnx_network(graph: bytes) -> Network:
    """A session that has no threads of its own, so that it survives a fork."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for every input shape
    options.log_severity_level = 4
    try:
        session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors have no common base
        raise ModelFileError(f"ONNX Runtime cannot load the model's network: {error}") from error
    return lambda features, lengths: session.run(
        ["emissions"], {"features": features, "lengths": lengths}
    )[0]
