"""A frozen transformer's states at each word.

They depend on no label, so each text is encoded once and kept on disk for every fold.
"""

import logging
from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from ...corpora import Passage
from ...files import atomic_write
from ...network.transformer import Transformer
from ...runtime.engine import Engine
from ...text.features import Featurizer
from ...training.batches import DEVICE, mixed_precision
from ...training.export import describe, torch_network

logger = logging.getLogger(__name__)

_LAYER_GAP = 4
_TEXTS_AT_ONCE = 128


class _TwoLayers(nn.Module):
    """The last layer and a lower one, side by side."""

    def __init__(self, network: Transformer) -> None:
        super().__init__()
        self.network = network

    def forward(self, features: Tensor, lengths: Tensor) -> Tensor:
        layers = self.network.encode(features, lengths)
        return torch.cat([layers[max(0, len(layers) - 1 - _LAYER_GAP)], layers[-1]], dim=2).float()


class Encoder:
    def __init__(self, network: Transformer, featurizer: Featurizer, cache: Path) -> None:
        self.width = 2 * network.settings.width
        self._featurizer = featurizer
        model = replace(describe(network, featurizer), settings={"n_tags": self.width})
        self._engine = Engine(model, torch_network(_TwoLayers(network.to(DEVICE))))
        weights = sha256()
        for name, tensor in network.state_dict().items():
            if not name.startswith("head."):  # it is unused, and may be random
                weights.update(tensor.cpu().contiguous().numpy())
        self._folder = cache / weights.hexdigest()[:16]

    def _path(self, passage: Passage) -> Path:
        key = repr((passage.text, [word.start for word in passage.words]))
        return self._folder / f"{sha256(key.encode()).hexdigest()}.npy"

    def _encode(self, passages: Sequence[Passage]) -> None:
        """A word takes the state of the subword that holds its first character."""
        tokens = self._featurizer.tokenize([passage.text for passage in passages])
        with mixed_precision():
            states = self._engine.emissions(tokens).astype(np.float16)
        base = 0
        for passage in passages:
            starts = [base + word.start for word in passage.words]
            rows = tokens.offsets.searchsorted(starts, side="right") - 1
            with atomic_write(self._path(passage)) as file:
                np.save(file, states[rows.clip(min=tokens.offsets.searchsorted(base))])
            base += len(passage.text) + 1

    def __call__(self, passages: Sequence[Passage]) -> NDArray[np.float16]:
        """(words, width), for the passages laid end to end."""
        missing = [passage for passage in passages if not self._path(passage).exists()]
        missing.sort(key=lambda passage: len(passage.text))
        for first in range(0, len(missing), _TEXTS_AT_ONCE):
            logger.info("encoding text %d of %d", first + 1, len(missing))
            self._encode(missing[first : first + _TEXTS_AT_ONCE])
        return np.concatenate([np.load(self._path(p), mmap_mode="r") for p in passages])
