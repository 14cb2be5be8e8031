"""Label raw text with a transformer, in shards that survive an interruption.

Beside each shard's passages lie hints: the transformer's states at every token, reduced by PCA.
They tell a student far more per token than one probability does.
"""

import hashlib
import logging
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from ...corpora import read, write_jsonl
from ...corpora.passage import Passage
from ...files import atomic_write, write_lines
from ...network.layers import length_mask
from ...network.transformer import Transformer
from ...runtime.engine import Engine
from ...training.batches import DEVICE, Batch
from ...training.export import describe, torch_network
from ...training.own_labels import own_labels
from ...training.quantize import quantize
from ...training.transformer_tuning import hint_layer
from ..datasets.prepare import NATIVE, RAW, SHORT, TRAIN
from .finetune import load_transformer
from .sample import calibration_sample

logger = logging.getLogger(__name__)

SHARD_LENGTH = 100_000
HINT_WIDTH = 96
_ORIGIN = ".origin"


class Labeller(nn.Module):
    """Gives each token's two emissions, followed by its hints."""

    def __init__(self, network: Transformer, sample: Sequence[Batch]) -> None:
        super().__init__()
        self.network = network
        with torch.no_grad():
            inputs = [(b.features.to(DEVICE), b.lengths.to(DEVICE)) for b in sample]
            states = torch.cat([self._states(*x)[1][length_mask(*x)] for x in inputs])
            mean, spread = states.mean(dim=0), states.std(dim=0)
            _, sizes, axes = torch.linalg.svd((states - mean) / spread, full_matrices=False)
            # Half-way to whitening, so that the first few components do not drown the rest.
            axes = axes[:HINT_WIDTH] / sizes[:HINT_WIDTH, None].sqrt() / spread
            axes /= ((states - mean) @ axes.T).std()
            self.reduce = nn.Linear(axes.shape[1], len(axes), device=DEVICE)
            self.reduce.load_state_dict({"weight": axes, "bias": -axes @ mean})

    def _states(self, features: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        layers = self.network.encode(features, lengths)
        return layers[-1], hint_layer(layers)

    def forward(self, features: Tensor, lengths: Tensor) -> Tensor:
        last, middle = self._states(features, lengths)
        return torch.cat([self.network.head(last), self.reduce(middle)], dim=2)


def shards(passages: Sequence[Passage]) -> Iterator[Sequence[Passage]]:
    start, size = 0, 0
    for end, passage in enumerate(passages, 1):
        size += len(passage.text)
        if size >= SHARD_LENGTH or end == len(passages):
            yield passages[start:end]
            start, size = end, 0


def hints_path(shard: Path) -> Path:
    return shard.parent.with_name(f"{shard.parent.name}-hints") / f"{shard.name.split('.')[0]}.npy"


def _drop_stale(output: Path, sources: Sequence[Path], n_shards: int) -> None:
    """Remove the shards that were made from other files, and those that are no longer wanted."""
    digests = []
    for source in sources:
        with source.open("rb") as file:
            digests.append(hashlib.file_digest(file, "sha256").hexdigest())
    record = output / _ORIGIN
    same = record.exists() and record.read_text().split() == digests
    for shard in output.glob(f"{'[0-9]' * 5}.jsonl.gz"):
        if not same or int(shard.name[:5]) >= n_shards:
            shard.unlink()
            hints_path(shard).unlink(missing_ok=True)
    write_lines(digests, record)


def label_corpus(
    corpus: Path, teacher: Path, output: Path, *, n_characters: int, n_threads: int | None = None
) -> None:
    """Label the first `n_characters` of the raw text.

    Shards that the same teacher has made from the same corpus are kept.
    """
    network, featurizer = load_transformer(teacher)
    parts = list(shards(list(read(corpus / RAW))))[: -(-n_characters // SHARD_LENGTH)]
    # The labelled text is in the sample, which decides the hints' axes.
    _drop_stale(output, [teacher, *(corpus / n for n in (RAW, TRAIN, SHORT, NATIVE))], len(parts))
    sample = calibration_sample(corpus, featurizer, 8)
    labeller = Labeller(network, sample)
    n_columns = 2 + labeller.reduce.out_features
    model = replace(describe(network, featurizer), settings={"n_tags": n_columns})
    if DEVICE.type == "cpu":
        engine = Engine(replace(model, graph=quantize(labeller, sample)))
    else:
        engine = Engine(model, torch_network(labeller))

    def label_shard(number: int) -> None:
        path = output / f"{number:05}.jsonl.gz"
        if path.exists():
            return
        labelled, found = own_labels(engine, parts[number])
        with atomic_write(hints_path(path)) as file:
            np.save(file, found[:, 2:].astype(np.float16))
        write_jsonl(labelled, path)
        logger.info("labelled shard %d of %d", number + 1, len(parts))

    pool = ThreadPoolExecutor(n_threads or os.cpu_count())
    try:
        list(pool.map(label_shard, range(len(parts))))
    finally:
        pool.shutdown(cancel_futures=True)
