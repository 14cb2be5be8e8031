"""`thai_sentseg`, the trainable spaCy component."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from ..corpora.docbin import words_of
from ..corpora.passage import Passage
from ..network.settings import NetworkSettings
from ..runtime.engine import Engine, Scores
from ..runtime.model_file import FILE_NAME, ModelFile
from ..runtime.segmenter import Segmenter, check_settings, load_engine
from ..text.clean import Newlines
from .annotations import add_extension, set_starts, training_passage
from .architecture import build_network

if TYPE_CHECKING:
    from ..network.cvt import CrossViewSettings
    from ..training.bridge import Trainer

SMALLEST_PROBABILITY = 0.001
"""Below this, `token._.sent_start_prob` reads 0."""


class SentenceSegmenter(TrainablePipe):
    """Predicts with ONNX Runtime, always. Torch is loaded by the first training step."""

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
        self.vocab, self.model, self.name, self.scorer = vocab, model, name, scorer
        self.cfg = {
            "pretrained": pretrained,
            "threshold": threshold,
            "newlines": newlines,
            "overwrite": overwrite,
        }
        self._engine: Engine | None = None
        self._trainer: Trainer | None = None
        self._optimizer: Optimizer | None = None

    @property
    def engine(self) -> Engine:
        """The present weights. The pretrained ones are loaded only if nothing else came first."""
        if self._engine is None:
            if self._trainer:
                self._engine = Engine(self._trainer.export())
            elif self.cfg["pretrained"] is None:
                raise ValueError(
                    f"'{self.name}' has no weights: call nlp.initialize() with training examples, "
                    'or set its `pretrained` to "fast"'
                )
            else:
                self._fill(load_engine(self.cfg["pretrained"]))
        return cast(Engine, self._engine)

    def _fill(self, engine: Engine) -> None:
        loaded = engine.model.settings
        for key, value in self.model.attrs["settings"].items():
            if loaded.get(key) != value:
                raise ValueError(
                    f"'{self.name}' is configured with {key} = {value!r}, but its weights have "
                    f"{loaded.get(key)!r}. Remove it, or set `pretrained` to null and train"
                )
        self._engine, self._trainer = engine, None

    def predict(self, docs: Iterable[Doc]) -> list[Scores]:
        docs = list(docs)
        if any(len(doc) and doc.has_annotation("DEP") for doc in docs):
            raise ValueError(
                f"'{self.name}' got a parsed Doc, whose sentences are fixed by its parse. "
                'Add it before the parser: nlp.add_pipe("thai_sentseg", before="parser")'
            )
        texts = [doc.text for doc in docs]
        if self.reads_tokens:
            return self.engine.score_given(texts, [words_of(doc) for doc in docs])
        segmenter = Segmenter(self.engine, newlines=cast(Newlines, self.cfg["newlines"]))
        return list(segmenter.scores_many(texts, min(SMALLEST_PROBABILITY, self.threshold)))

    @property
    def reads_tokens(self) -> bool:
        """Whether the network reads the Doc's own tokens and tags, instead of its text."""
        return (
            self._trainer.file if self._trainer else self.engine.model
        ).featurizer.unit == "given"

    @property
    def threshold(self) -> float:
        return self.cfg["threshold"] or self.engine.model.threshold

    def set_annotations(self, docs: Iterable[Doc], scores: Sequence[Scores]) -> None:
        for doc, found in zip(docs, scores, strict=True):
            set_starts(doc, found, threshold=self.threshold, overwrite=self.cfg["overwrite"])

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        corpus: Callable[[Language], Iterable[Example]] | None = None,
    ) -> None:
        """Keep pretrained weights, or else count a vocabulary and start a new network.

        `spacy train` shows only 100 examples of a streamed corpus, so name it as `corpus` too.
        """
        if self.cfg["pretrained"] is not None:
            _ = self.engine
            return
        from ..training.bridge import Trainer

        validate_get_examples(get_examples, "SentenceSegmenter.initialize")
        examples = corpus(nlp) if corpus and nlp else get_examples()
        settings = NetworkSettings.from_dict(self.model.attrs["settings"])
        passages = [training_passage(eg, with_words=settings.unit == "given") for eg in examples]
        if not any(passage.boundaries for passage in passages):
            raise ValueError(f"To train '{self.name}', some example must hold two sentences")
        self._engine, self._trainer = None, Trainer.new(self.model, settings, passages)

    def _training(self) -> "Trainer":
        if self._trainer is None:
            from ..training.bridge import Trainer

            self._trainer = Trainer.resume(self.model, self.engine.model)
        return self._trainer

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """`drop` has no effect: the network's dropout rates are among its settings."""
        examples = list(examples)
        validate_examples(examples, "SentenceSegmenter.update")
        losses = {} if losses is None else losses
        passages = [training_passage(eg, with_words=self.reads_tokens) for eg in examples]
        loss = self._training().backpropagate(passages)
        losses[self.name] = losses.get(self.name, 0.0) + loss
        if sgd not in (None, False):
            self.finish_update(sgd)
        return losses

    def update_unlabelled(self, passages: Sequence[Passage], settings: "CrossViewSettings") -> None:
        """One step of cross-view training, with the optimizer of the last labelled step."""
        if self._optimizer is not None:
            self._training().backpropagate(passages, settings)
            self.finish_update(self._optimizer)

    def finish_update(self, sgd: Optimizer) -> None:
        if self._trainer:
            self.model.finish_update(sgd)
            self._engine, self._optimizer = None, sgd

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self.engine.model.to_bytes() if self._has_weights else b""

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> "SentenceSegmenter":
        if bytes_data:
            self._fill(Engine(ModelFile.from_bytes(bytes_data)))
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """The weights are always saved, so a saved pipeline never changes with a new release."""
        self.engine.model.save(Path(path, FILE_NAME))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "SentenceSegmenter":
        self._fill(load_engine(Path(path, FILE_NAME)))
        return self

    @property
    def _has_weights(self) -> bool:
        return bool(self._engine or self._trainer or self.cfg["pretrained"])

    def __reduce__(self) -> tuple[Any, ...]:
        settings = self.model.attrs["settings"]
        return _unpickle, (self.vocab, settings, self.name, self.cfg, self.scorer, self.to_bytes())


def _unpickle(
    vocab: Vocab, settings: dict[str, Any], name: str, cfg: dict[str, Any], scorer: Any, data: bytes
) -> SentenceSegmenter:
    component = SentenceSegmenter(vocab, build_network(settings), name, scorer=scorer, **cfg)
    return component.from_bytes(data)
