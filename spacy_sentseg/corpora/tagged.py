"""Build passages from corpora that list their words."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .offsets import inner_starts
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


def join(sentences: Iterable[Passage], source: str) -> Passage:
    """Join sentences with one space, which is not a word."""
    texts, starts, base = [], [], 0
    words: list[Word] = []
    for sentence in sentences:
        if sentence.text:
            texts.append(sentence.text)
            starts.append((base, 1.0))
            words += (Word(w.start + base, w.end + base, w.pos, w.label) for w in sentence.words)
            base += len(sentence.text) + 1
    text = " ".join(texts)
    return Passage(text, inner_starts(text, starts), words=tuple(words), source=source)
