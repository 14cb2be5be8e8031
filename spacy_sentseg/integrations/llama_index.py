"""A LlamaIndex node parser."""

from collections.abc import Sequence
from typing import Any, Self

from llama_index.core.bridge.pydantic import ConfigDict, Field, PrivateAttr
from llama_index.core.node_parser import NodeParser
from llama_index.core.node_parser.node_utils import build_nodes_from_splits
from llama_index.core.schema import BaseNode, MetadataMode
from llama_index.core.utils import get_tqdm_iterable

from ..runtime.chunking.limit import Length, Limit
from ..runtime.fingerprint import fingerprint
from ..runtime.segmenter import Segmenter
from ..text.clean import Newlines
from .functions import ByValue, function_digest
from .trimmed import heading_metadata, located_chunks

_SAMPLES = ("ก", "น้ำท่วมถนน 12 สาย ในปี พ.ศ. ๒๕๖๗\nรถติด", "Prices rose by 3.5%, didn't they? 😊")
"""What `length` makes of these shows a change in code that it only calls."""


class ThaiNodeParser(NodeParser):
    """Packs whole sentences. The settings are fields, because LlamaIndex caches by those."""

    model_config = ConfigDict(extra="forbid")

    chunk_size: int = 500
    chunk_overlap: int = 0
    pack: bool = True
    length: Length = Field(default=len, exclude=True)
    model: str = "fast"
    threshold: float | None = None
    newlines: Newlines | None = None
    abbreviations: list[str] | None = None
    _segmenter: Segmenter = PrivateAttr()
    _settings: tuple[Any, ...] = PrivateAttr(default=())
    _digested: tuple[Length, str] | None = PrivateAttr(default=None)

    def model_post_init(self, context: Any) -> None:
        Limit(self.chunk_size, self.length, self.chunk_overlap)  # checks them now
        self._current_segmenter()

    def _current_segmenter(self) -> Segmenter:
        """The fields may be changed after the parser is made."""
        words = None if self.abbreviations is None else tuple(self.abbreviations)
        if (settings := (self.model, self.threshold, self.newlines, words)) != self._settings:
            self._segmenter = Segmenter(*settings[:3], abbreviations=self.abbreviations)
            self._settings = settings
        return self._segmenter

    def to_dict(self, **kwargs: Any) -> dict[str, Any]:
        """LlamaIndex caches by this, so it also holds what the fields only point to."""
        used = self._current_segmenter()
        key: dict[str, Any] = {
            "model": fingerprint(used.engine.model),
            "settings": [used.threshold, used.newlines, *used.abbreviations],
        }
        if self.length is not len:
            if self._digested is None or self._digested[0] is not self.length:
                self._digested = self.length, function_digest(self.length)
            key["length"] = [self._digested[1], *(float(self.length(text)) for text in _SAMPLES)]
        return super().to_dict(**kwargs) | {"cache_key": key}

    @classmethod
    def from_dict(cls, data: dict[str, Any], **kwargs: Any) -> Self:
        data = data | kwargs
        if "length" in data.pop("cache_key", ()) and "length" not in data:
            raise ValueError("This parser was saved with its own `length`: pass length= again")
        return super().from_dict(data)

    def __getstate__(self) -> dict[str, Any]:
        """LlamaIndex drops each field that `pickle` refuses, so it gets a copy with none."""
        functions = {name: ByValue(getattr(self, name)) for name in ("length", "id_func")}
        copy = self.model_copy(update=functions)
        copy._digested = None
        return NodeParser.__getstate__(copy)

    @classmethod
    def class_name(cls) -> str:
        return "ThaiNodeParser"

    def _parse_nodes(
        self, nodes: Sequence[BaseNode], show_progress: bool = False, **kwargs: Any
    ) -> list[BaseNode]:
        parsed: list[BaseNode] = []
        limit = Limit(self.chunk_size, self.length, self.chunk_overlap, self.pack)
        texts = [node.get_content(MetadataMode.NONE) for node in nodes]
        chunks = located_chunks(self._current_segmenter(), texts, limit)
        shown = get_tqdm_iterable(nodes, show_progress, "Parsing nodes")
        for node, found in zip(shown, chunks, strict=True):
            built = build_nodes_from_splits([p for _, p in found], node, id_func=self.id_func)
            for child, (span, _) in zip(built, found, strict=True):
                child.start_char_idx, child.end_char_idx = span.start, span.end
                if self.include_metadata and "headings" not in node.metadata:
                    child.metadata.update(heading_metadata(span))
            parsed += built
        return parsed

    def _postprocess_parsed_nodes(self, nodes: list[Any], parent_doc_map: Any) -> list[BaseNode]:
        """Keep our offsets: LlamaIndex searches for each chunk, and errs in repetitive text."""
        offsets = [(node.start_char_idx, node.end_char_idx) for node in nodes]
        parsed = super()._postprocess_parsed_nodes(nodes, parent_doc_map)
        for node, own in zip(nodes, offsets, strict=True):
            node.start_char_idx, node.end_char_idx = own
        return parsed
