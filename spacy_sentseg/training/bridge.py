"""The paper's network inside a Thinc model."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any

import numpy as np
import torch
from thinc.api import ArgsKwargs, Model, Optimizer, PyTorchShim, PyTorchWrapper, torch2xp
from thinc.backends import get_array_ops

from ..corpora.passage import Passage
from ..network.cvt import CrossViewSettings
from ..network.settings import NetworkSettings
from ..network.tagger import Tagger
from ..runtime.model_file import ModelFile, ModelFileError
from .batches import fit_featurizer, make_batches
from .export import describe, export_tagger, import_tagger
from .objective import Objective, more_dropout
from .optimizers import rowwise_settings
from .rowwise import Rowwise

_MAX_TOKENS = 8192


class _RowwiseShim(PyTorchShim):
    """Thinc's own update would touch every row of every embedding table at every step."""

    _updates: tuple[Optimizer, Rowwise] | None = None

    def finish_update(self, optimizer: Optimizer) -> None:
        settings = rowwise_settings(optimizer)
        if self._updates is None or self._updates[0] is not optimizer:
            self._updates = optimizer, Rowwise(self._model.parameters(), **settings)
        updates = self._updates[1]
        updates.param_groups[0].update(settings)  # schedules change them
        updates.step()
        updates.zero_grad(set_to_none=True)
        if optimizer.averages is not None:
            self._average(optimizer)

    def finish_unlabelled(self, share: float) -> None:
        if self._updates:
            self._updates[1].step_unlabelled(share)
        self._model.zero_grad(set_to_none=True)

    def _average(self, optimizer: Any) -> None:
        """Thinc's moving average, under the keys that the shim's `use_params` looks for."""
        for name, tensor in self._model.state_dict().items():
            key, weights = f"pytorch_{self.id}_{name}", torch2xp(tensor)
            optimizer.nr_update[key] += 1
            if key not in optimizer.averages:
                optimizer.averages[key] = weights.copy()
            ops: Any = get_array_ops(weights)
            ops.update_averages(optimizer.averages[key], weights, optimizer.nr_update[key])


def _convert_inputs(model: Model, inputs: Any, is_train: bool) -> tuple[ArgsKwargs, Callable]:
    batch, cross_view = inputs
    shim: Any = model.shims[0]
    return ArgsKwargs(args=(batch.to(shim.device), cross_view), kwargs={}), lambda _: None


class Trainer:
    """Puts a torch network into the component's Thinc model, and feeds it passages.

    It learns sentence starts, or with `labels` the label of each word.
    """

    def __init__(
        self, thinc_model: Model, tagger: Tagger, file: ModelFile, labels: Sequence[str] = ()
    ) -> None:
        if tagger.settings.n_tags != (n_tags := len(labels) or 2):
            raise ValueError(f"This task takes {n_tags} tags, so n_tags must be {n_tags}")
        self._labels = labels
        self._thinc_model, self._tagger, self.file = thinc_model, tagger, file
        self._rng = Random(0)
        objective = Objective(tagger)
        wrapper = PyTorchWrapper(objective, convert_inputs=_convert_inputs)
        wrapper.shims[0] = self._shim = _RowwiseShim(objective)
        thinc_model.layers[:] = [wrapper]

    @classmethod
    def new(
        cls,
        thinc_model: Model,
        settings: NetworkSettings,
        passages: Sequence[Passage],
        labels: Sequence[str] = (),
    ) -> "Trainer":
        """The vocabulary is that of `passages`, which need no labels."""
        featurizer = fit_featurizer(passages, settings)
        tagger = Tagger(settings, featurizer.n_rows)
        return cls(thinc_model, tagger, describe(tagger, featurizer), labels)

    @classmethod
    def resume(cls, thinc_model: Model, file: ModelFile, labels: Sequence[str] = ()) -> "Trainer":
        try:
            tagger = import_tagger(file)
        except RuntimeError as error:
            raise ModelFileError("The model's settings do not describe its weights") from error
        return cls(thinc_model, tagger, file, labels)

    @property
    def has_gradients(self) -> bool:
        return any(weights.grad is not None for weights in self._tagger.parameters())

    def backpropagate(
        self,
        passages: Sequence[Passage],
        cross_view: CrossViewSettings | None = None,
        *,
        drop: float = 0.0,
    ) -> float:
        """Add to the gradients, and give the loss."""
        file, total = self.file, 0.0
        for batch in make_batches(
            passages,
            file.featurizer,
            self._rng,
            max_tokens=_MAX_TOKENS,
            window=file.window,
            labels=self._labels,
        ):
            with more_dropout(self._tagger, drop):
                loss, backpropagate = self._thinc_model.begin_update((batch, cross_view))
            backpropagate(np.ones_like(loss))
            total += loss.item()
        return total

    def learn_unlabelled(self, passages: Sequence[Passage], settings: CrossViewSettings) -> None:
        """One step of cross-view training, by the rule of the last labelled step."""
        self.backpropagate(passages, settings)
        self._shim.finish_unlabelled(settings.weight)

    def export(self) -> ModelFile:
        """On one thread, since this may be a forked process in which torch's pool would hang."""
        n_threads = torch.get_num_threads()
        torch.set_num_threads(1)
        try:
            return export_tagger(self._tagger, self.file)
        finally:
            torch.set_num_threads(n_threads)
