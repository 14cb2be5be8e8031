"""`spacy_sentseg.BoundaryScorer.v1`."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.scorer import Scorer
from spacy.training import Example

from ..corpora.docbin import passage_of
from ..evaluation.metrics import Counts, count
from .labels import aligned_labels, is_labelled


def score_boundaries(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    """Boundary scores by character offset, beside spaCy's `sents_f`, which scores whole spans.

    Only marked places count, and with none the scores are None, as spaCy's own are.
    """
    labelled = [(eg, gold) for eg in examples if is_labelled(gold := aligned_labels(eg))]
    counts = Counts()
    for example, gold in labelled:
        found = passage_of(example.predicted).boundaries
        judged = (at for at in found if not gold.partial or at in gold.starts)
        counts += count(judged, gold.boundaries)
    scores = {"boundary_p": counts.precision, "boundary_r": counts.recall, "boundary_f": counts.f1}
    spans = Scorer.score_spans([eg for eg, gold in labelled if not gold.partial], "sents")
    del spans["sents_per_type"]
    return (scores if labelled else dict.fromkeys(scores)) | spans


def make_scorer() -> Callable[..., dict[str, Any]]:
    return score_boundaries
