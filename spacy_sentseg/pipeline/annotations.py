"""Between character offsets and a Doc's tokens."""

from dataclasses import replace
from typing import Any

import numpy as np
from spacy.attrs import IDX, SENT_START
from spacy.tokens import Doc, Token
from spacy.training import Example

from ..corpora.docbin import passage_of, words_of
from ..corpora.passage import Passage
from ..runtime.engine import Scores
from ..text.clean import clean

PROBABILITY = "sent_start_prob"
PASSAGE_KEY = "spacy_sentseg.passage"
"""Our corpus readers keep soft and partial labels under this key of `Doc.user_data`."""


def add_extension() -> None:
    if not Token.has_extension(PROBABILITY):
        Token.set_extension(PROBABILITY, default=0.0)


def extension_key(name: str, token_start: int) -> Any:
    """Where spaCy itself keeps a value in `Doc.user_data`. Going by it makes no Token objects."""
    return "._.", name, token_start, None


def labels_of(doc: Doc) -> Passage:
    return doc.user_data.get(PASSAGE_KEY) or passage_of(doc)


def training_passage(example: Example, *, with_words: bool) -> Passage:
    """The reference's labels, on the tokens and tags that the component will see in use."""
    passage = labels_of(example.reference)
    if with_words and example.predicted.text == passage.text:
        return replace(passage, words=words_of(example.predicted))
    return passage


def set_starts(doc: Doc, scores: Scores, *, threshold: float, overwrite: bool) -> None:
    """A boundary inside a token is dropped, unless only whitespace comes before it there."""
    if not len(doc):
        return
    token_starts, old = doc.to_array([IDX, SENT_START]).view(np.int64).T
    indices = token_starts.searchsorted(scores.offsets, side="right") - 1
    starts = np.full(len(doc), -1)
    starts[0] = 1
    doc.user_data[extension_key(PROBABILITY, 0)] = 1.0
    columns = (indices, token_starts[indices], *scores)
    for index, start, offset, p in zip(*(column.tolist() for column in columns), strict=True):
        if start == offset or not clean([doc[index].text[: offset - start]]).text:
            doc.user_data[extension_key(PROBABILITY, start)] = p
            if p >= threshold:
                starts[index] = 1
    if not overwrite:
        starts = np.where(old != 0, old, starts)
    doc.from_array([SENT_START], starts.view(np.uint64))  # type: ignore[arg-type]
