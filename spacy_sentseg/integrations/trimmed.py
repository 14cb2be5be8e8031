"""Chunks as retrieval frameworks want them: trimmed, and with flat metadata."""

from collections.abc import Iterator

from ..runtime.chunking.limit import Length
from ..runtime.segmenter import Segmenter
from ..runtime.span import ChunkSpan


def trimmed_chunks(
    segmenter: Segmenter, text: str, max_length: int, length: Length, overlap: int, pack: bool
) -> Iterator[tuple[ChunkSpan, str]]:
    """Each chunk that is not blank, with no whitespace at its ends. It is measured trimmed."""
    limit = max_length, lambda piece: length(piece.strip()), overlap, pack
    for span, piece in segmenter.read_chunks([text], *limit):
        if trimmed := piece.strip():
            start = span.end - len(piece.lstrip())
            yield span._replace(start=start, end=start + len(trimmed)), trimmed


def heading_metadata(span: ChunkSpan) -> dict[str, str]:
    """One string, because many vector stores refuse a list."""
    return {"headings": span.heading_path} if span.headings else {}
