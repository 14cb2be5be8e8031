"""Make a transformer's probabilities mean what they say. Fine-tuning leaves it too sure."""

from pathlib import Path
from random import Random

import torch
from torch.nn import functional

from ...network.transformer import Transformer
from ...text.features import Featurizer
from ...training.batches import DEVICE, UNKNOWN, make_batches, mixed_precision
from ..datasets.prepare import development_sets

_MAX_PASSAGES = 300


def calibrate(network: Transformer, featurizer: Featurizer, corpus: Path) -> None:
    """Fit a slope and an offset to the log-odds on held-out text, and fold them into the head."""
    odds, targets = [], []
    held_out = [
        p for part in development_sets(corpus) for p in part[:: 1 + len(part) // _MAX_PASSAGES]
    ]
    with torch.no_grad(), mixed_precision():
        for batch in make_batches(held_out, featurizer, Random(0)):
            batch = batch.to(DEVICE)
            known = batch.targets[:, 1:] != UNKNOWN
            emissions = network.eval()(batch.features, batch.lengths).float()
            odds.append(emissions[:, 1:][known].diff()[:, 0])
            targets.append(batch.targets[:, 1:][known])
    line = torch.tensor([1.0, 0.0], device=DEVICE, requires_grad=True)
    search = torch.optim.LBFGS([line], max_iter=50, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        search.zero_grad()
        scaled = torch.cat(odds) * line[0] + line[1]
        value = functional.binary_cross_entropy_with_logits(scaled, torch.cat(targets))
        value.backward()
        return value

    search.step(loss)
    with torch.no_grad():
        network.head.weight.mul_(line[0])
        network.head.bias.mul_(line[0])
        network.head.bias[1] += line[1]
