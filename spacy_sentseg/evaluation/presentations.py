"""Other ways to present a test set."""

import random
import unicodedata
from collections.abc import Sequence
from itertools import accumulate

from ..corpora.passage import Passage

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
    documents = [passage.sentences for passage in passages]
    places = [(sentences, i) for sentences in documents for i in range(len(sentences) - 1)]
    for sentences, i in random.Random(seed).sample(places, round(share * len(places))):
        sentences[i] = sentences[i].rstrip()
    return [
        Passage(
            "".join(sentences),
            dict.fromkeys(accumulate(map(len, sentences[:-1])), 1.0),
            source=passage.source,
        )
        for passage, sentences in zip(passages, documents, strict=True)
    ]
