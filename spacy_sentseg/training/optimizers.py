"""The paper's AdaGrad for Thinc, and how Thinc's optimizers drive the torch network."""

from collections.abc import Iterator
from typing import Any

from thinc.api import Optimizer

_EPSILON = 1e-8


class AdaGrad(Optimizer):
    def __call__(
        self, key: tuple[int, str], weights: Any, gradient: Any, *, lr_scale: float = 1.0
    ) -> tuple[Any, Any]:
        """For a pipeline's other components, whose weights are Thinc's own."""
        gradient += self.L2 * weights
        self.mom2[key] = self.mom2.get(key, 0) + gradient**2
        weights -= lr_scale * self.learn_rate * gradient / (self.mom2[key] ** 0.5 + self.eps)
        gradient *= 0
        return weights, gradient


def make_adagrad(learn_rate: float | Iterator[float] = 0.02, L2: float = 0.01) -> AdaGrad:
    """`spacy_sentseg.AdaGrad.v1`, with the defaults of the paper's section 4.2."""
    return AdaGrad(
        learn_rate,  # type: ignore[arg-type]
        L2=L2,
        eps=_EPSILON,
        grad_clip=0.0,
        use_averages=False,
        L2_is_weight_decay=False,
    )


def rowwise_settings(optimizer: Optimizer) -> dict[str, Any]:
    """The same rule, as the arguments of `Rowwise`."""
    is_adagrad = isinstance(optimizer, AdaGrad)
    if not is_adagrad and (optimizer.use_radam or not optimizer.b2):
        raise ValueError("thai_sentseg trains with Adam.v1 or spacy_sentseg.AdaGrad.v1")
    return {
        "lr": optimizer.learn_rate,
        "betas": None if is_adagrad else (optimizer.b1, optimizer.b2),
        "eps": optimizer.eps,
        "l2": 0.0 if optimizer.L2_is_weight_decay else optimizer.L2,
        "decay": optimizer.L2 if optimizer.L2_is_weight_decay else 0.0,
        "clip": optimizer.grad_clip,
    }
