"""Fine-tune a model to a team's own idea of a sentence, without losing what it knew.

Two things hold it back. It also learns its own old answers on a general text, and it is then moved
back towards its start until it cuts another such text nearly as it did before.
"""

from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch

from ..corpora import Passage, read
from ..evaluation.metrics import Counts, count
from ..evaluation.scoring import score, score_blocks
from ..network.cvt import CrossViewSettings
from ..network.tagger import Tagger
from ..network.transformer import Transformer
from ..runtime.engine import Engine
from ..runtime.model_file import ModelFile
from ..runtime.segmenter import Segmenter
from ..text.features import Featurizer
from . import supply
from .batches import DEVICE, Batch, make_batches
from .blend import move_back
from .export import export_tagger, import_tagger
from .loop import Track, train
from .objective import Objective
from .own_labels import own_labels
from .quantize import import_transformer, quantize
from .rowwise import Rowwise
from .transformer_tuning import tune_transformer

MIN_SENTENCES = 50
GENERAL_TEXT = Path(__file__).with_name("written.jsonl.gz")
_RUN = 8
"""Sentences are held out in runs of at most this many, and at least half as many."""
_HELD_OUT_ONE_IN, _MAX_HELD_OUT_RUNS = 7, 150
_ENOUGH_DECIDING_RUNS = 10
"""Deciding needs fewer runs than a report does, so past these it gets a third as many."""
_REWRITTEN_SHARE = 0.15
"""Of the runs in each epoch. The others are read as they were given."""
_REMOVED_SHARE = 0.15
"""Of a tagger's tokens."""
_REPLAYED_LENGTH = 20_000
"""Characters of the general text in each epoch."""
_WATCHED_ONE_IN = 6
_LEAST_DRIFT = {"tagger": 0.012, "transformer": 0.025}
"""How much F1 the adapted model may lose against the starting model's cuts of the general text.
A small network carries what it learns over to other kinds of text more than a large one."""
_FEW_SENTENCES, _DRIFT_PER_SENTENCE = 100, 0.00025
"""Each sentence past these few allows this much more."""
_N_TRIALS = 5
_CROSS_VIEW = CrossViewSettings(drop_rate=0.15, dropout=0.1, use_marginals=True, weight=0.2)


class Adapted(NamedTuple):
    model: ModelFile
    """The starting model itself, if adapting did not help."""
    before: list[Counts]
    after: list[Counts]
    """On each run of the sentences that were kept from both training and choosing."""


def _runs(passages: Iterable[Passage]) -> Iterator[Passage]:
    """Long passages are cut, and short ones joined, so that every run holds boundaries."""
    waiting: list[Passage] = []
    for passage in passages:
        cuts = [0, *passage.boundaries[_RUN - 1 :: _RUN]]
        for start, end in zip(cuts, [*cuts[1:], len(passage.text)], strict=True):
            waiting.append(passage.slice(start, end))
            if _n_sentences(waiting) >= _RUN // 2:
                yield Passage.join(waiting)
                waiting = []
    if waiting:
        yield Passage.join(waiting)


def _n_sentences(passages: Iterable[Passage]) -> int:
    return sum(len(passage.boundaries) + 1 for passage in passages)


