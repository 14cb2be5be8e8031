"""What the components over the paper's network share: weights, training steps and saving."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, cast

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from ..corpora.passage import Passage
from ..runtime.engine import Engine
from ..runtime.model_file import FILE_NAME, ModelFile
from ..runtime.segmenter import load_engine
from .architecture import build_network
from .cross_view import raw_sample, with_words

if TYPE_CHECKING:
    from ..network.cvt import CrossViewSettings
    from ..training.bridge import Trainer


def refuse_parsed(docs: Iterable[Doc], name: str, factory: str) -> None:
    if any(len(doc) and doc.has_annotation("DEP") for doc in docs):
        raise ValueError(
            f"'{name}' got a parsed Doc, whose sentences are fixed by its parse. "
            f'Add it before the parser: nlp.add_pipe("{factory}", before="parser")'
        )


class NetworkPipe(TrainablePipe):
    """Predicts with ONNX Runtime, always. Torch is loaded by the first training step."""

    word_labels: tuple[str, ...] = ()
    """The tags of a task that labels words. Sentence starts need none."""
    remedy: str
    """What to do when there are no weights."""

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        scorer: Callable[..., dict[str, Any]] | None,
        **cfg: Any,
    ) -> None:
        self.vocab, self.model, self.name, self.scorer = vocab, model, name, scorer
        self.cfg = cfg
        self._engine: Engine | None = None
        self._loaded: Engine | None = None
        """The weights as they were before any training, unless that began from scratch."""
        self._trainer: Trainer | None = None
        self._optimizer: Optimizer | None = None

    def _passages(self, examples: Iterable[Example]) -> list[Passage]:
        """What the present network learns from. An example that marks nothing gives none."""
        raise NotImplementedError

    def _new_trainer(self, examples: Iterable[Example], unlabelled: list[Passage]) -> "Trainer":
        raise NotImplementedError

    def _pretrained(self, source: str) -> Engine:
        return load_engine(source)

    @property
    def engine(self) -> Engine:
        """The present weights. The pretrained ones are loaded only if nothing else came first."""
        if self._engine is None:
            if self._trainer:
                self._engine = Engine(self._trainer.export())
            elif self.cfg["pretrained"] is None:
                raise ValueError(f"'{self.name}' has no weights: {self.remedy}")
            else:
                self._fill(self._pretrained(self.cfg["pretrained"]))
        return cast(Engine, self._engine)

    @property
    def _file(self) -> ModelFile:
        """For its settings and vocabulary. During training its weights are out of date."""
        return self._trainer.file if self._trainer else self.engine.model

    def _fill(self, engine: Engine) -> None:
        loaded = engine.model.settings
        if loaded.get("n_tags", 2) != (len(self.word_labels) or 2):
            raise ValueError(f"'{self.name}' was given the weights of another task: {self.remedy}")
        for key, value in self.model.attrs["settings"].items():
            if loaded.get(key) != value:
                raise ValueError(
                    f"'{self.name}' is configured with {key} = {value!r}, but its weights have "
                    f"{loaded.get(key)!r}. Remove it, or set `pretrained` to null and train"
                )
        self._engine, self._loaded, self._trainer = engine, engine, None

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        corpus: Callable[[Language], Iterable[Example]] | None = None,
        raw: Path | None = None,
    ) -> None:
        """Keep pretrained weights, or else count a vocabulary and start a new network.

        `spacy train` shows only 100 examples of a streamed corpus, so name it as `corpus` too.
        The words of `raw`, the text of cross-view training, join the vocabulary.
        """
        if self.cfg["pretrained"] is not None:
            _ = self.engine
            return
        validate_get_examples(get_examples, f"{type(self).__name__}.initialize")
        examples = corpus(nlp) if corpus and nlp else get_examples()
        unlabelled = raw_sample(raw) if raw else []
        if nlp and self.model.attrs["settings"].get("unit") == "given":
            unlabelled = with_words(unlabelled, nlp)
        self._trainer = self._new_trainer(examples, unlabelled)
        self._engine = self._loaded = None

    def _training(self) -> "Trainer":
        if self._trainer is None:
            from ..training.bridge import Trainer

            self._trainer = Trainer.resume(self.model, self.engine.model, self.word_labels)
        return self._trainer

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """`drop` comes on top of the dropout rates among the network's settings."""
        examples = list(examples)
        validate_examples(examples, f"{type(self).__name__}.update")
        losses = {} if losses is None else losses
        passages = self._passages(examples)
        loss = self._training().backpropagate(passages, drop=drop) if passages else 0.0
        losses[self.name] = losses.get(self.name, 0.0) + loss
        if sgd not in (None, False):
            self.finish_update(sgd)
        return losses

    def update_unlabelled(self, passages: Sequence[Passage], settings: "CrossViewSettings") -> None:
        """One step of cross-view training, with the optimizer of the last labelled step."""
        if self._optimizer is not None:
            self._training().learn_unlabelled(passages, settings)
            self._engine = None

    def finish_update(self, sgd: Optimizer) -> None:
        if self._trainer and self._trainer.has_gradients:
            self.model.finish_update(sgd)
            self._engine, self._optimizer = None, sgd

    def use_params(self, params: dict[Any, Any]) -> Iterator[None]:
        """For an optimizer's averages. spaCy steps this generator itself, into and out of use."""
        if self._optimizer is None or self._trainer is None:
            yield
            return
        engine, self._engine = self._engine, None
        with self.model.use_params(params):
            yield
        self._engine = engine

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self.engine.model.to_bytes() if self._has_weights else b""

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        if bytes_data:
            self._fill(Engine(ModelFile.from_bytes(bytes_data)))
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """The weights are always saved, so a saved pipeline never changes with a new release."""
        self.engine.model.save(Path(path, FILE_NAME))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self._fill(load_engine(Path(path, FILE_NAME)))
        return self

    @property
    def _has_weights(self) -> bool:
        return bool(self._engine or self._trainer or self.cfg["pretrained"])

    def __reduce__(self) -> tuple[Any, ...]:
        settings, options = self.model.attrs["settings"], {**self.cfg, "scorer": self.scorer}
        return _unpickle, (type(self), self.vocab, settings, self.name, options, self.to_bytes())


def _unpickle(
    cls: type[NetworkPipe],
    vocab: Vocab,
    settings: dict[str, Any],
    name: str,
    options: dict[str, Any],
    data: bytes,
) -> NetworkPipe:
    return cls(vocab, build_network(settings), name, **options).from_bytes(data)
