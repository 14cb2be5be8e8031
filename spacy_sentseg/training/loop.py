"""The training loop of the teacher and of distillation. It resumes from its checkpoint."""

import logging
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import nn

from ..files import atomic_write
from .batches import DEVICE, Batch

logger = logging.getLogger(__name__)

_CHECKPOINT_SECONDS = 180


def train(
    objective: nn.Module, optimizer: torch.optim.Optimizer, data: Sequence[Batch], checkpoint: Path
) -> None:
    """One pass over `data`, with a short warm-up and a linear decay of the learning rates."""
    warm_up = max(1, min(len(data) // 16, 200))
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / warm_up, 1 - step / len(data))
    )
    parts: dict[str, Any] = {"objective": objective, "optimizer": optimizer, "schedule": schedule}
    if checkpoint.exists():
        for name, state in torch.load(checkpoint, map_location=DEVICE, weights_only=True).items():
            parts[name].load_state_dict(state)

    saved, losses = time.monotonic(), []
    for step in range(schedule.last_epoch, len(data)):
        loss = objective(data[step].to(DEVICE))
        loss.backward()
        dense = [p for p in objective.parameters() if p.grad is not None and not p.grad.is_sparse]
        nn.utils.clip_grad_norm_(dense, 30.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        losses.append(loss.item())
        if len(losses) > len(data) // 30:
            logger.info("step %d of %d: loss %.2f", step + 1, len(data), sum(losses) / len(losses))
            losses = []
        if time.monotonic() - saved > _CHECKPOINT_SECONDS:
            with atomic_write(checkpoint) as file:
                torch.save({name: part.state_dict() for name, part in parts.items()}, file)
            saved = time.monotonic()
    objective.eval()
    checkpoint.unlink(missing_ok=True)
