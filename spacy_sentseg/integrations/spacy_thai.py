"""Tag and parse with spacy-thai, one sentence at a time."""

from collections.abc import Collection, Iterator
from functools import cache
from typing import Any, NamedTuple

import spacy_thai
from spacy.language import Language
from spacy.tokens import Doc

from ..runtime.segmenter import Segmenter
from ..text.clean import clean
from .choice import chosen


class _Row(NamedTuple):
    """A token, under the names of `Doc`'s arguments."""

    words: str
    spaces: bool
    heads: int
    deps: str
    pos: str
    tags: str
    lemmas: str


@cache
def _pipeline() -> Language:
    return spacy_thai.load()


def parse(
    text: str, segmenter: Segmenter | None = None, *, abbreviations: Collection[str] | None = None
) -> Doc:
    """A tagged, parsed Doc whose `text` is `text` and whose `sents` are the segmenter's."""
    rows: list[_Row] = []
    for sentence in chosen(segmenter, abbreviations).split(text):
        rows += _parse_sentence(sentence, len(rows))
    columns: dict[str, Any] = {name: [getattr(row, name) for row in rows] for name in _Row._fields}
    return Doc(_pipeline().vocab, **columns)


def _parse_sentence(sentence: str, base: int) -> Iterator[_Row]:
    """spacy-thai drops whitespace, so it works on a clean copy. Whitespace hangs on a word."""
    nlp = _pipeline()
    tokens = [token.text for token in nlp.make_doc(sentence)]
    # The tagger would read the word "<space>" as ORCHID's name for whitespace, and drop it.
    forms = [clean([token]).text.strip().replace("<space>", "space") or " " for token in tokens]

    words: list[str] = []
    spaces: list[bool] = []
    places: list[int] = []  # where the parser's tokens are among `words`
    for token, form in zip(tokens, forms, strict=True):
        if token == " " and spaces and not spaces[-1]:
            spaces[-1] = True
            continue
        if form != " ":
            places.append(len(words))
        words.append(token)
        spaces.append(False)

    copy = Doc(nlp.vocab, forms, [False] * len(forms))
    parsed = dict(zip(places, nlp(copy) if places else (), strict=True))
    anchor = places[0] if places else 0
    for index, (word, space) in enumerate(zip(words, spaces, strict=True)):
        if (found := parsed.get(index)) is not None:
            anchor, head = index, base + places[found.head.i]
            yield _Row(word, space, head, found.dep_, found.pos_, found.tag_, word)
        else:
            dep = "ROOT" if index == anchor else "dep"
            yield _Row(word, space, base + anchor, dep, "SPACE", "_SP", word)
