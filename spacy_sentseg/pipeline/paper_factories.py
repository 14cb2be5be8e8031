"""The papers' other components. spaCy imports this for every pipeline, so it loads nothing."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from thinc.api import Model

Scorer = Callable[..., dict[str, Any]]


@Language.factory(
    "thai_sentseg_winnow",
    assigns=["token.is_sent_start", "token._.sent_start_prob", "doc.sents"],
    default_config={
        "memory": 5,
        "overwrite": False,
        "scorer": {"@scorers": "spacy_sentseg.BoundaryScorer.v1"},
    },
    default_score_weights={"boundary_f": 1.0, "boundary_p": 0.0, "boundary_r": 0.0, "sents_f": 0.0},
)
def make_winnow(
    nlp: Language, name: str, memory: int, overwrite: bool, scorer: Scorer | None
) -> Callable[..., Any]:
    from .winnow.component import WinnowSegmenter

    return WinnowSegmenter(name, memory=memory, overwrite=overwrite, scorer=scorer)


@Language.factory(
    "punct_restorer",
    assigns=["token.is_sent_start", "token._.punct", "doc._.punctuated", "doc.sents"],
    default_config={
        "pretrained": None,
        "pos_model": "en_core_web_sm",
        "overwrite": False,
        "model": {"@architectures": "spacy_sentseg.Network.v1"},
        "scorer": {"@scorers": "spacy_sentseg.PunctuationScorer.v1"},
    },
    default_score_weights={
        "punct_overall_f": 1.0,
        "punct_comma_f": 0.0,
        "punct_period_f": 0.0,
        "punct_question_f": 0.0,
        "punct_two_class_f": 0.0,
    },
)
def make_punct_restorer(
    nlp: Language,
    name: str,
    model: Model,
    pretrained: str | None,
    pos_model: str,
    overwrite: bool,
    scorer: Scorer | None,
) -> Callable[..., Any]:
    from .punctuation.component import PunctuationRestorer

    return PunctuationRestorer(
        nlp.vocab,
        model,
        name,
        pretrained=pretrained,
        pos_model=pos_model,
        overwrite=overwrite,
        scorer=scorer,
    )
