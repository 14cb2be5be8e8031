"""`thai_sentseg`, the trainable spaCy component."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model

from ..corpora.docbin import words_of
from ..corpora.passage import Passage
from ..network.settings import NetworkSettings
from ..runtime.engine import Engine, Scores
from ..runtime.model_file import BUNDLED, ModelFile
from ..runtime.segmenter import Segmenter
from ..runtime.segmenter_settings import check_settings, saved_settings
from .annotations import add_extension, set_starts
from .labels import anchored, is_labelled, marks_only_starts, training_passage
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
        newlines: str | None = None,
        abbreviations: Collection[str] | None = None,
        overwrite: bool = False,
        scorer: Callable[..., dict[str, Any]] | None = None,
    ) -> None:
        check_settings(
            threshold,
            "auto" if newlines is None else newlines,
            () if abbreviations is None else abbreviations,
        )
        add_extension()
        super().__init__(
            vocab,
            model,
            name,
            scorer=scorer,
            pretrained=pretrained,
            threshold=threshold,
            newlines=newlines,
            abbreviations=abbreviations,
            overwrite=overwrite,
        )

    def predict(self, docs: Iterable[Doc]) -> list[Scores]:
        docs = list(docs)
        refuse_parsed(docs, self.name, "thai_sentseg")
        passages = [Passage(d.text, words=words_of(d) if self.reads_tokens else ()) for d in docs]
        return self._score(self.engine, passages)

    def _score(self, engine: Engine, passages: Sequence[Passage]) -> list[Scores]:
        texts = [passage.text for passage in passages]
        if self.reads_tokens:
            return engine.score_given(texts, [passage.words for passage in passages])
        settings = {name: self._setting(name) for name in ("newlines", "abbreviations")}
        segmenter = Segmenter(engine, **settings)
        return list(segmenter.scores_many(texts, min(SMALLEST_PROBABILITY, self.threshold)))

    def _setting(self, name: str) -> Any:
        return getattr(self._file, name) if self.cfg[name] is None else self.cfg[name]

    def _pretrained(self, source: str) -> Engine:
        """A saved pipeline's settings go into the model, so that they are saved with it."""
        if source in BUNDLED:
            return super()._pretrained(source)
        model, saved = ModelFile.load(source), saved_settings(source)
        threshold, newlines, abbreviations = (
            getattr(model, name) if saved.get(name) is None else saved[name]
            for name in ("threshold", "newlines", "abbreviations")
        )
        check_settings(threshold, newlines, abbreviations)
        return Engine(
            replace(
                model, threshold=threshold, newlines=newlines, abbreviations=tuple(abbreviations)
            )
        )

    @property
    def reads_tokens(self) -> bool:
        """Whether the network reads the Doc's own tokens and tags, instead of its text."""
        return self._file.featurizer.unit == "given"

    @property
    def threshold(self) -> float:
        return self._setting("threshold")

    def set_annotations(self, docs: Iterable[Doc], scores: Sequence[Scores]) -> None:
        for doc, found in zip(docs, scores, strict=True):
            set_starts(doc, found, threshold=self.threshold, overwrite=self.cfg["overwrite"])

    def _passages(self, examples: Iterable[Example]) -> list[Passage]:
        found = ((eg, training_passage(eg, with_words=self.reads_tokens)) for eg in examples)
        labelled = [(example, passage) for example, passage in found if is_labelled(passage)]
        passages, loaded = [passage for _, passage in labelled], self._loaded
        if loaded is None:
            return passages
        only_starts = [marks_only_starts(example.reference) for example, _ in labelled]
        return anchored(
            passages,
            only_starts,
            lambda some: self._score(loaded, some) if some else [],
            self.threshold,
        )

    def _new_trainer(self, examples: Iterable[Example], unlabelled: list[Passage]) -> "Trainer":
        from ..training.bridge import Trainer

        settings = NetworkSettings.from_dict(self.model.attrs["settings"])
        passages = [training_passage(eg, with_words=settings.unit == "given") for eg in examples]
        if not any(passage.boundaries for passage in passages):
            raise ValueError(f"To train '{self.name}', some example must hold two sentences")
        return Trainer.new(self.model, settings, passages + unlabelled)
