"""Thai sentence segmentation, alone or as the spaCy component `thai_sentseg`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .runtime.engine import Scores
    from .runtime.model_file import ModelFileError
    from .runtime.segmenter import Segmenter, Span, split
    from .runtime.span import ChunkSpan
    from .runtime.stream import Streamer
    from .runtime.stream_judge import Utterance

__all__ = [
    "ChunkSpan",
    "ModelFileError",
    "Scores",
    "Segmenter",
    "Span",
    "Streamer",
    "Utterance",
    "split",
]
_HOMES = {"ModelFileError": "model_file", "Scores": "engine", "Utterance": "stream_judge"}


def __getattr__(name: str) -> Any:
    # spaCy imports this package for every pipeline, so ONNX Runtime waits until it is needed.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .runtime.fork_guard import no_fork

    with no_fork():
        return getattr(import_module(f".runtime.{_HOMES.get(name, 'segmenter')}", __name__), name)
