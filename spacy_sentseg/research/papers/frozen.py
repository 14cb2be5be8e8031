"""Our own system for ORCHID: a BiLSTM over the paper's n-grams and a frozen transformer's states.

It scores as well as fine-tuning the transformer, and a fold takes a minute.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from random import Random

import torch
from torch import Tensor, nn
from torch.nn import functional

from ...corpora import Passage, read
from ...network.layers import BiLSTM, NgramEmbeddings
from ...network.settings import NetworkSettings
from ...pipeline.winnow.spaces import with_words
from ...text.features import Featurizer
from ...training.batches import (
    DEVICE,
    UNKNOWN,
    Batch,
    fit_featurizer,
    make_batches,
    mixed_precision,
)
from ...training.loop import train
from ...training.rowwise import Rowwise
from ..distil.finetune import load_transformer
from ..distil.xlmr import load_xlmr
from .encoder import Encoder
from .protocols import ORCHID

_XLMR_LAYERS = 22
_PROJECTION_WIDTH, _LSTM_WIDTH = 192, 128
_N_EPOCHS, _BATCH_WORDS, _LEARN_RATE = 4, 1600, 2e-3


@lru_cache(maxsize=1)
def xlmr_encoder(name: str, data: Path, cache: Path) -> Encoder:
    """Keeps every piece that XLM-R's own tokenizer uses on ORCHID."""
    texts = (passage.text for passage in read(data / ORCHID, "orchid"))
    network, subwords = load_xlmr(name, texts, n_pieces=1_000_000, n_layers=_XLMR_LAYERS)
    return Encoder(network, Featurizer("subwords", subwords), cache)


@lru_cache(maxsize=1)
def teacher_encoder(path: Path, cache: Path) -> Encoder:
    return Encoder(*load_transformer(path), cache)


class _Network(nn.Module):
    """Reads the transformer's states from a batch's `hints`."""

    def __init__(self, embeddings: NgramEmbeddings, width: int, sample: Tensor) -> None:
        super().__init__()
        self.embeddings = embeddings
        # A few of XLM-R's dimensions are fifty times the rest.
        self.mean = nn.Buffer(sample.mean(dim=0))
        self.scale = nn.Buffer(0.5 / sample.std(dim=0).clamp(min=1e-3))
        self.projection = nn.Linear(sample.shape[1], _PROJECTION_WIDTH)
        self.recurrent = BiLSTM(input_width=_PROJECTION_WIDTH + width, width=_LSTM_WIDTH)
        self.head = nn.Linear(2 * _LSTM_WIDTH, 1)
        nn.init.constant_(self.head.bias, -2.5)
        self.state_dropout, self.dropout = nn.Dropout(0.2), nn.Dropout(0.3)

    def odds(self, batch: Batch) -> Tensor:
        """The log-odds that each word starts a sentence: (batch, words)."""
        scale = self.state_dropout(self.scale.expand(len(batch.hints), 1, -1))
        with mixed_precision():
            states = self.projection((batch.hints - self.mean) * scale)
        ngrams = self.embeddings(batch.features)
        local = torch.cat([states.float(), 3 * ngrams], dim=2)
        return self.head(self.dropout(self.recurrent(self.dropout(local), batch.lengths)))[..., 0]

    def forward(self, batch: Batch) -> Tensor:
        """The loss, without the first word, which is given."""
        odds, targets = self.odds(batch)[:, 1:], batch.targets[:, 1:]
        known = targets != UNKNOWN
        return functional.binary_cross_entropy_with_logits(
            odds[known], targets[known], reduction="sum"
        )


class FrozenTagger:
    """Reads gold words and tags where passages have them, and otherwise dictionary words."""

    def __init__(self, encoder: Encoder, passages: Sequence[Passage], checkpoint: Path) -> None:
        rng = Random(0)
        torch.manual_seed(0)
        settings = NetworkSettings(unit="given", use_pos=bool(passages[0].words))
        passages = [with_words(passage) for passage in rng.sample(passages, len(passages))]
        self._encoder = encoder
        self._featurizer = fit_featurizer(passages, settings)
        states = encoder(passages)
        batches = make_batches(
            passages, self._featurizer, rng, hints=states, max_tokens=_BATCH_WORDS
        )
        self._network = network = _Network(
            NgramEmbeddings(settings.widths, self._featurizer.n_rows),
            sum(settings.widths.values()),
            sample=torch.from_numpy(states[:20_000]).float(),
        ).to(DEVICE)
        shares = {network.embeddings: 0.3, network.projection: 0.25}
        groups = [
            {"params": part.parameters(), "lr": _LEARN_RATE * shares.get(part, 1)}
            for part in network.children()
        ]
        optimizer = Rowwise(groups, lr=_LEARN_RATE, betas=(0.9, 0.99), decay=0.01)
        data = [batch for _ in range(_N_EPOCHS) for batch in rng.sample(batches, len(batches))]
        train(network, optimizer, data, checkpoint)

    @torch.no_grad()
    def predict(self, passages: Sequence[Passage]) -> list[Passage]:
        worded = [with_words(passage) for passage in passages]
        states = torch.from_numpy(self._encoder(worded)).split([len(p.words) for p in worded])
        found = []
        for passage, own in zip(worded, states, strict=True):
            tokens = self._featurizer.tokenize([passage.text], [passage.words])
            features, length = torch.from_numpy(self._featurizer(tokens)), torch.tensor([len(own)])
            batch = Batch(features[None], length, torch.empty(0), own[None]).to(DEVICE)
            chances = self._network.odds(batch)[0, 1:].sigmoid().tolist()
            starts = zip(tokens.offsets[1:].tolist(), chances, strict=True)
            found.append(replace(passage, starts=dict(starts)))
        return found
