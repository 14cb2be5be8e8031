"""What unlabelled text adds at each number of labelled sentences. A fold is a random seed.

The seed draws the labelled sentences and starts the network, alike for every method.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import cycle
from math import log
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any

from ...corpora import Passage, read, read_raw, write_jsonl
from ...evaluation.folds import Split
from ...evaluation.metrics import Counts, count
from ...evaluation.scoring import doubtful
from ...runtime.engine import Engine
from ...runtime.model_file import ModelFile
from ...training.supply import take
from ..datasets import open_data, orchid_sample
from ..datasets.raw_text import varied_passages
from .protocols import ORCHID, Pairs, Percentages, Protocol
from .results import fold_folder
from .systems import Fit, FoldTask, Predict, network_settings, predictor, spacy_train

N_SEEDS = 3
_HEADLINE_SIZE, _HEADLINE_SEEDS = 1000, 6
"""Seeds differ by two points, so a test of significance needs more than three."""
CONFIG = "cross_view.cfg"
_MODEL = "model.sentseg"
_POSTS = "wisesight"
_RAW_POSTS = f"raw/{_POSTS}.jsonl.gz"
_LEAST_CHANCE = 1e-3
_BATCHES_PER_EPOCH, _MAX_BATCH_LENGTH = 25, 10_000
_NO_CROSS_VIEW = {"training.before_update.n_batches": 0}
_N_WATCHED = 20
"""Training runs for a fixed number of steps, so spaCy need not score the whole validation part."""
_SELF_LABELLED_SENTENCES = 2000


def _scores(pairs: Pairs) -> Percentages:
    """F1 at the model's threshold, and the log loss at spaces in hundredths of a nat."""
    counts, losses = Counts(), []
    for gold, found in pairs:
        cuts = {at for at, p in found.starts.items() if p >= found.extra["threshold"]}
        counts += count(cuts - doubtful(gold), gold.boundaries)
        for at in range(1, len(gold.text)):
            if gold.text[at - 1].isspace() and not gold.text[at].isspace():
                wanted = gold.starts.get(at, 0)
                p = min(max(found.starts.get(at, 0), _LEAST_CHANCE), 1 - _LEAST_CHANCE)
                losses.append(-wanted * log(p) - (1 - wanted) * log(1 - p))
    scores = {name: getattr(counts, name) for name in ("precision", "recall", "f1")}
    return {name: 100 * x for name, x in {**scores, "log_loss": fmean(losses)}.items()}


def _predictor(model: ModelFile, task: FoldTask) -> Predict:
    model.save(task.folder / _MODEL)
    predict, extra = predictor(Engine(model)), {"threshold": model.threshold}
    return lambda passages: [replace(passage, extra=extra) for passage in predict(passages)]


def _drawn(passages: Sequence[Passage], n_sentences: int | None, seed: int) -> list[Passage]:
    return orchid_sample.first_sentences(Random(seed).sample(passages, len(passages)), n_sentences)


@cache
def _posts(data: Path) -> Split[Passage]:
    parts = (open_data.native(data, part) for part in ("train", "dev", "test"))
    return Split(*([p for p in part if p.source.startswith(f"native/{_POSTS}")] for part in parts))


@cache
def _unlabelled_posts(data: Path) -> list[Passage]:
    labelled = [passage.text for part in _posts(data) for passage in part]
    return varied_passages(read_raw(data / _RAW_POSTS), {}, labelled)


@cache
def _orchid(data: Path) -> list[Passage]:
    return orchid_sample.outside_benchmark(data / ORCHID)


def posts(n_sentences: int | None) -> Protocol:
    """The social media of the native corpus, in its own three parts."""

    def split(data: Path, seed: int) -> Split[Passage]:
        return _posts(data)._replace(train=_drawn(_posts(data).train, n_sentences, seed))

    n_seeds = _HEADLINE_SEEDS if n_sentences == _HEADLINE_SIZE else N_SEEDS
    return Protocol(n_seeds, split, _scores, ("native", _RAW_POSTS))


