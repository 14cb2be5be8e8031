"""Every system behind one protocol: fitting gives a function that labels passages."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from math import ceil
from pathlib import Path
from random import Random
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, NamedTuple

from ...corpora import Passage, read, write_jsonl
from ...evaluation.mark_scores import NO_MARK
from ...evaluation.sequences import sequences
from ...pipeline.winnow.learner import Winnow
from ...pipeline.winnow.raw_winnow import RawWinnow
from ...runtime.engine import Engine, Scores
from ...training.augment import excerpts
from . import ted
from .ngram_crf import NgramCRF, PunctuationCRF
from .pos_trigram import PosTrigram
from .results import PREDICTIONS, fold_folder

if TYPE_CHECKING:
    from spacy.language import Language

    from .encoder import Encoder

_PATIENCE = 5
"""In epochs, as in Table 5."""
_EXCERPT_LENGTH = 700
"""The characters of about 200 Thai words."""


class Inputs(NamedTuple):
    data: Path
    configs: Path
    results: Path
    states: Path
    """The cache of the frozen transformers' states."""
    xlmr: str
    teacher: Path | None


class FoldTask(NamedTuple):
    """What a system may learn from. The test part is not in it."""

    train: list[Passage]
    validation: list[Passage]
    inputs: Inputs
    fold: int
    folder: Path
    """For whatever the system keeps."""


Predict = Callable[[Sequence[Passage]], list[Passage]]
Fit = Callable[[FoldTask], Predict]


def never_break(_: FoldTask) -> Predict:
    return lambda passages: [replace(passage, starts={}) for passage in passages]


def pos_trigram(task: FoldTask) -> Predict:
    return PosTrigram().fit(task.train).predict


def raw_pos_trigram(task: FoldTask) -> Predict:
    predict = pos_trigram(task)
    return lambda passages: predict([replace(passage, words=()) for passage in passages])


def winnow(task: FoldTask) -> Predict:
    return Winnow().fit(task.train).predict


def raw_winnow(task: FoldTask) -> Predict:
    return RawWinnow.fit(task.train).predict


def maxent(task: FoldTask) -> Predict:
    from .maxent import MaxEnt

    return MaxEnt().fit(task.train).predict


def ngram_crf(task: FoldTask) -> Predict:
    return NgramCRF().fit(task.train).predict


def punctuation_crf(task: FoldTask) -> Predict:
    return PunctuationCRF().fit(s for p in task.train for s in sequences(p)).predict


def mean_of(*rows: str) -> Fit:
    """Averages the probabilities that other rows gave on the same fold."""

    def fit(task: FoldTask) -> Predict:
        found = [
            read(fold_folder(task.inputs.results, row, task.fold) / PREDICTIONS) for row in rows
        ]

        def mean(passage: Passage, *members: Passage) -> Passage:
            offsets = {offset for member in members for offset in member.starts}
            starts = {at: fmean(member.starts.get(at, 0) for member in members) for at in offsets}
            return replace(passage, starts=starts)

        return lambda passages: [mean(*group) for group in zip(passages, *found, strict=True)]

    return fit


def spacy_train(task: FoldTask, config: str, overrides: Mapping[str, Any]) -> "Language":
    """Stock `spacy train` on the task's parts. Gives the pipeline that did best on validation."""
    import spacy
    from spacy.cli.train import train

    with TemporaryDirectory() as folder:
        paths = {"train": Path(folder, "train.jsonl"), "dev": Path(folder, "dev.jsonl")}
        for path, passages in zip(paths.values(), (task.train, task.validation), strict=True):
            write_jsonl(passages, path)
        settings = {f"paths.{name}": str(path) for name, path in paths.items()}
        train(task.inputs.configs / config, task.folder, overrides={**settings, **overrides})
    return spacy.load(task.folder / "model-best")


def network_settings(component: str, settings: Mapping[str, Any]) -> dict[str, Any]:
    return {f"components.{component}.model.settings.{key}": x for key, x in settings.items()}


def _cross_view(path: Path, n_batches: int) -> dict[str, Any]:
    return {"paths.raw": str(path), "training.before_update.n_batches": n_batches}


def _with_scores(passages: Sequence[Passage], scores: Iterable[Scores]) -> list[Passage]:
    return [
        replace(passage, starts=dict(zip(offsets.tolist(), chances.tolist(), strict=True)))
        for passage, (offsets, chances) in zip(passages, scores, strict=True)
    ]


def predictor(engine: Engine) -> Predict:
    def predict(passages: Sequence[Passage]) -> list[Passage]:
        texts = [passage.text for passage in passages]
        if engine.model.featurizer.unit == "given":
            return _with_scores(passages, engine.score_given(texts, [p.words for p in passages]))
        return _with_scores(passages, engine.score(texts))

    return predict


def _short(passages: Iterable[Passage], rng: Random) -> list[Passage]:
    return [part for p in passages for part in excerpts(p, rng, max_length=_EXCERPT_LENGTH)]


def network(config: str = "paper.cfg", **settings: Any) -> Fit:
    """`thai_sentseg`, on the gold words and tags if the passages have them."""

    def fit(task: FoldTask) -> Predict:
        gold = bool(task.train[0].words)
        if not gold:
            task = task._replace(train=_short(task.train, Random(0)))
        n_steps = ceil(len(task.train) / 16)
        overrides = {
            "corpora.train.augment": False,
            "corpora.train.gold_words": gold,
            "training.eval_frequency": n_steps,
            "training.patience": _PATIENCE * n_steps,
            **network_settings("thai_sentseg", {"unit": "given", "use_pos": True} if gold else {}),
            **network_settings("thai_sentseg", settings),
        }
        component: Any = spacy_train(task, config, overrides).get_pipe("thai_sentseg")
        return predictor(component.engine)

    return fit


def punctuation_network(config: str, *, cross_view: bool = False, **settings: Any) -> Fit:
    def fit(task: FoldTask) -> Predict:
        overrides = {
            "corpora.train.format": "jsonl",
            **network_settings("punct_restorer", settings),
            **(_cross_view(task.inputs.data / ted.UNLABELLED, 2) if cross_view else {}),
        }
        restorer: Any = spacy_train(task, config, overrides).get_pipe("punct_restorer")

        def labelled(passage: Passage) -> Passage:
            marks = restorer.punctuate([passage.text])[0].marks
            words = (word._replace(label=marks.get(word.end, NO_MARK)) for word in passage.words)
            return replace(passage, words=tuple(words))

        return lambda passages: list(map(labelled, passages))

    return fit


def _over(encoder: "Encoder", task: FoldTask) -> Predict:
    """Nothing is chosen on the validation part, so it is learned from too."""
    from .frozen import FrozenTagger

    return FrozenTagger(encoder, task.train + task.validation, task.folder / "checkpoint").predict


def frozen_xlmr(task: FoldTask) -> Predict:
    from .frozen import xlmr_encoder

    return _over(xlmr_encoder(task.inputs.xlmr, task.inputs.data, task.inputs.states), task)


def frozen_teacher(task: FoldTask) -> Predict:
    from .frozen import teacher_encoder

    if task.inputs.teacher is None:
        raise ValueError("This row needs --teacher: the teacher.pt of the `models` workflow")
    return _over(teacher_encoder(task.inputs.teacher, task.inputs.states), task)
