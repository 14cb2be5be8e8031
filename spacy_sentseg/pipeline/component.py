"""`thai_sentseg`, the trainable spaCy component."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, cast

from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model

from ..corpora.docbin import words_of
from ..corpora.passage import Passage
from ..network.settings import NetworkSettings
from ..runtime.engine import Scores
from ..runtime.segmenter import Segmenter, check_settings
from ..text.clean import Newlines
from .annotations import add_extension, set_starts, training_passage
from .network_pipe import NetworkPipe, refuse_parsed

if TYPE_CHECKING:
    from ..training.bridge import Trainer

SMALLEST_PROBABILITY = 0.001
"""Below this, `token._.sent_start_prob` reads 0."""


class SentenceSegmenter(NetworkPipe):
    remedy = 'call nlp.initialize() with training examples, or set its `pretrained` to "fast"'

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str = "thai_sentseg",
        *,
        pretrained: str | None = "fast",
        threshold: float | None = None,
        newlines: str = "auto",
        overwrite: bool = False,
        scorer: Callable[..., dict[str, Any]] | None = None,
    ) -> None:
        check_settings(threshold, newlines)
        add_extension()
        super().__init__(
            vocab,
            model,
            name,
            scorer=scorer,
            pretrained=pretrained,
            threshold=threshold,
            newlines=newlines,
            overwrite=overwrite,
        )

    def predict(self, docs: Iterable[Doc]) -> list[Scores]:
        docs = list(docs)
        refuse_parsed(docs, self.name, "thai_sentseg")
        texts = [doc.text for doc in docs]
        if self.reads_tokens:
            return self.engine.score_given(texts, [words_of(doc) for doc in docs])
        segmenter = Segmenter(self.engine, newlines=cast(Newlines, self.cfg["newlines"]))
        return list(segmenter.scores_many(texts, min(SMALLEST_PROBABILITY, self.threshold)))

    @property
    def reads_tokens(self) -> bool:
        """Whether the network reads the Doc's own tokens and tags, instead of its text."""
        return self._file.featurizer.unit == "given"

    @property
    def threshold(self) -> float:
        return self.cfg["threshold"] or self.engine.model.threshold

    def set_annotations(self, docs: Iterable[Doc], scores: Sequence[Scores]) -> None:
        for doc, found in zip(docs, scores, strict=True):
            set_starts(doc, found, threshold=self.threshold, overwrite=self.cfg["overwrite"])

    def _passages(self, examples: Iterable[Example]) -> list[Passage]:
        return [training_passage(eg, with_words=self.reads_tokens) for eg in examples]

    def _new_trainer(self, examples: Iterable[Example]) -> "Trainer":
        from ..training.bridge import Trainer

        settings = NetworkSettings.from_dict(self.model.attrs["settings"])
        passages = [training_passage(eg, with_words=settings.unit == "given") for eg in examples]
        if not any(passage.boundaries for passage in passages):
            raise ValueError(f"To train '{self.name}', some example must hold two sentences")
        return Trainer.new(self.model, settings, passages)
