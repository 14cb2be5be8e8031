"""The paper's network inside a Thinc model."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any

import numpy as np
import torch
from thinc.api import ArgsKwargs, Model, Optimizer, PyTorchShim, PyTorchWrapper

from ..corpora.passage import Passage
from ..network.cvt import CrossViewSettings
from ..network.settings import NetworkSettings
from ..network.tagger import Tagger
from ..runtime.model_file import ModelFile
from .batches import fit_featurizer, make_batches
from .export import describe, export_tagger, import_tagger
from .objective import Objective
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
        wrapper.shims[0] = _RowwiseShim(objective)
        thinc_model.layers[:] = [wrapper]

    @classmethod
    def new(
        cls,
        thinc_model: Model,
        settings: NetworkSettings,
        passages: Sequence[Passage],
        labels: Sequence[str] = (),
    ) -> "Trainer":
        featurizer = fit_featurizer(passages, settings)
        tagger = Tagger(settings, featurizer.n_rows)
        return cls(thinc_model, tagger, describe(tagger, featurizer), labels)

    @classmethod
    def resume(cls, thinc_model: Model, file: ModelFile, labels: Sequence[str] = ()) -> "Trainer":
        return cls(thinc_model, import_tagger(file), file, labels)

    def backpropagate(
        self, passages: Sequence[Passage], cross_view: CrossViewSettings | None = None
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
            loss, backpropagate = self._thinc_model.begin_update((batch, cross_view))
            backpropagate(np.ones_like(loss))
            total += loss.item()
        return total

    def export(self) -> ModelFile:
        """On one thread, since this may be a forked process in which torch's pool would hang."""
        n_threads = torch.get_num_threads()
        torch.set_num_threads(1)
        try:
            return export_tagger(self._tagger, self.file)
        finally:
            torch.set_num_threads(n_threads)
