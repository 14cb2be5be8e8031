"""The POS trigram baseline: a space is a word whose tag says whether it breaks a sentence."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Self

from ...corpora.passage import Passage
from ...pipeline.winnow.spaces import with_spaces, word_texts
from ...pipeline.winnow.trigram import Tags, TrigramTagger

BREAK, NO_BREAK = "SBR", "NSBR"


def _with_break_tags(passage: Passage) -> Passage:
    passage, boundaries = with_spaces(passage), set(passage.boundaries)
    words = (
        word._replace(pos=BREAK if word.end in boundaries else NO_BREAK) if text == " " else word
        for word, text in zip(passage.words, word_texts(passage), strict=True)
    )
    return replace(passage, words=tuple(words))


class PosTrigram:
    """Keeps a passage's words and tags, and finds them itself in a passage that has none."""

    def fit(self, passages: Iterable[Passage]) -> Self:
        self._tagger = TrigramTagger.count(map(_with_break_tags, passages))
        return self

    def _breaks(self, passage: Passage) -> list[int]:
        if not passage.words:
            found = self._tagger.tag(passage).words[1:-1]
            return [word.end for word in found if word.pos == BREAK]
        passage = with_spaces(passage)
        tags: list[Tags] = [
            [(BREAK, 0), (NO_BREAK, 0)] if text == " " else [(word.pos, 0)]
            for word, text in zip(passage.words, word_texts(passage), strict=True)
        ]
        path = self._tagger.best_path(len(tags), lambda index: [(index + 1, tags[index])])
        return [passage.words[step.start].end for step in path if step.pos == BREAK]

    def predict(self, passages: Sequence[Passage]) -> list[Passage]:
        return [replace(p, starts=dict.fromkeys(self._breaks(p), 1.0)) for p in passages]
