"""spaCy imports this module for every pipeline, so it loads nothing until a factory runs."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from thinc.api import Model


@Language.factory(
    "thai_sentseg",
    assigns=["token.is_sent_start", "token._.sent_start_prob", "doc.sents"],
    default_config={
        "pretrained": "fast",
        "threshold": None,
        "newlines": None,
        "abbreviations": None,
        "overwrite": False,
        "model": {"@architectures": "spacy_sentseg.Network.v1"},
        "scorer": {"@scorers": "spacy_sentseg.BoundaryScorer.v1"},
    },
    default_score_weights={"boundary_f": 1.0, "boundary_p": 0.0, "boundary_r": 0.0, "sents_f": 0.0},
)
def make_thai_sentseg(
    nlp: Language,
    name: str,
    model: Model,
    pretrained: str | None,
    threshold: float | None,
    newlines: str | None,
    abbreviations: list[str] | None,
    overwrite: bool,
    scorer: Callable[..., dict[str, Any]] | None,
) -> Callable[..., Any]:
    from ..runtime.fork_guard import no_fork

    with no_fork():  # a child could never finish another thread's import
        from .component import SentenceSegmenter

    return SentenceSegmenter(
        nlp.vocab,
        model,
        name,
        pretrained=pretrained,
        threshold=threshold,
        newlines=newlines,
        abbreviations=abbreviations,
        overwrite=overwrite,
        scorer=scorer,
    )
