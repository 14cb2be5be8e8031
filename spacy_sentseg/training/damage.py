"""Change a passage's spacing as editors, PDFs, speech recognisers and streams do."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from random import Random

from ..corpora.passage import Passage
from ..text.subwords import UNKNOWN_CHARACTER
from ..text.words import split_words

UNFINISHED = UNKNOWN_CHARACTER
"""Ends a text of which more is to come."""

_MIN_TRANSCRIPT = 120
"""A shorter text with no spaces is mostly one ordinary sentence."""
_GAP = re.compile(r"\s+")


def is_thai(text: str) -> bool:
    return all("ก" <= character <= "๎" for character in text)


def _insert(passage: Passage, cuts: Sequence[int], gap: str) -> Passage:
    """Put `gap` at each cut, before any sentence that starts there."""
    parts = (passage.text[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True))
    starts = {at + len(gap) * bisect_right(cuts, at): p for at, p in passage.starts.items()}
    if passage.partial:
        for n, cut in enumerate(cuts, 1):
            starts.setdefault(cut + len(gap) * n, 0.0)
    return replace(passage, text=gap.join(parts), starts=starts)


def _word_ends(text: str) -> list[int]:
    return list(accumulate(map(len, split_words(text))))[:-1]


def wrap(passage: Passage, rng: Random) -> Passage:
    """Break lines between words, as an editor or a PDF does."""
    cuts, width = [0], rng.randint(30, 100)
    for end in _word_ends(passage.text):
        if end - cuts[-1] >= width:
            cuts.append(end)
    return _insert(passage, cuts[1:], "\n")


def interrupt(passage: Passage, rng: Random) -> Passage:
    """A stray space or an "etc." between Thai words, so that only what follows can decide."""
    text = passage.text
    edges = [at for at in _word_ends(text) if is_thai(text[at - 1 : at + 1])]
    cuts = sorted(rng.sample(edges, min(len(edges), 2)))
    return _insert(passage, cuts, rng.choice((" ", " ", " ฯลฯ ")))


def break_words(passage: Passage, rng: Random) -> Passage:
    """Stray spaces inside words and numbers, as in text that was pulled from a PDF."""
    text = passage.text
    inside = [at for at in range(1, len(text)) if text[at].isalnum() and text[at - 1] > "/"]
    count = min(len(inside), 1 + len(text) // rng.randint(25, 150))
    return _insert(passage, sorted(rng.sample(inside, count)), " ")


def unspace(passage: Passage, rng: Random) -> Passage:
    """No spaces at all, as from one kind of speech recogniser."""
    if len(passage.text) < _MIN_TRANSCRIPT:
        return passage
    kept = list(accumulate((not character.isspace() for character in passage.text), initial=0))
    starts = {kept[at]: p for at, p in passage.starts.items()}
    return replace(passage, text=_GAP.sub("", passage.text), starts=starts)


def space_words(passage: Passage, rng: Random) -> Passage:
    """A space between all words, as from the other kind."""
    flat = replace(passage, text=re.sub(r"\s", " ", passage.text))
    ends = [at for at in _word_ends(flat.text) if " " not in flat.text[at - 1 : at + 1]]
    return _insert(flat, ends, " ")


def cut_off(passage: Passage, rng: Random) -> Passage:
    """Stop a little after a gap or a boundary, where a stream has to judge it."""
    places = [*(gap.end() for gap in _GAP.finditer(passage.text)), *passage.boundaries]
    if not places:
        return passage
    part = passage.slice(0, max(rng.choices(places, k=2)) + 1 + int(rng.expovariate(1 / 14)))
    return replace(part, text=part.text + UNFINISHED)
