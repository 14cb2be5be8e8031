"""The 200-word sequences of Saetia et al. 2019, section 4.1."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace

from ..corpora.passage import Passage

SEQUENCE_LENGTH = 200


def excerpt(passage: Passage, first: int, last: int) -> Passage:
    """The words from `first` to before `last`, with the boundaries among them."""
    kept = passage.words[first:last]
    return replace(passage, words=kept).slice(kept[0].start, kept[-1].end, trim=False)


def sequences(passage: Passage, length: int = SEQUENCE_LENGTH) -> Iterator[Passage]:
    """Each begins a sentence, and one that is cut short comes again, whole, in the next.

    A sentence of more than `length` words goes on in the next sequence, so no word is lost.
    """
    if length < 1:
        raise ValueError(f"length must be at least 1, not {length}")
    offsets = [word.start for word in passage.words]
    firsts = [0, *(bisect_left(offsets, start) for start in passage.boundaries)]
    first = 0
    while first < len(offsets):
        last = first + length
        yield excerpt(passage, first, last)
        unfinished = firsts[bisect_right(firsts, last) - 1]
        first = unfinished if first < unfinished and last < len(offsets) else last
