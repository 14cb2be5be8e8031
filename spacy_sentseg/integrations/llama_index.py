"""A LlamaIndex node parser."""

from collections.abc import Sequence
from typing import Any

from llama_index.core.bridge.pydantic import ConfigDict, Field, PrivateAttr
from llama_index.core.node_parser import NodeParser
from llama_index.core.node_parser.node_utils import build_nodes_from_splits
from llama_index.core.schema import BaseNode, MetadataMode
from llama_index.core.utils import get_tqdm_iterable

from ..runtime.chunks import Length, Limit
from ..runtime.segmenter import Segmenter
from ..text.clean import Newlines
from .trimmed import trimmed_chunks


class ThaiNodeParser(NodeParser):
    """Packs whole sentences. The settings are fields, because LlamaIndex caches by those."""

    model_config = ConfigDict(extra="forbid")

    chunk_size: int = 500
    chunk_overlap: int = 0
    length: Length = Field(default=len, exclude=True)
    model: str = "fast"
    threshold: float | None = None
    newlines: Newlines = "auto"
    _segmenter: Segmenter = PrivateAttr()

    def model_post_init(self, context: Any) -> None:
        Limit(self.chunk_size, self.length, self.chunk_overlap)  # checks them now
        self._segmenter = Segmenter(self.model, self.threshold, self.newlines)

    @classmethod
    def class_name(cls) -> str:
        return "ThaiNodeParser"

    def _parse_nodes(
        self, nodes: Sequence[BaseNode], show_progress: bool = False, **kwargs: Any
    ) -> list[BaseNode]:
        parsed: list[BaseNode] = []
        limit = self.chunk_size, self.length, self.chunk_overlap
        for node in get_tqdm_iterable(nodes, show_progress, "Parsing nodes"):
            text = node.get_content(MetadataMode.NONE)
            found = list(trimmed_chunks(self._segmenter, text, *limit))
            built = build_nodes_from_splits([p for _, p in found], node, id_func=self.id_func)
            for child, (start, piece) in zip(built, found, strict=True):
                child.start_char_idx, child.end_char_idx = start, start + len(piece)
            parsed += built
        return parsed

    def _postprocess_parsed_nodes(self, nodes: list[Any], parent_doc_map: Any) -> list[BaseNode]:
        """Keep our offsets: LlamaIndex searches for each chunk, and errs in repetitive text."""
        offsets = [(node.start_char_idx, node.end_char_idx) for node in nodes]
        parsed = super()._postprocess_parsed_nodes(nodes, parent_doc_map)
        for node, own in zip(nodes, offsets, strict=True):
            node.start_char_idx, node.end_char_idx = own
        return parsed
