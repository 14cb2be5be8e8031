"""Spaces as things to classify, with the ten features of Charoenpornsawat 2001, section 4.2."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import NamedTuple

from ...corpora.passage import Passage, Word
from ...text.words import split_words

SPACE_TAG = "PUNC"
"""As in ORCHID."""
N_FEATURES = 10


class Space(NamedTuple):
    offset: int
    """Where a sentence that followed it would start."""
    features: tuple[str, ...]


def with_spaces(passage: Passage) -> Passage:
    """The passage with each run of whitespace between its words as one word."""
    words: list[Word] = []
    for word in passage.words:
        text = passage.text[word.start : word.end]
        if visible := text.strip():
            start = word.start + text.index(visible)
            if words and words[-1].end < start:
                words.append(Word(words[-1].end, start, SPACE_TAG))
            words.append(Word(start, start + len(visible), word.pos, word.label))
    return replace(passage, words=tuple(words))


def with_words(passage: Passage) -> Passage:
    """Raw text gets dictionary words, with no tags."""
    if passage.words:
        return passage
    edges = accumulate(map(len, split_words(passage.text)), initial=0)
    return replace(passage, words=tuple(Word(*edge) for edge in pairwise(edges)))


def word_texts(passage: Passage) -> list[str]:
    """Any whitespace reads as one space."""
    return [passage.text[word.start : word.end].strip() or " " for word in passage.words]


def spaces(passage: Passage) -> Iterator[Space]:
    """Each space between words: how many words run on to the left and to the right before another
    space, and on each side the nearest word, the nearest two, and the tags of these.
    """
    passage = with_spaces(passage)
    texts = ["", "", *word_texts(passage), "", ""]
    tags = ["", "", *(word.pos for word in passage.words), "", ""]
    places = [1, *(at for at, text in enumerate(texts) if text == " "), len(texts) - 2]
    for before, at, after in zip(places, places[1:], places[2:], strict=False):
        values = [str(at - before - 1), str(after - at - 1)]
        for row in (texts, tags):
            left, right = row[at - 1], row[at + 1]
            values += left, right, f"{row[at - 2]}\t{left}", f"{right}\t{row[at + 2]}"
        features = tuple(f"{index}={value}" for index, value in enumerate(values))
        yield Space(passage.words[at - 2].end, features)


def examples(passages: Iterable[Passage]) -> tuple[list[tuple[str, ...]], list[bool]]:
    """The features of each space whose label is known, and whether it is a sentence break."""
    features, breaks = [], []
    for passage in passages:
        for space in spaces(passage):
            if not passage.partial or space.offset in passage.starts:
                features.append(space.features)
                breaks.append(passage.starts.get(space.offset, 0) >= 0.5)
    return features, breaks


class SpaceClassifier:
    """Reads gold or predicted words and tags, and can cut only at a space."""

    def probabilities(self, features: Sequence[tuple[str, ...]]) -> Sequence[float]:
        raise NotImplementedError

    def predict(self, passages: Sequence[Passage]) -> list[Passage]:
        found = [list(spaces(passage)) for passage in passages]
        features = [space.features for row in found for space in row]
        chances = iter(self.probabilities(features) if features else ())
        return [
            replace(passage, starts={space.offset: next(chances) for space in row})
            for passage, row in zip(passages, found, strict=True)
        ]