def orchid(n_sentences: int | None) -> Protocol:
    """Other ORCHID documents to learn from, and the benchmark's to test on."""

    def split(data: Path, seed: int) -> Split[Passage]:
        test = list(read(data / "benchmark/orchid.jsonl"))
        return Split(_drawn(_orchid(data), n_sentences, seed), [], test)

    return Protocol(N_SEEDS, split, _scores)


def _saved_raw(passages: Iterable[Passage], task: FoldTask) -> Path:
    path = task.folder / "raw.jsonl"
    write_jsonl((Passage(passage.text, partial=True) for passage in passages), path)
    return path


def _length(passages: Iterable[Passage]) -> int:
    return sum(len(passage.text) for passage in passages)


def _batch_length(task: FoldTask) -> int:
    return min(_length(task.train) // _BATCHES_PER_EPOCH, _MAX_BATCH_LENGTH)


def _trained(task: FoldTask, overrides: dict[str, Any]) -> ModelFile:
    from ...training.threshold import with_best_threshold

    settings = {"system.seed": task.fold, "training.batcher.size": _batch_length(task), **overrides}
    watched = task._replace(validation=task.validation[:_N_WATCHED])
    component: Any = spacy_train(watched, CONFIG, settings).get_pipe("thai_sentseg")
    return with_best_threshold(component.engine.model, [task.validation])


def from_scratch(task: FoldTask) -> Predict:
    """With so little text to count, the vocabulary has the paper's low cut-offs."""
    counts = network_settings("thai_sentseg", {"min_word_count": 2, "min_ngram_count": 2})
    return _predictor(_trained(task, {**_NO_CROSS_VIEW, **counts}), task)


def with_cross_view(task: FoldTask) -> Predict:
    raw = _saved_raw(_unlabelled_posts(task.inputs.data), task)
    return _predictor(_trained(task, {"paths.raw": str(raw)}), task)


def _self_labelled(teacher: str, task: FoldTask, raw: Sequence[Passage]) -> list[Passage]:
    """`teacher` is the row that learned the same sentences alone."""
    from ...training.own_labels import own_labels

    model = ModelFile.load(fold_folder(task.inputs.results, teacher, task.fold) / _MODEL)
    return own_labels(Engine(model), raw)[0]


def self_trained(teacher: str) -> Fit:
    """A new network learns the teacher's labels too. Its batches hold what those of CVT do."""

    def fit(task: FoldTask) -> Predict:
        from spacy.util import load_config

        taught = _self_labelled(teacher, task, _unlabelled_posts(task.inputs.data))
        cross_view = load_config(task.inputs.configs / CONFIG)["training"]["before_update"]
        unlabelled_length = cross_view["n_batches"] * cross_view["batch_length"]
        length = _length(taught) * _batch_length(task) / unlabelled_length
        mixed = task._replace(train=taught + take(cycle(task.train), length))
        size = {"training.batcher.size": _batch_length(task) + unlabelled_length}
        return _predictor(_trained(mixed, _NO_CROSS_VIEW | size), task)

    return fit


def _adapted(task: FoldTask, more: Sequence[Passage] = (), raw: Path | None = None) -> ModelFile:
    from ...training.adapt import adapt

    return adapt(ModelFile.load("fast"), [*task.train, *more], raw, seed=task.fold).model


def adapted(task: FoldTask) -> Predict:
    return _predictor(_adapted(task), task)


def adapted_with_cross_view(task: FoldTask) -> Predict:
    return _predictor(_adapted(task, raw=_saved_raw(_orchid(task.inputs.data), task)), task)


def adapted_by_self_training(teacher: str) -> Fit:
    """Partial passages are only trained on, so the same sentences are held out both times."""

    def fit(task: FoldTask) -> Predict:
        raw = _drawn(_orchid(task.inputs.data), _SELF_LABELLED_SENTENCES, N_SEEDS + task.fold)
        taught = [replace(p, partial=True) for p in _self_labelled(teacher, task, raw)]
        return _predictor(_adapted(task, taught), task)

    return fit
