"""Teach the two students what the teacher knows, from its labels and its hints."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ...corpora import corpus_files, read
from ...network.settings import NetworkSettings
from ...network.tagger import Tagger
from ...network.transformer import Transformer
from ...text.features import Featurizer
from ...text.subwords import Subwords
from ...training.batches import DEVICE, UNKNOWN, Batch, fit_featurizer, make_batches
from ...training.export import describe, export_tagger
from ...training.loop import train
from ...training.objective import label_loss
from ...training.rowwise import Rowwise
from ...training.supply import damaged, endless_damaged, take, with_terse_runs
from ...training.transformer_tuning import hint_loss
from ..datasets.prepare import labelled_text
from .finetune import finetune, load_transformer
from .label import hints_path

_SHARDS_AT_ONCE = 10
_DAMAGED_SHARE = 0.4
"""Of the model-labelled text. Damage changes a text's tokens, which costs it its hints."""
_TAGGER_TOKENS = 4096


def hinted_batches(
    shards: Sequence[Path], featurizer: Featurizer, rng: Random, *, max_tokens: int
) -> list[Batch]:
    made = []
    for start in range(0, len(shards), _SHARDS_AT_ONCE):
        paths = shards[start : start + _SHARDS_AT_ONCE]
        passages = [passage for path in paths for passage in read(path)]
        hints = np.concatenate([np.load(hints_path(path)) for path in paths])
        made += make_batches(passages, featurizer, rng, hints=hints, max_tokens=max_tokens)
    return made


def distil_transformer(
    corpus: Path, start: str, labels: Path, output: Path, *, learn_rate: float, n_frozen: int
) -> None:
    """One pass over the teacher's labels and the labelled text."""
    rng = Random(0)
    torch.manual_seed(0)
    student, featurizer = load_transformer(start)
    shards = corpus_files(labels)[0]
    n_damaged = int(_DAMAGED_SHARE * len(shards))
    plain = (passage for path in shards[:n_damaged] for passage in read(path))
    passages = [*damaged(with_terse_runs(plain, rng), rng), *labelled_text(corpus, rng)]
    data = make_batches(passages, featurizer, rng)
    data += hinted_batches(shards[n_damaged:], featurizer, rng, max_tokens=1024)
    rng.shuffle(data)
    finetune(student, featurizer, data, corpus, output, learn_rate=learn_rate, n_frozen=n_frozen)


class _HintedTagger(nn.Module):
    """Both LSTM levels must also predict the teacher's states."""

    def __init__(self, tagger: Tagger, hint_width: int, hint_weight: float) -> None:
        super().__init__()
        self.tagger, self.hint_weight = tagger, hint_weight
        self.low = nn.Linear(2 * tagger.settings.lstm_width, hint_width)
        self.high = nn.Linear(tagger.head.in_features, hint_width)

    def forward(self, batch: Batch) -> Tensor:
        low = self.tagger.low_level(batch.features, batch.lengths)
        high = self.tagger.high_level(low)
        loss = label_loss(self.tagger, self.tagger.emit(low, high), batch)
        if low.emissions is not None:  # this head chooses the candidates, so it must be right alone
            odds, targets = low.emissions[:, 1:].diff()[:, :, 0], batch.targets[:, 1:]
            known = (targets != UNKNOWN).float()
            loss = loss + functional.binary_cross_entropy_with_logits(
                odds, targets * known, known, reduction="sum"
            )
        if batch.hints.shape[2]:
            hints = batch.hints.float()
            below = hint_loss(self.low(low.recurrent), hints, batch.lengths)
            above = hint_loss(self.high(high), low.sites.pick(hints), low.sites.lengths)
            loss = loss + self.hint_weight * (below + above)
        return loss


@torch.no_grad()
def start_tagger(settings: NetworkSettings, featurizer: Featurizer, teacher: Transformer) -> Tagger:
    """The piece embeddings start as the teacher's principal components, and n-grams as nothing."""
    tagger = Tagger(settings, featurizer.n_rows).to(DEVICE)
    pieces = teacher.pieces.weight - teacher.pieces.weight.mean(dim=0)
    components = torch.linalg.svd(pieces, full_matrices=False)[0][:, : settings.word_width]
    tables = list(tagger.embeddings.parameters())
    tables[0][:-1, : components.shape[1]] = components * (0.3 / components.std())
    for column, table in zip(featurizer.columns, tables, strict=True):
        if column.order > 1:
            table.zero_()
    return tagger


def distil_tagger(
    settings: NetworkSettings,
    corpus: Path,
    transformer: Path,
    labels: Path,
    output: Path,
    *,
    n_epochs: int,
    learn_rate: float,
    hint_weight: float,
) -> None:
    """The paper's network on the teacher's subwords, ready for `spacy train` to go on with."""
    rng = Random(0)
    torch.manual_seed(0)
    teacher, pieces = load_transformer(transformer)
    assert isinstance(pieces.words, Subwords)
    shards = corpus_files(labels)[0]
    settings = replace(settings, unit="subwords")
    plain, supply = list(read(labels)), endless_damaged(labels, rng)
    n_damaged = _DAMAGED_SHARE * sum(len(passage.text) for passage in plain)
    counted = [*plain, *labelled_text(corpus, rng), *take(supply, n_damaged)]
    featurizer = fit_featurizer(counted, settings, pieces.words)
    ngrams = {column: found.without_collisions() for column, found in featurizer.ngrams.items()}
    featurizer = replace(featurizer, ngrams=ngrams)
    tagger = start_tagger(settings, featurizer, teacher)
    hinted, data = hinted_batches(shards, featurizer, rng, max_tokens=_TAGGER_TOKENS), []
    for _ in range(n_epochs):
        fresh = labelled_text(corpus, rng) + take(supply, n_damaged)
        epoch = hinted + make_batches(fresh, featurizer, rng, max_tokens=_TAGGER_TOKENS)
        data += rng.sample(epoch, len(epoch))
    objective = _HintedTagger(tagger, hinted[0].hints.shape[2], hint_weight).to(DEVICE).train()
    optimizer = Rowwise(objective.parameters(), lr=learn_rate, betas=(0.9, 0.99), decay=0.01)
    train(objective, optimizer, data, output.with_suffix(".checkpoint"))
    export_tagger(tagger, describe(tagger, featurizer)).save(output)
