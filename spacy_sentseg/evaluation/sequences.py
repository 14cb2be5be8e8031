"""The 200-word sequences of Saetia et al. 2019, section 4.1."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from ..corpora.passage import Passage, Word

SEQUENCE_LENGTH = 200


def excerpt(passage: Passage, first: int, last: int) -> Passage:
    """The words from `first` to before `last`, with the boundaries among them."""
    kept = passage.words[first:last]
    base, end = kept[0].start, kept[-1].end
    starts = {w.start - base: passage.starts[w.start] for w in kept if w.start in passage.starts}
    starts.pop(0, None)
    words = tuple(Word(start - base, stop - base, pos, label) for start, stop, pos, label in kept)
    return Passage(passage.text[base:end], starts, words=words, source=passage.source)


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
