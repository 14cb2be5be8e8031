"""Change a passage's spacing as editors, PDFs, speech recognisers and streams do."""

import re
from dataclasses import replace
from random import Random

from ..corpora.passage import Passage
from ..corpora.spacing import insert_gaps, with_spaced_words, without_spaces, word_ends
from ..text.characters import UNFINISHED

_MIN_TRANSCRIPT = 120
"""A shorter text with no spaces is mostly one ordinary sentence."""
_GAP = re.compile(r"\s+")


def is_thai(text: str) -> bool:
    return all("ก" <= character <= "๎" for character in text)


def wrap(passage: Passage, rng: Random) -> Passage:
    """Break lines between words, as an editor or a PDF does."""
    cuts, width = [0], rng.randint(30, 100)
    for end in word_ends(passage.text):
        if end - cuts[-1] >= width:
            cuts.append(end)
    return insert_gaps(passage, cuts[1:], "\n")


def interrupt(passage: Passage, rng: Random) -> Passage:
    """A stray space or an "etc." between Thai words, so that only what follows can decide."""
    text = passage.text
    edges = [at for at in word_ends(text) if is_thai(text[at - 1 : at + 1])]
    cuts = sorted(rng.sample(edges, min(len(edges), 2)))
    return insert_gaps(passage, cuts, rng.choice((" ", " ", " ฯลฯ ")))


def break_words(passage: Passage, rng: Random) -> Passage:
    """Stray spaces inside words and numbers, as in text that was pulled from a PDF."""
    text = passage.text
    inside = [at for at in range(1, len(text)) if text[at].isalnum() and text[at - 1] > "/"]
    count = min(len(inside), 1 + len(text) // rng.randint(25, 150))
    return insert_gaps(passage, sorted(rng.sample(inside, count)), " ")


def unspace(passage: Passage, _: Random) -> Passage:
    return passage if len(passage.text) < _MIN_TRANSCRIPT else without_spaces(passage)


def space_words(passage: Passage, _: Random) -> Passage:
    return with_spaced_words(passage)


def cut_off(passage: Passage, rng: Random) -> Passage:
    """Stop a little after a gap or a boundary, where a stream has to judge it."""
    places = [*(gap.end() for gap in _GAP.finditer(passage.text)), *passage.boundaries]
    if not places:
        return passage
    part = passage.slice(0, max(rng.choices(places, k=2)) + 1 + int(rng.expovariate(1 / 14)))
    return replace(part, text=part.text + UNFINISHED)
