"""`spacy_sentseg.BoundaryScorer.v1`."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import accumulate
from typing import Any

from spacy.scorer import Scorer
from spacy.training import Example

from ..corpora.docbin import passage_of
from ..corpora.passage import Passage
from ..evaluation.metrics import Counts, count
from .annotations import labels_of


def score_boundaries(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    """Boundary scores by character offset, beside spaCy's `sents_f`, which scores whole spans."""
    examples = [eg for eg in examples if eg.reference.has_annotation("SENT_START")]
    counts = Counts()
    for example in examples:
        gold, found = labels_of(example.reference), passage_of(example.predicted)
        if found.text != gold.text:  # spaCy allows the two to differ in whitespace
            gold, found = _without_spaces(gold), _without_spaces(found)
        judged = (at for at in found.boundaries if not gold.partial or at in gold.starts)
        counts += count(judged, gold.boundaries)
    spans = Scorer.score_spans(examples, "sents")
    del spans["sents_per_type"]
    return {
        "boundary_p": counts.precision,
        "boundary_r": counts.recall,
        "boundary_f": counts.f1,
    } | spans


def _without_spaces(passage: Passage) -> Passage:
    letters = list(accumulate((not character.isspace() for character in passage.text), initial=0))
    return replace(passage, starts={letters[at]: p for at, p in passage.starts.items()})


def make_scorer() -> Callable[..., dict[str, Any]]:
    return score_boundaries
