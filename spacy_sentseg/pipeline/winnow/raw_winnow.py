"""The whole system of Charoenpornsawat 2001, Figure 2: the trigram model, then Winnow."""

from collections.abc import Sequence
from typing import Self

from ...corpora.passage import Passage
from .learner import Winnow
from .trigram import TrigramTagger


class RawWinnow:
    """Learns from gold words and tags, and reads only the text."""

    def __init__(self, tagger: TrigramTagger, winnow: Winnow) -> None:
        self.tagger, self.winnow = tagger, winnow

    @classmethod
    def fit(cls, passages: Sequence[Passage]) -> Self:
        return cls(TrigramTagger.fit(passages), Winnow().fit(passages))

    def predict(self, passages: Sequence[Passage]) -> list[Passage]:
        return self.winnow.predict([self.tagger.tag(passage) for passage in passages])
