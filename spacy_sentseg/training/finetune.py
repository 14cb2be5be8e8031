"""The training loop of the transformers. It resumes from its checkpoint."""

import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ..corpora.passage import Passage
from ..network.transformer import MAX_TOKENS, Transformer, TransformerSettings
from ..text.clean import clean
from ..text.subwords import Subwords
from ..text.tokens import tokenize
from ..text.windows import batches, gather, windows
from .targets import UNKNOWN, start_targets

logger = logging.getLogger(__name__)
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")


class Batch(NamedTuple):
    features: Tensor
    lengths: Tensor
    targets: Tensor


def make_batches(
    passages: Sequence[Passage], subwords: Subwords, rng: Random, *, max_tokens: int = 1024
) -> list[Batch]:
    tokens = tokenize(clean([passage.text for passage in passages]), subwords)
    features = np.stack([tokens.ids, tokens.types], axis=1)
    targets = start_targets(passages, tokens)
    made = []
    found = windows(tokens.paragraphs, size=MAX_TOKENS, margin=0)
    for group in batches(found, max_tokens=max_tokens):
        rows, lengths = gather(features, group)
        wanted = np.full(rows.shape[:2], UNKNOWN, dtype=np.float32)
        for row, window in zip(wanted, group, strict=True):
            row[: window.length] = targets[window.first : window.last]
        made.append(Batch(*map(torch.from_numpy, (rows, lengths, wanted))))
    rng.shuffle(made)
    return made


def boundary_loss(emissions: Tensor, targets: Tensor) -> Tensor:
    """Cross-entropy, summed over the labelled tokens."""
    known = targets != UNKNOWN
    odds = emissions[..., 1] - emissions[..., 0]
    return functional.binary_cross_entropy_with_logits(odds[known], targets[known], reduction="sum")


def save_atomically(state: object, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    torch.save(state, path.with_suffix(".part"))
    path.with_suffix(".part").replace(path)


def save_transformer(network: Transformer, subwords: Subwords, path: Path) -> None:
    """A full-precision working copy, for later steps of the workflow."""
    state = {"settings": asdict(network.settings), "weights": network.state_dict()}
    save_atomically({**state, "subwords": subwords.model}, path)


def load_transformer(path: Path) -> tuple[Transformer, Subwords]:
    state = torch.load(path, map_location="cpu", weights_only=True)
    network = Transformer(TransformerSettings(**state["settings"]))
    network.load_state_dict(state["weights"])
    return network.to(DEVICE).eval(), Subwords(state["subwords"])


def finetune(
    network: Transformer,
    data: Sequence[Batch],
    loss: Callable[[Batch], Tensor],
    *,
    learn_rate: float,
    n_frozen: int,
    checkpoint: Path,
) -> None:
    """One pass over `data` with AdamW, a short warm-up and a linear decay.

    Piece and position embeddings and the lowest `n_frozen` layers stay as they are.
    """
    network.to(DEVICE).requires_grad_(False).eval()
    trained = [*network.layers[n_frozen:], network.head]
    groups = []
    for depth, module in enumerate(reversed(trained)):
        module.requires_grad_(True).train()
        rate = learn_rate * (0.93 ** (depth - 1) if depth else 10)
        groups.append({"params": module.parameters(), "lr": rate})
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    warm_up = max(1, len(data) // 16)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / warm_up, 1 - step / len(data))
    )
    parts = {"network": network, "optimizer": optimizer, "schedule": schedule}
    if checkpoint.exists():
        for name, state in torch.load(checkpoint, map_location=DEVICE, weights_only=True).items():
            parts[name].load_state_dict(state)  # type: ignore[attr-defined]

    saved, losses = time.monotonic(), []
    for step in range(schedule.last_epoch, len(data)):
        value = loss(Batch(*(tensor.to(DEVICE) for tensor in data[step])))
        value.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 30.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        losses.append(value.item())
        if (step + 1) % 20 == 0:
            logger.info("step %d of %d: loss %.2f", step + 1, len(data), np.mean(losses[-20:]))
        if time.monotonic() - saved > 180:
            states = {name: part.state_dict() for name, part in parts.items()}  # type: ignore[attr-defined]
            save_atomically(states, checkpoint)
            saved = time.monotonic()
    network.eval()
