"""Fine-tune a model to a team's own idea of a sentence."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

import torch
from torch import Tensor

from ..corpora.passage import Passage
from ..evaluation.metrics import Counts
from ..evaluation.scoring import score
from ..network.cvt import CrossViewSettings
from ..runtime.engine import Engine
from ..runtime.model_file import ModelFile
from ..runtime.segmenter import Segmenter
from . import supply
from .augment import crop, join
from .batches import DEVICE, UNKNOWN, Batch, make_batches
from .export import export_tagger, import_tagger
from .loop import train
from .objective import Objective
from .rowwise import Rowwise
from .threshold import with_best_threshold

MIN_SENTENCES = 50
_RUN = 8
"""Sentences are held out in runs of at most this many, and at least half as many."""
_HELD_OUT_ONE_IN, _MAX_HELD_OUT_RUNS = 5, 300
_LEARN_RATE = 2e-3
_CROSS_VIEW = CrossViewSettings(drop_rate=0.15, dropout=0.1, use_marginals=True)


class Adapted(NamedTuple):
    model: ModelFile
    before: Counts
    after: Counts
    """On the held-out sentences, which also chose the new threshold."""


class _SemiSupervised(Objective):
    def forward(self, batch: Batch, cross_view: CrossViewSettings | None = _CROSS_VIEW) -> Tensor:
        labelled = (batch.targets[:, 1:] != UNKNOWN).any()
        return super().forward(batch, None if labelled else cross_view)


def _runs(passages: Iterable[Passage]) -> Iterator[Passage]:
    """Long passages are cut, and short ones joined, so that every run holds boundaries."""
    waiting: list[Passage] = []
    for passage in passages:
        cuts = [0, *passage.boundaries[_RUN - 1 :: _RUN]]
        for start, end in zip(cuts, [*cuts[1:], len(passage.text)], strict=True):
            waiting.append(crop(passage, start, end))
            if sum(len(part.boundaries) + 1 for part in waiting) >= _RUN // 2:
                yield join(waiting)
                waiting = []
    if waiting:
        yield join(waiting)


def adapt(
    model: ModelFile,
    passages: Iterable[Passage],
    unlabelled: Path | None,
    *,
    encoding: str,
    n_epochs: int,
) -> Adapted:
    rng = Random(0)
    torch.manual_seed(0)
    before = Segmenter(Engine(model))
    tagger = import_tagger(model).to(DEVICE)
    runs = list(_runs(passages))
    rng.shuffle(runs)
    complete = [run for run in runs if not run.partial]
    if (n_sentences := sum(len(run.boundaries) + 1 for run in complete)) < MIN_SENTENCES:
        raise ValueError(f"adapting takes {MIN_SENTENCES} labelled sentences; found {n_sentences}")
    n_held_out = min(len(complete) // _HELD_OUT_ONE_IN, _MAX_HELD_OUT_RUNS)
    held_out = complete[:n_held_out]
    training = complete[n_held_out:] + [run for run in runs if run.partial]

    raw = supply.endless_unlabelled(unlabelled, rng, encoding) if unlabelled else None
    data = []
    for _ in range(n_epochs):
        epoch = make_batches(list(supply.rewritten(training, rng)), model.featurizer, rng)
        if raw:
            pieces = supply.take(raw, sum(len(run.text) for run in training))
            epoch += make_batches(pieces, model.featurizer, rng)
        data += rng.sample(epoch, len(epoch))
    objective = _SemiSupervised(tagger).to(DEVICE).train()
    optimizer = Rowwise(objective.parameters(), lr=_LEARN_RATE, betas=(0.9, 0.99))
    with TemporaryDirectory() as folder:
        train(objective, optimizer, data, Path(folder, "checkpoint"))

    adapted = with_best_threshold(export_tagger(tagger, model), held_out)
    after = Segmenter(Engine(adapted))
    return Adapted(adapted, score(before.split_many, held_out), score(after.split_many, held_out))
