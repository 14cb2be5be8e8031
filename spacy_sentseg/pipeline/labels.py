"""What an example says about sentences, and nothing that it does not say."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from spacy.attrs import SENT_START
from spacy.tokens import Doc
from spacy.training import Example

from ..corpora.docbin import passage_of, words_of
from ..corpora.passage import Passage
from ..runtime.engine import Scores
from .annotations import PASSAGE_KEY

_COMPLETE_SHARE = 2 / 3


def labels_of(doc: Doc) -> Passage:
    """A Doc of one word looks the same whether or not its sentences were marked."""
    if PASSAGE_KEY in doc.user_data:
        return doc.user_data[PASSAGE_KEY]
    passage = passage_of(doc)
    return passage if sum(not t.text.isspace() for t in doc) > 1 else replace(passage, partial=True)


def is_labelled(passage: Passage) -> bool:
    return bool(passage.starts if passage.partial else passage.text.strip())


def aligned_labels(example: Example) -> Passage:
    """The reference's labels on the predicted Doc's text, whose whitespace and case may differ."""
    passage, text = labels_of(example.reference), example.predicted.text
    if text in (passage.text, ""):
        return passage
    old, new = ([at for at, c in enumerate(t) if not c.isspace()] for t in (passage.text, text))
    if [passage.text[at].lower() for at in old] != [text[at].lower() for at in new]:
        return passage
    moved = dict(zip(old, new, strict=True))
    starts = {moved[at]: p for at, p in passage.starts.items() if at in moved}
    return replace(passage, text=text, starts=starts, words=words_of(example.predicted))


def training_passage(example: Example, *, with_words: bool) -> Passage:
    """The reference's labels, on the text, tokens and tags that the component will see in use."""
    passage = aligned_labels(example)
    if with_words and example.predicted.text == passage.text:
        return replace(passage, words=words_of(example.predicted))
    return passage


def marks_only_starts(doc: Doc) -> bool:
    """Such a Doc may mark all its sentences, as for spaCy's `senter`, or only some."""
    marks = doc.to_array(SENT_START).view(np.int64)
    return PASSAGE_KEY not in doc.user_data and bool(marks[1:].any() and marks.min() >= 0)


def anchored(
    passages: Sequence[Passage],
    only_starts: Sequence[bool],
    score: Callable[[list[Passage]], list[Scores]],
    threshold: float,
) -> list[Passage]:
    """Where marks are one-sided, hold each unmarked place at the probability that `score` gives.

    A network that is told only "yes" learns to cut everywhere, and with only "no" nowhere. Marks
    on starts alone count as complete if they are nearly as many as the cuts that `score` finds.
    """
    sides = {p >= 0.5 for passage in passages for p in passage.starts.values()}
    one_sided = len(sides | {False for passage in passages if not passage.partial}) < 2
    doubtful = [n for n, p in enumerate(passages) if only_starts[n] or (one_sided and p.partial)]
    scores = dict(zip(doubtful, score([passages[n] for n in doubtful]), strict=True))
    n_marks = sum(len(passages[n].starts) for n in doubtful if only_starts[n])
    n_cuts = sum((scores[n].probabilities >= threshold).sum() for n in doubtful if only_starts[n])
    found = list(passages)
    for n, (offsets, probabilities) in scores.items():
        if found[n].partial or n_marks < _COMPLETE_SHARE * n_cuts:
            held = dict(zip(offsets.tolist(), probabilities.tolist(), strict=True))
            found[n] = replace(found[n], starts={**held, **found[n].starts}, partial=False)
    return found
