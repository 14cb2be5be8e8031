"""Change a passage's whitespace. Its labels move with their characters."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from ..text.words import split_words
from .passage import Passage


def insert_gaps(passage: Passage, cuts: Sequence[int], gap: str) -> Passage:
    """Put `gap` at each cut, before any sentence that starts there."""
    parts = (passage.text[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True))
    starts = {at + len(gap) * bisect_right(cuts, at): p for at, p in passage.starts.items()}
    if passage.partial:
        for n, cut in enumerate(cuts, 1):
            starts.setdefault(cut + len(gap) * n, 0.0)
    return replace(passage, text=gap.join(parts), starts=starts, words=())


def word_ends(text: str) -> list[int]:
    return list(accumulate(map(len, split_words(text))))[:-1]


def remove_gaps(passage: Passage, offsets: Iterable[int]) -> Passage:
    """Take out the whitespace at these offsets."""
    gone = sorted(offsets)
    text = "".join(passage.text[a + 1 : b] for a, b in pairwise([-1, *gone, len(passage.text)]))
    starts = {at - bisect_left(gone, at): p for at, p in passage.starts.items()}
    return replace(passage, text=text, starts=starts, words=())


def without_spaces(passage: Passage) -> Passage:
    """As one kind of speech recogniser writes."""
    return remove_gaps(passage, (gap.start() for gap in re.finditer(r"\s", passage.text)))


def with_spaced_words(passage: Passage) -> Passage:
    """A space between all words, as the other kind writes."""
    flat = replace(passage, text=re.sub(r"\s", " ", passage.text))
    ends = [at for at in word_ends(flat.text) if " " not in flat.text[at - 1 : at + 1]]
    return insert_gaps(flat, ends, " ")
