"""Chunks as retrieval frameworks want them: with no whitespace at their ends."""

from collections.abc import Iterator

from ..runtime.chunks import Length
from ..runtime.segmenter import Segmenter


def trimmed_chunks(
    segmenter: Segmenter, text: str, max_length: int, length: Length, overlap: int
) -> Iterator[tuple[int, str]]:
    """Each chunk that is not blank, with its offset. It is measured trimmed, as it is returned."""
    found = segmenter.read_chunks([text], max_length, lambda piece: length(piece.strip()), overlap)
    for span, piece in found:
        if opened := piece.lstrip():
            yield span.end - len(opened), opened.rstrip()
