"""What a model from someone else must satisfy. Each check raises ValueError with its cause."""

from typing import TYPE_CHECKING, Any, get_args

import numpy as np

from ..text.clean import Newlines, clean
from ..text.features import UNIGRAMS, Featurizer, UnitName
from ..text.subwords import Subwords
from ..text.vocabulary import MAX_WORDS
from .graph_check import check_graph
from .session import try_graph

if TYPE_CHECKING:
    from .model_file import ModelFile

_MAX_WINDOW = 2048
_MAX_TRANSITION, _MAX_COUPLING = 100, 30
"""Past these, the decoder's products overflow or round to zero."""
_MAX_PROBES = 256
_MAX_SETTINGS = {"n_tags": 256, "_layers": 64, "width": 4096}
"""By the end of a setting's name. Fine-tuning builds a network of these sizes."""


def check_model(model: "ModelFile") -> None:
    _require(model.architecture in ("tagger", "transformer"), "its architecture is unknown")
    _require(
        type(model.threshold) in (int, float) and 0 < model.threshold <= 1,
        "its threshold must be above 0 and at most 1",
    )
    _require(_is_count(model.window, 1, _MAX_WINDOW), f"its window must be 1 to {_MAX_WINDOW}")
    most = 7 * model.window // 16  # so that no token is read more than eight times
    _require(_is_count(model.margin, 0, most), f"its margin must be 0 to {most}")
    _require(model.newlines in get_args(Newlines), "its newlines setting is unknown")
    _require(_are_strings(model.abbreviations), "its abbreviations must be strings")
    _check_settings(model.settings)
    n_tags = model.settings.get("n_tags", 2)
    _require(_is_count(n_tags, 2, _MAX_SETTINGS["n_tags"]), "its n_tags is out of range")
    _require(n_tags == 2 or model.featurizer.unit == "given", "its n_tags does not fit its unit")
    _check_transitions(model, n_tags)
    _check_featurizer(model.featurizer)
    check_graph(model.graph)
    try_graph(model.graph, model.featurizer.n_rows, n_tags, model.window)


def _require(holds: Any, cause: str) -> None:
    if not holds:
        raise ValueError(cause)


def _is_count(value: Any, least: int, most: int) -> bool:
    return type(value) is int and least <= value <= most


def _are_strings(values: Any) -> bool:
    return all(isinstance(value, str) for value in values)


def _check_settings(settings: Any) -> None:
    _require(isinstance(settings, dict), "its settings must be an object")
    for name, value in settings.items():
        most = next((n for end, n in _MAX_SETTINGS.items() if name.endswith(end)), None)
        sound = _is_count(value, 0, most) if most else value is None or isinstance(value, str)
        if not most and not sound:
            numbers = value if isinstance(value, list) else [value]
            sound = all(isinstance(n, int | float) and 0 <= n < 2**31 for n in numbers)
        _require(sound, f"its setting {name!r} is out of range")


def _check_transitions(model: "ModelFile", n_tags: int) -> None:
    if model.transitions is None:
        _require(model.architecture == "transformer" and n_tags == 2, "it lacks its transitions")
        return
    shapes = [part.shape for part in model.transitions]
    _require(shapes == [(n_tags, n_tags), (n_tags,), (n_tags,)], "its transitions are misshapen")
    sound = all((np.abs(part) <= _MAX_TRANSITION).all() for part in model.transitions)
    if sound and n_tags == 2:
        (stay, enter), (leave, repeat) = model.transitions.between
        sound = abs(stay + repeat - enter - leave) <= _MAX_COUPLING
    _require(sound, "its transitions are out of range")


def _check_featurizer(featurizer: Featurizer) -> None:
    _require(featurizer.unit in get_args(UnitName), "its unit is unknown")
    columns = featurizer.columns
    channels = ("word", "type", "pos") if featurizer.unit == "given" else ("word", "type")
    known = all(channel in channels and _is_count(order, 1, 3) for channel, order in columns)
    _require(known and columns[:2] == UNIGRAMS, "its columns are unknown")
    _require(len(set(columns)) == len(columns), "its columns repeat")
    for vocabulary in (featurizer.words, featurizer.tags):
        _require(len(vocabulary) <= MAX_WORDS + 1, "its vocabulary is too large")
        if isinstance(vocabulary, Subwords):
            _check_subwords(vocabulary)
        else:
            _require(_are_strings(vocabulary.entries), "its words and tags must be strings")
    for ngrams in featurizer.ngrams.values():
        rising = np.diff(np.sort(ngrams.keys), prepend=-1) > 0
        _require(rising.all(), "its n-gram keys repeat, or are negative")
        _require(ngrams.n_probes <= _MAX_PROBES, "its n-gram keys crowd together in their table")


def _check_subwords(subwords: Subwords) -> None:
    """Offsets are found by adding up the pieces' lengths, so the pieces must cover any text."""
    letters = "".join(piece for piece in subwords.pieces if len(piece) == 1)
    text = clean([letters, " ".join(letters), "ก a 1 😊😊 \U00010000\U00010000"])
    ids, _ = subwords(text)
    covered = sum(len(subwords.pieces[at]) for at in ids.tolist())
    _require(covered == len(text.text), "its subwords do not cover every text")
