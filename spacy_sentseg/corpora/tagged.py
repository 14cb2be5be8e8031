"""Build passages from corpora that list their words."""

from collections.abc import Sequence
from typing import NamedTuple

from .passage import Passage, Word


class TaggedWord(NamedTuple):
    text: str
    pos: str


def sentence_of(tagged: Sequence[TaggedWord]) -> Passage:
    """Words laid end to end, spaces being words too. Spaces at the two ends are dropped."""
    visible = [index for index, word in enumerate(tagged) if word.text.strip()]
    kept = tagged[visible[0] : visible[-1] + 1] if visible else ()
    words, end = [], 0
    for text, pos in kept:
        words.append(Word(end, end + len(text), pos))
        end += len(text)
    return Passage("".join(word.text for word in kept), words=tuple(words))
