"""Teach the two students what the teacher knows, from its labels and its hints."""

from dataclasses import replace
from pathlib import Path
from random import Random

import torch
from torch import Tensor, nn
from torch.nn import functional

from ...corpora import corpus_files, read
from ...network.settings import NetworkSettings
from ...network.tagger import Tagger
from ...network.transformer import Transformer
from ...text.features import Featurizer
from ...text.subwords import Subwords
from ...training.batches import DEVICE, UNKNOWN, Batch, fit_featurizer
from ...training.export import describe, export_tagger
from ...training.loop import train
from ...training.objective import label_loss
from ...training.supply import damaged
from ...training.transformer_tuning import hint_loss
from ..datasets.prepare import labelled_text
from .finetune import finetune, load_transformer
from .lessons import lessons

_COUNTED_SHARDS = 100
"""The n-grams are counted in the first shards, which are a varied sample."""
_EMBEDDING_RATE = 3
"""As a multiple of the learning rate of the other weights."""


def distil_transformer(
    corpus: Path,
    start: str,
    labels: Path,
    output: Path,
    *,
    n_epochs: int,
    max_tokens: int,
    learn_rate: float,
    n_frozen: int,
) -> None:
    torch.manual_seed(0)
    student, featurizer = load_transformer(start)
    data = lessons(corpus, labels, featurizer, n_epochs=n_epochs, max_tokens=max_tokens)
    finetune(student, featurizer, data, corpus, output, learn_rate=learn_rate, n_frozen=n_frozen)


class _HintedTagger(nn.Module):
    """Both levels must also predict the teacher's states."""

    def __init__(self, tagger: Tagger, hint_width: int, hint_weight: float) -> None:
        super().__init__()
        self.tagger, self.hint_weight = tagger, hint_weight
        self.low = nn.Linear(tagger.settings.state_width, hint_width)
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
            below = hint_loss(self.low(low.states), hints, batch.lengths)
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


def _with_ngrams(
    subwords: Subwords, settings: NetworkSettings, corpus: Path, labels: Path
) -> Featurizer:
    rng = Random(0)
    plain = [p for shard in corpus_files(labels)[0][:_COUNTED_SHARDS] for p in read(shard)]
    counted = [*plain, *labelled_text(corpus, rng), *damaged(plain[::3], rng)]
    featurizer = fit_featurizer(counted, settings, subwords)
    ngrams = {column: found.without_collisions() for column, found in featurizer.ngrams.items()}
    return replace(featurizer, ngrams=ngrams)


def _optimizer(objective: _HintedTagger, learn_rate: float) -> torch.optim.Optimizer:
    """A large batch uses so many embeddings that it is quickest to update them all."""
    tables = objective.tagger.embeddings
    for table in tables.modules():
        if isinstance(table, nn.Embedding):
            table.sparse = False
    others = [p for name, p in objective.named_parameters() if ".embeddings." not in name]
    groups = [{"params": tables.parameters(), "lr": _EMBEDDING_RATE * learn_rate}]
    groups.append({"params": others, "lr": learn_rate})
    return torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0.03, fused=True)


def distil_tagger(
    settings: NetworkSettings,
    corpus: Path,
    transformer: Path,
    labels: Path,
    output: Path,
    *,
    n_epochs: int,
    max_tokens: int,
    learn_rate: float,
    hint_weight: float,
) -> None:
    """The paper's network on the transformer's subwords."""
    torch.manual_seed(0)
    torch.backends.cuda.matmul.allow_tf32 = True
    teacher, pieces = load_transformer(transformer)
    assert isinstance(pieces.words, Subwords)
    settings = replace(settings, unit="subwords")
    featurizer = _with_ngrams(pieces.words, settings, corpus, labels)
    data = lessons(corpus, labels, featurizer, n_epochs=n_epochs, max_tokens=max_tokens)
    tagger = start_tagger(settings, featurizer, teacher)
    hint_width = max(batch.hints.shape[2] for batch in data)
    objective = _HintedTagger(tagger, hint_width, hint_weight).to(DEVICE).train()
    train(objective, _optimizer(objective, learn_rate), data, output.with_suffix(".checkpoint"))
    export_tagger(tagger.cpu(), describe(tagger, featurizer)).save(output)
