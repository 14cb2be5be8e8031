"""A LangChain text splitter."""

from collections.abc import Collection, Iterator
from copy import deepcopy
from typing import Any

from langchain_core.documents import Document
from langchain_text_splitters import TextSplitter

from ..runtime.chunking.limit import Limit
from ..runtime.segmenter import Segmenter
from ..runtime.span import ChunkSpan
from .choice import chosen
from .trimmed import heading_metadata, located_chunks


class ThaiTextSplitter(TextSplitter):
    """Packs whole sentences. Takes `TextSplitter`'s settings, with other defaults for three."""

    def __init__(
        self,
        chunk_size: int = 500,
        chunk_overlap: int = 0,
        *,
        segmenter: Segmenter | None = None,
        abbreviations: Collection[str] | None = None,
        pack: bool = True,
        add_start_index: bool = True,
        **kwargs: Any,
    ) -> None:
        super().__init__(chunk_size, chunk_overlap, add_start_index=add_start_index, **kwargs)
        Limit(chunk_size, self._length_function, chunk_overlap, pack)  # checks them now
        self._pack = pack
        self._segmenter = chosen(segmenter, abbreviations)

    def split_text(self, text: str) -> list[str]:
        return [piece for _, piece in next(self._located([text]))]

    def create_documents(
        self, texts: list[str], metadatas: list[dict[Any, Any]] | None = None
    ) -> list[Document]:
        """LangChain's own searches for each chunk, which misplaces one in repetitive text."""
        documents = []
        found = self._located(texts)
        for chunks, metadata in zip(found, metadatas or [{}] * len(texts), strict=True):
            for span, piece in chunks:
                offset = {"start_index": span.start} if self._add_start_index else {}
                own = heading_metadata(span) | deepcopy(metadata) | offset
                documents.append(Document(piece, metadata=own))
        return documents

    def _located(self, texts: list[str]) -> Iterator[list[tuple[ChunkSpan, str]]]:
        limit = Limit(self._chunk_size, self._length_function, self._chunk_overlap, self._pack)
        return located_chunks(self._segmenter, texts, limit, trim=self._strip_whitespace)
