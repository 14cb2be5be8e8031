"""Between character offsets and a Doc's tokens."""

from typing import Any

import numpy as np
from spacy.attrs import IDX, SENT_START
from spacy.tokens import Doc, Token

from ..layout.stage import lay_out
from ..layout.tags import MAX_WHOLE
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


def _ends_in_markup(token: Token, offset: int) -> bool:
    size = token.idx + len(token) - offset
    return 0 < size <= MAX_WHOLE and not lay_out(token.text[-size:]).is_visible(0, size)


def set_starts(doc: Doc, scores: Scores, *, threshold: float, overwrite: bool) -> None:
    """A boundary inside a token is dropped, unless only whitespace comes before it there.

    One that only markup follows, as in `</p><p>`, moves to the next token.
    """
    if not len(doc):
        return
    token_starts, old = doc.to_array([IDX, SENT_START]).view(np.int64).T
    indices = token_starts.searchsorted(scores.offsets, side="right") - 1
    starts = np.full(len(doc), -1)
    starts[0] = 1
    doc.user_data[extension_key(PROBABILITY, 0)] = 1.0
    columns = (indices, token_starts[indices], *scores)
    passed = -1  # a token whose remaining boundaries all have text before them
    for index, start, offset, p in zip(*(column.tolist() for column in columns), strict=True):
        if index == passed or (start < offset and clean([doc[index].text[: offset - start]]).text):
            passed = index
            if p < threshold or index + 1 == len(doc) or not _ends_in_markup(doc[index], offset):
                continue
            index += 1
            start = token_starts.item(index)
        doc.user_data[extension_key(PROBABILITY, start)] = p
        if p >= threshold:
            starts[index] = 1
    if not overwrite:
        starts = np.where(old != 0, old, starts)
    doc.from_array([SENT_START], starts.view(np.uint64))  # type: ignore[arg-type]