def _divide(passages: Iterable[Passage], rng: Random) -> tuple[list[Passage], ...]:
    """Runs to train on, runs that decide whether it helped, and runs to report on."""
    runs = list(_runs(passages))
    rng.shuffle(runs)
    complete = [run for run in runs if not run.partial]
    if (found := _n_sentences(complete)) < MIN_SENTENCES:
        raise ValueError(f"adapting takes {MIN_SENTENCES} labelled sentences; found {found}")
    complete.sort(key=lambda run: not run.boundaries)
    n = max(1, min(len(complete) // _HELD_OUT_ONE_IN, _MAX_HELD_OUT_RUNS))
    n_held_out = n + min(n, max(_ENOUGH_DECIDING_RUNS, n // 3))
    training = complete[n_held_out:] + [run for run in runs if run.partial]
    return training, complete[n:n_held_out], complete[:n]


def _partly_rewritten(runs: Iterable[Passage], rng: Random) -> Iterator[Passage]:
    for run in runs:
        yield from supply.rewritten([run], rng) if rng.random() < _REWRITTEN_SHARE else [run]


def _unlabelled_batches(
    path: Path, encoding: str, featurizer: Featurizer, rng: Random
) -> Iterator[Batch]:
    pieces = supply.endless_unlabelled(path, rng, encoding)
    while True:
        yield from make_batches(supply.take(pieces, _REPLAYED_LENGTH), featurizer, rng)


def _fit(
    network: Tagger | Transformer, data: Sequence[Batch], raw: Iterator[Batch] | None, track: Track
) -> None:
    if isinstance(network, Transformer):
        n_frozen = len(network.layers) // 3
        tune_transformer(network, data, learn_rate=8e-4, n_frozen=n_frozen, rank=16, track=track)
        return
    objective = Objective(network, _REMOVED_SHARE).to(DEVICE).train()
    optimizer = Rowwise(objective.parameters(), lr=2e-3, betas=(0.9, 0.99))

    def learn_unlabelled() -> None:
        if raw:
            objective(next(raw).to(DEVICE), _CROSS_VIEW).backward()
            optimizer.step_unlabelled(_CROSS_VIEW.weight)
            optimizer.zero_grad()

    train(objective, optimizer, data, track=track, before_update=learn_unlabelled)


def _cuts(model: ModelFile, passages: Sequence[Passage]) -> list[tuple[int, int]]:
    found = Segmenter(Engine(model)).spans_many(passage.text for passage in passages)
    return [(n, span.start) for n, spans in enumerate(found) for span in spans[1:]]


def _restrained(
    model: ModelFile,
    network: Tagger | Transformer,
    start: Tagger | Transformer,
    *,
    watched: Sequence[Passage],
    max_drift: float,
    sample: Sequence[Batch],
) -> ModelFile:
    """Keep as much of what the network has learned as still cuts `watched` nearly as `model` does.

    It tries all of it, and then finds the share by bisection.
    """
    old, best = _cuts(model, watched), model
    blend, share, low, high = network, 1.0, 0.0, 1.0
    for _ in range(_N_TRIALS):
        if share < 1:
            blend = deepcopy(network)
            move_back(blend, start, 1 - share)
        if isinstance(blend, Transformer):
            adapted = replace(model, graph=quantize(blend, sample))
        else:
            adapted = export_tagger(blend, model)
        new = _cuts(adapted, watched)
        if new == old or count(new, old).f1 >= 1 - max_drift:
            best, low = adapted, share
        else:
            high = share
        if low == high:
            break
        share = (low + high) / 2
    return best


def _squared_error(segmenter: Segmenter, passages: Sequence[Passage]) -> float:
    error = 0.0
    for passage, scores in zip(
        passages, segmenter.scores_many(p.text for p in passages), strict=True
    ):
        wanted = [passage.starts.get(offset, 0.0) for offset in scores.offsets.tolist()]
        error += ((scores.probabilities - wanted) ** 2).sum()
    return error


def _helps(after: Segmenter, before: Segmenter, passages: Sequence[Passage]) -> bool:
    """On a few sentences F1 often ties, and then the probabilities decide."""
    new, old = (score(each.split_many, passages).f1 for each in (after, before))
    if new != old or old == 1:
        return new > old
    return _squared_error(after, passages) < _squared_error(before, passages)


def adapt(
    model: ModelFile,
    passages: Iterable[Passage],
    unlabelled: Path | None = None,
    *,
    encoding: str = "utf-8",
    n_epochs: int | None = None,
    track: Track = iter,
    seed: int = 0,
) -> Adapted:
    rng = Random(seed)
    torch.manual_seed(seed)
    before, is_tagger = Segmenter(Engine(model)), model.architecture == "tagger"
    if unlabelled and not is_tagger:
        raise ValueError("a transformer cannot learn from unlabelled text; leave that out")
    training, deciding, reported = _divide(passages, rng)
    general = list(read(GENERAL_TEXT))
    watched = general[::_WATCHED_ONE_IN]
    del general[::_WATCHED_ONE_IN]

    raw = (
        _unlabelled_batches(unlabelled, encoding, model.featurizer, Random(seed))
        if unlabelled
        else None
    )
    data = []
    for _ in range(n_epochs or (7 if is_tagger else 3)):
        replayed = supply.take(supply.damaged(rng.choices(general, k=200), rng), _REPLAYED_LENGTH)
        mixed = [*_partly_rewritten(training, rng), *own_labels(before.engine, replayed)[0]]
        data += make_batches(mixed, model.featurizer, rng)
    start = (import_tagger if is_tagger else import_transformer)(model).to(DEVICE)
    network = deepcopy(start)
    _fit(network, data, raw, track)

    n_more = max(0, _n_sentences(training) - _FEW_SENTENCES)
    max_drift = _LEAST_DRIFT[model.architecture] + _DRIFT_PER_SENTENCE * n_more
    adapted = _restrained(
        model, network, start, watched=watched, max_drift=max_drift, sample=data[:8]
    )
    after = Segmenter(Engine(adapted))
    if not _helps(after, before, deciding):
        adapted, after = model, before
    return Adapted(adapted, *(score_blocks(each.split_many, reported) for each in (before, after)))
