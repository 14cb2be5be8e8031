"""What a chunk repeats of the one before."""

from dataclasses import replace

import numpy as np

from .limit import Limit, most
from .piece import Piece, text_of

_LEAST_SHARE = 4
"""A repeated clause fills at least one part in this many of the room that it has."""


def repeated(before: list[Piece], after: list[Piece], limit: Limit) -> list[Piece]:
    """The last sentences of `before`, or else its last clause, that leave room for `after`."""
    following = text_of(after)

    def has_room(text: str) -> bool:
        return (
            limit.measure(text) <= limit.overlap
            and limit.measure(text + following) <= limit.max_length
        )

    starts = [index for index, piece in enumerate(before) if index and piece.starts_sentence]
    count = most(lambda n: n <= len(starts) and has_room(text_of(before[starts[-n] :])), 0)
    if count:
        return before[starts[-count] :]

    pieces = before[starts[-1] :] if starts else before
    text, chances = text_of(pieces), np.concatenate([piece.chances for piece in pieces])
    sentence = replace(pieces[0], text=text, chances=chances)
    first = len(text) - most(lambda n: n < len(text) and has_room(text[-n:]), 0)
    end = len(text.rstrip())
    last = end - max(1, (end - first) // _LEAST_SHARE)
    # Code or a row is entered only where the chunk ends inside it anyway.
    cut = sentence.find_clause(first, last, in_markup=not after[0].starts_sentence)
    return [sentence.parted(cut)[1]] if cut and has_room(text[cut:]) else []
