"""The training loop of the teacher, of distillation and of adaptation."""

import hashlib
import logging
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from ..files import atomic_write
from .batches import DEVICE, Batch

logger = logging.getLogger(__name__)

Track = Callable[[range], Iterable[int]]
"""Wraps the steps, to show their progress."""

_CHECKPOINT_SECONDS = 180


def _origin(objective: nn.Module, optimizer: torch.optim.Optimizer, data: Sequence[Batch]) -> str:
    """A digest of what decides a run: the starting weights, the settings and the batches."""

    def digest(tensors: Iterable[Tensor]) -> str:
        found = hashlib.sha256()
        for tensor in tensors:
            found.update(tensor.detach().cpu().contiguous().numpy().data)
        return found.hexdigest()

    batches = {key: digest(batch) for key, batch in {id(batch): batch for batch in data}.items()}
    settings = optimizer.state_dict()["param_groups"], repr(objective)
    parts = digest(objective.parameters()), settings, [batches[id(batch)] for batch in data]
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def train(
    objective: nn.Module,
    optimizer: torch.optim.Optimizer,
    data: Sequence[Batch],
    checkpoint: Path | None = None,
    track: Track = iter,
    before_update: Callable[[], None] = lambda: None,
) -> None:
    """One pass over `data`, with a short warm-up and a linear decay of the learning rates.

    It resumes from `checkpoint` if the very same run left it, and otherwise starts again.
    """
    origin = checkpoint and _origin(objective, optimizer, data)
    warm_up = max(1, min(len(data) // 16, 200))
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / warm_up, 1 - step / len(data))
    )
    learning = nn.ParameterList(p for p in objective.parameters() if p.requires_grad)
    parts: dict[str, Any] = {"weights": learning, "optimizer": optimizer, "schedule": schedule}
    if checkpoint and checkpoint.exists():
        states = torch.load(checkpoint, map_location=DEVICE, weights_only=True)
        if states.get("origin") == origin:
            for name, part in parts.items():
                part.load_state_dict(states[name])
        else:
            logger.info("%s is from other weights, data or settings: starting again", checkpoint)

    saved, losses = time.monotonic(), []
    for step in track(range(schedule.last_epoch, len(data))):
        before_update()
        loss = objective(data[step].to(DEVICE))
        loss.backward()
        dense = [p for p in learning if p.grad is not None and not p.grad.is_sparse]
        nn.utils.clip_grad_norm_(dense, 30.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        losses.append(loss.item())
        if len(losses) > len(data) // 30:
            logger.info("step %d of %d: loss %.2f", step + 1, len(data), sum(losses) / len(losses))
            losses = []
        if checkpoint and time.monotonic() - saved > _CHECKPOINT_SECONDS:
            states = {name: part.state_dict() for name, part in parts.items()}
            with atomic_write(checkpoint) as file:
                torch.save({**states, "origin": origin}, file)
            saved = time.monotonic()
    objective.eval()
    if checkpoint:
        checkpoint.unlink(missing_ok=True)
