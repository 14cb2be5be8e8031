"""AdaGrad and Adam that touch only the embedding rows that a batch used."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor


class Rowwise(torch.optim.Optimizer):
    """AdaGrad, or Adam when given `betas`.

    `l2` is added to the gradient, as in the paper; `decay` shrinks the weights, as in AdamW.
    Both reach only the rows that were used. `forgetting` is a decay that reaches every row.
    `clip` bounds the norm of each parameter's gradient, as in Thinc.
    """

    def __init__(
        self,
        parameters: Iterable[Any],
        *,
        lr: float,
        betas: tuple[float, float] | None = None,
        eps: float = 1e-8,
        l2: float = 0.0,
        decay: float = 0.0,
        forgetting: float = 0.0,
        clip: float = 0.0,
    ) -> None:
        penalties = {"l2": l2, "decay": decay, "forgetting": forgetting}
        settings = {"lr": lr, "betas": betas, "eps": eps, "clip": clip}
        super().__init__(parameters, settings | penalties)
        self._no_penalties = dict.fromkeys(penalties, 0.0)
        self._unlabelled_state: dict[Tensor, Any] = defaultdict(dict)

    def step(self, closure: Any = None) -> Any:
        self._step_all(self.param_groups, self.state)

    def step_unlabelled(self, share: float) -> None:
        """A step at `share` of the learning rate, with no penalty on the weights.

        It keeps its own record of past gradients, so the labelled steps stay as long as they were.
        """
        groups = [g | self._no_penalties | {"lr": share * g["lr"]} for g in self.param_groups]
        self._step_all(groups, self._unlabelled_state)

    @torch.no_grad()
    def _step_all(self, groups: list[dict[str, Any]], states: dict[Tensor, Any]) -> None:
        for group in groups:
            for weights in group["params"]:
                if weights.grad is not None:
                    self._step(weights, weights.grad, group, states[weights])

    def _step(self, weights: Tensor, gradient: Tensor, group: dict[str, Any], state: Any) -> None:
        if not state:
            state.update(count=0, mean=torch.zeros_like(weights), square=torch.zeros_like(weights))
        state["count"] += 1
        if group["forgetting"]:
            weights.mul_(1 - group["lr"] * group["forgetting"])
        whole = [weights, state["mean"], state["square"]]
        if not gradient.is_sparse:
            _update(gradient, *whole, count=state["count"], group=group)
            return
        rows, places = gradient._indices()[0].unique(return_inverse=True)
        summed = weights.new_zeros(len(rows), weights.shape[1])
        summed.index_add_(0, places, gradient._values())
        parts = [tensor.index_select(0, rows) for tensor in whole]
        _update(summed, *parts, count=state["count"], group=group)
        for tensor, part in zip(whole, parts, strict=True):
            tensor.index_copy_(0, rows, part)


def _update(gradient: Tensor, *tensors: Tensor, count: int, group: dict[str, Any]) -> None:
    weights, mean, square = tensors
    rate = group["lr"]
    if group["l2"]:
        gradient = gradient.add(weights, alpha=group["l2"])
    if group["clip"]:
        gradient = gradient * (group["clip"] / gradient.norm()).clamp(max=1)
    if group["decay"]:
        weights.mul_(1 - rate * group["decay"])
    if group["betas"]:
        first, second = group["betas"]
        square.mul_(second).addcmul_(gradient, gradient, value=1 - second)
        gradient = mean.lerp_(gradient, 1 - first)
        rate *= (1 - second**count) ** 0.5 / (1 - first**count)
    else:
        square.addcmul_(gradient, gradient)
    weights.addcdiv_(gradient, square.sqrt().add_(group["eps"]), value=-rate)
