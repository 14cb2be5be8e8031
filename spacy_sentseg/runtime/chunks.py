"""Cut a text into chunks that fit a limit and follow its sections, blocks and sentences."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from .blocks import BLOCK_LENGTH
from .chunking.divider import PieceCutter
from .chunking.limit import Limit
from .chunking.outline import Outline, markup_ranges
from .chunking.packing import pack
from .chunking.piece import Piece
from .span import ChunkSpan
from .text_scorer import Part


def chunk(parts: Iterable[Part], threshold: float, limit: Limit) -> Iterator[tuple[ChunkSpan, str]]:
    """The chunks of one text, from its parts with every score."""
    pieces = _pieces(parts, threshold, limit)
    for group in [pieces] if limit.pack else _by_sentence(pieces):
        yield from pack(group, limit)


def _pieces(parts: Iterable[Part], threshold: float, limit: Limit) -> Iterator[Piece]:
    cutter, outline = PieceCutter(threshold, limit, hold=BLOCK_LENGTH), Outline()
    for part in parts:
        outline.read(part)
        yield from outline.mark(cutter.cut(part.text, part.scores, markup_ranges(part)))
    yield from outline.mark(cutter.rest())


def _by_sentence(pieces: Iterator[Piece]) -> Iterator[Iterator[Piece]]:
    count = 0

    def number(piece: Piece) -> int:
        nonlocal count
        count += piece.starts_sentence
        return count

    return (group for _, group in groupby(pieces, number))
