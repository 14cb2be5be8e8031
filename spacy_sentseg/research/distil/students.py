"""Teach the two students what the teacher knows, from its labels and its hints."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor, nn

from ...corpora import corpus_files, read
from ...network.settings import NetworkSettings
from ...network.tagger import Tagger
from ...network.transformer import Transformer
from ...text.features import Featurizer
from ...text.subwords import Subwords
from ...training.batches import DEVICE, Batch, make_batches
from ...training.export import describe, export_tagger
from ...training.loop import train
from ...training.objective import label_loss
from ...training.rowwise import Rowwise
from ...training.supply import endless_rewritten, rewritten, take
from ..datasets.prepare import labelled_text
from .finetune import finetune, hint_loss, load_transformer
from .label import hints_path

_SHARDS_AT_ONCE = 10
_AUGMENTED_SHARE = 3
"""One shard in this many is rewritten the ways people write, which costs it its hints."""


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
    corpus: Path, pruned: Path, labels: Path, output: Path, *, learn_rate: float
) -> None:
    """One pass over the teacher's labels and the gold text."""
    rng = Random(0)
    torch.manual_seed(0)
    student, featurizer = load_transformer(pruned)
    shards = corpus_files(labels)[0]
    plain = shards[::_AUGMENTED_SHARE]
    passages = [*rewritten((p for path in plain for p in read(path)), rng)]
    data = make_batches(passages + labelled_text(corpus, rng), featurizer, rng)
    data += hinted_batches([s for s in shards if s not in plain], featurizer, rng, max_tokens=1024)
    rng.shuffle(data)
    finetune(student, featurizer, data, corpus, output, learn_rate=learn_rate, n_frozen=0)


def polish_transformer(
    corpus: Path, source: Path, labels: Path, output: Path, *, n_characters: int, learn_rate: float
) -> None:
    """A short last pass with no hints, in which all the text is written as people write."""
    rng = Random(1)
    torch.manual_seed(1)
    student, featurizer = load_transformer(source)
    supply = endless_rewritten(labels, rng)
    passages = take(supply, n_characters) + labelled_text(corpus, rng)
    data = make_batches(passages, featurizer, rng)
    finetune(student, featurizer, data, corpus, output, learn_rate=learn_rate, n_frozen=3)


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
        hints = batch.hints.float()
        mismatch = hint_loss(self.low(low.recurrent), hints, batch.lengths) + hint_loss(
            self.high(high), low.sites.pick(hints), low.sites.lengths
        )
        loss = label_loss(self.tagger, self.tagger.emit(low, high), batch)
        return loss + self.hint_weight * mismatch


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
    featurizer = Featurizer.fit(
        [passage.text for path in shards for passage in read(path)],
        unit=pieces.words,
        columns=list(settings.widths),
        min_word_count=settings.min_word_count,
        min_ngram_count=settings.min_ngram_count,
    )
    tagger = start_tagger(settings, featurizer, teacher)
    epoch = hinted_batches(shards, featurizer, rng, max_tokens=4096)
    data = [batch for _ in range(n_epochs) for batch in rng.sample(epoch, len(epoch))]
    objective = _HintedTagger(tagger, epoch[0].hints.shape[2], hint_weight).to(DEVICE).train()
    optimizer = Rowwise(objective.parameters(), lr=learn_rate, betas=(0.9, 0.99), decay=0.01)
    train(objective, optimizer, data, output.with_suffix(".checkpoint"))
    export_tagger(tagger, describe(tagger, featurizer)).save(output)
