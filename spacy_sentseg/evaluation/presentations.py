"""Other ways to present a test set."""

import random
import unicodedata
from collections.abc import Sequence

from ..corpora.passage import Passage
from ..corpora.spacing import remove_gaps

SAT_SKIP_EVERY = 10
"""SaT's evaluation leaves every tenth gold boundary out of the count."""


def sat_text(passage: Passage) -> Passage:
    """The text as SaT's evaluation prepares it: NFKC, and no hyphens opening a sentence."""
    sentences = (unicodedata.normalize("NFKC", s).lstrip("-") for s in passage.sentences)
    return Passage.from_sentences(sentences, source=passage.source)


def remove_spaces(passages: Sequence[Passage], share: float, *, seed: int = 0) -> list[Passage]:
    """Remove the whitespace at a share of the boundaries, drawn at random from the whole set."""
    if not 0 <= share <= 1:
        raise ValueError(f"the share of spaces to remove must be from 0 to 1, not {share}")
    places = [(n, at) for n, passage in enumerate(passages) for at in passage.boundaries]
    gone: list[list[int]] = [[] for _ in passages]
    for n, at in random.Random(seed).sample(places, round(share * len(places))):
        while passages[n].text[at - 1].isspace():
            at -= 1
            gone[n].append(at)
    return list(map(remove_gaps, passages, gone))
