"""Chunks as retrieval frameworks want them: trimmed, and with flat metadata."""

from collections.abc import Iterable, Iterator, Sequence

from ..runtime.chunking.limit import Limit
from ..runtime.segmenter import Segmenter
from ..runtime.span import ChunkSpan


def located_chunks(
    segmenter: Segmenter, texts: Sequence[str], limit: Limit, *, trim: bool = True
) -> Iterator[list[tuple[ChunkSpan, str]]]:
    """Each text's chunks. With `trim` they are measured trimmed too, and none is blank."""
    length = (lambda piece: limit.length(piece.strip())) if trim else limit.length
    found = segmenter.chunk_spans_many(texts, limit.max_length, length, limit.overlap, limit.pack)
    for text, spans in zip(texts, found, strict=True):
        chunks = ((span, text[span.start : span.end]) for span in spans)
        yield list(_trimmed(chunks) if trim else chunks)


def _trimmed(chunks: Iterable[tuple[ChunkSpan, str]]) -> Iterator[tuple[ChunkSpan, str]]:
    for span, piece in chunks:
        if trimmed := piece.strip():
            start = span.end - len(piece.lstrip())
            yield span._replace(start=start, end=start + len(trimmed)), trimmed


def heading_metadata(span: ChunkSpan) -> dict[str, str]:
    """One string, because many vector stores refuse a list."""
    return {"headings": span.heading_path} if span.headings else {}
