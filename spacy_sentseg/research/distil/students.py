"""Teach the two students what the teacher knows, from its labels and its hints."""

from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor, nn

from ...network.settings import NetworkSettings
from ...network.tagger import Tagger
from ...runtime.model_file import ModelFile
from ...text.features import Featurizer
from ...text.subwords import Subwords
from ...training.batches import DEVICE, Batch, fit_featurizer
from ...training.export import describe, export_tagger
from ...training.loop import train
from ...training.objective import label_loss, token_loss
from ...training.rowwise import Rowwise
from ...training.transformer_tuning import hint_loss
from .finetune import finetune, load_subwords, load_transformer
from .lessons import counted_text, tagger_lessons, transformer_lessons
from .start import start_tagger

_EMBEDDING_RATE = 3
"""As a multiple of the learning rate of the other weights."""
_REMOVED_SHARE = 0.07
"""Of the tokens."""
_FORGETTING = 0.7
"""N-gram embeddings shrink at this rate an epoch. Weight decay hardly ever reaches a rare one."""


def distil_transformer(
    corpus: Path, start: str, labels: Path, output: Path, *, learn_rate: float, n_frozen: int
) -> None:
    torch.manual_seed(0)
    student, featurizer = load_transformer(start)
    data = transformer_lessons(corpus, labels, featurizer)
    finetune(student, featurizer, data, corpus, output, learn_rate=learn_rate, n_frozen=n_frozen)


class _HintedTagger(nn.Module):
    """Where a batch has hints, both LSTM levels must also predict them."""

    def __init__(self, tagger: Tagger, hint_width: int, hint_weight: float) -> None:
        super().__init__()
        self.tagger, self.hint_weight = tagger, hint_weight
        if hint_width:
            self.low = nn.Linear(2 * tagger.settings.lstm_width, hint_width)
            self.high = nn.Linear(tagger.head.in_features, hint_width)

    def forward(self, batch: Batch) -> Tensor:
        features = self.tagger.embeddings.remove_some(batch.features, _REMOVED_SHARE)
        low = self.tagger.low_level(features, batch.lengths)
        high = self.tagger.high_level(low)
        loss = label_loss(self.tagger, self.tagger.emit(low, high), batch)
        if low.emissions is not None:  # this head chooses the candidates, so it must be right alone
            loss = loss + token_loss(low.emissions, batch)
        if batch.hints.shape[2]:
            hints = batch.hints.float()
            below = hint_loss(self.low(low.recurrent), hints, batch.lengths)
            above = hint_loss(self.high(high), low.sites.pick(hints), low.sites.lengths)
            loss = loss + self.hint_weight * (below + above)
        return loss


def _with_ngrams(
    subwords: Subwords, settings: NetworkSettings, corpus: Path, labels: Path
) -> Featurizer:
    featurizer = fit_featurizer(counted_text(corpus, labels), settings, subwords)
    ngrams = {column: found.without_collisions() for column, found in featurizer.ngrams.items()}
    return replace(featurizer, ngrams=ngrams)


def _optimizer(objective: _HintedTagger, learn_rate: float, n_steps_an_epoch: float) -> Rowwise:
    embeddings, rate = objective.tagger.embeddings, _EMBEDDING_RATE * learn_rate
    forgetting = _FORGETTING / (rate * n_steps_an_epoch)
    tables = [
        {"params": table.parameters(), "lr": rate, "forgetting": forgetting * (column.order > 1)}
        for column, table in zip(embeddings.columns, embeddings.tables, strict=True)
    ]
    others = {"params": [p for n, p in objective.named_parameters() if ".embeddings." not in n]}
    return Rowwise([*tables, others], lr=learn_rate, betas=(0.9, 0.99), decay=0.02)


def distil_tagger(
    settings: NetworkSettings,
    corpus: Path,
    transformer: Path,
    labels: Path,
    output: Path,
    *,
    start: str | None,
    n_epochs: int,
    learn_rate: float,
    hint_weight: float,
) -> None:
    """The paper's network on the teacher's subwords, ready for `spacy train` to go on with."""
    torch.manual_seed(0)
    settings, earlier = replace(settings, unit="subwords"), ModelFile.load(start) if start else None
    featurizer = _with_ngrams(load_subwords(transformer), settings, corpus, labels)
    tagger = start_tagger(settings, featurizer, transformer, earlier)
    data = tagger_lessons(corpus, labels, featurizer, n_epochs=n_epochs, hinted=hint_weight > 0)
    hint_width = max(batch.hints.shape[2] for batch in data)
    objective = _HintedTagger(tagger, hint_width, hint_weight).to(DEVICE).train()
    optimizer = _optimizer(objective, learn_rate, len(data) / n_epochs)
    train(objective, optimizer, data, output.with_suffix(".checkpoint"))
    export_tagger(tagger, describe(tagger, featurizer)).save(output)
