"""The Thinc model of the component. It stays empty, and needs no torch, until training starts."""

from collections.abc import Callable
from typing import Any

from thinc.api import Model

from ..network.settings import NetworkSettings


def build_network(settings: dict[str, Any] | None = None) -> Model:
    """`spacy_sentseg.Network.v1`. Settings left out are those of the loaded weights, if any."""
    NetworkSettings.from_dict(settings or {})
    return Model("sentseg_network", _forward, attrs={"settings": dict(settings or {})})


def _forward(model: Model, inputs: Any, is_train: bool) -> tuple[Any, Callable[..., Any]]:
    return model.layers[0](inputs, is_train)
