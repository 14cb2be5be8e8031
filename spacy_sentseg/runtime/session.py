"""Run a model's graph with ONNX Runtime."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

import numpy as np
import onnxruntime

from ..text.characters import Floats, Ints
from .fork_guard import no_fork
from .model_error import ModelFileError, one_line

Network = Callable[[Ints, Ints], Floats]
"""Features (windows, tokens, columns) and lengths -> emissions (windows, tokens, tags)."""

_TRIAL_BYTES, _TRIAL_BYTES_PER_BYTE = 2**27, 32
_TRIAL_SECONDS, _TRIAL_SECONDS_PER_BYTE = 2.0, 2e-7
_allocator_lock = threading.Lock()


def onnx_network(graph: bytes) -> Network:
    """A session that has no threads of its own, so that it survives a fork."""
    return partial(_run, _session(graph, onnxruntime.SessionOptions()), None)


def try_graph(graph: bytes, n_rows: Sequence[int], n_tags: int, window: int) -> None:
    """Run it on the extremes of its input, with time and memory in proportion to its size."""
    options = onnxruntime.SessionOptions()
    # Folding constants would run parts of the graph while it loads, where nothing can stop them.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.add_session_config_entry("session.disable_prepacking", "1")
    options.add_session_config_entry("session.use_env_allocators", "1")
    with no_fork(), _shared_memory(_TRIAL_BYTES + _TRIAL_BYTES_PER_BYTE * len(graph)):
        session = _session(graph, options)
    extremes = np.array([[rows - 1 for rows in n_rows], [0] * len(n_rows)], dtype=np.int64)
    with _time_limit(_TRIAL_SECONDS + _TRIAL_SECONDS_PER_BYTE * len(graph)) as run_options:
        for lengths in ([1], [min(3, window), 1], [window]):
            features = np.resize(extremes, (len(lengths), lengths[0], len(n_rows)))
            emissions = _run(session, run_options, features, np.array(lengths, dtype=np.int64))
            if emissions.shape[2:] != (n_tags,) or emissions.dtype != np.float32:
                raise ModelFileError(f"the model's network does not give {n_tags} floats a token")


def _session(graph: bytes, options: onnxruntime.SessionOptions) -> onnxruntime.InferenceSession:
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for every input shape
    options.log_severity_level = 4
    options.add_session_config_entry("session.load_model_format", "ONNX")  # which was checked
    try:
        with no_fork():
            return onnxruntime.InferenceSession(
                graph, options, providers=["CPUExecutionProvider"], enable_fallback=False
            )
    except Exception as error:  # ONNX Runtime's errors have no common base
        cause = one_line(error)
        raise ModelFileError(f"ONNX Runtime cannot load the model's network: {cause}") from error


def _run(
    session: onnxruntime.InferenceSession,
    options: onnxruntime.RunOptions | None,
    features: Ints,
    lengths: Ints,
) -> Floats:
    try:
        with no_fork():
            found = session.run(["emissions"], {"features": features, "lengths": lengths}, options)
    except Exception as error:
        cause = "it takes too long" if options and options.terminate else one_line(error)
        raise ModelFileError(f"the model's network fails when it runs: {cause}") from error
    emissions = found[0]
    if not isinstance(emissions, np.ndarray) or emissions.shape[:-1] != features.shape[:-1]:
        raise ModelFileError("the model's network does not give one row for each token")
    if not np.isfinite(emissions).all():
        raise ModelFileError("the model's network gives scores that are not finite")
    return emissions


@contextmanager
def _shared_memory(limit: int) -> Iterator[None]:
    """A session made in the block keeps this arena, the only kind that takes a limit."""
    memory = onnxruntime.OrtMemoryInfo(
        "Cpu", onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, onnxruntime.OrtMemType.DEFAULT
    )
    with _allocator_lock:
        onnxruntime.create_and_register_allocator(memory, onnxruntime.OrtArenaCfg(limit, 1, -1, -1))
        try:
            yield
        finally:
            unlimited = onnxruntime.OrtArenaCfg(0, -1, -1, -1)
            onnxruntime.create_and_register_allocator(memory, unlimited)


@contextmanager
def _time_limit(seconds: float) -> Iterator[onnxruntime.RunOptions]:
    """It counts the processor's time too, so that a busy machine refuses no sound model."""
    options, done = onnxruntime.RunOptions(), threading.Event()
    options.log_severity_level = 4
    deadline = time.process_time() + seconds

    def watch() -> None:
        wait = seconds
        while wait > 0 and not done.wait(max(wait, 0.05)):
            wait = deadline - time.process_time()
        options.terminate = True

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield options
    finally:
        done.set()
        watcher.join()
