"""Check a segmenter's settings, and read those that a saved pipeline holds."""

import os
from collections.abc import Collection
from numbers import Real
from pathlib import Path
from typing import Any, get_args

from ..text.clean import Newlines
from .fork_guard import no_fork
from .model_file import FILE_NAME, ModelFileError

_NEWLINES = get_args(Newlines)


def check_settings(
    threshold: float | None, newlines: str, abbreviations: Collection[str] = ()
) -> None:
    if threshold is not None:
        if isinstance(threshold, bool) or not isinstance(threshold, Real):
            raise TypeError(f"threshold must be a number or None, not {threshold!r}")
        if not 0 < threshold <= 1:
            raise ValueError(f"threshold must be above 0 and at most 1, not {threshold!r}")
    if newlines not in _NEWLINES:
        raise ValueError(f"newlines must be one of {_NEWLINES}, not {newlines!r}")
    if not isinstance(abbreviations, list | tuple | set | frozenset):
        raise TypeError(f"abbreviations must be a list of str, not {abbreviations!r}")
    for word in abbreviations:
        if not isinstance(word, str):
            raise TypeError(f"abbreviations must be a list of str, but one is {word!r}")
        if not any(map(str.isalnum, word)):
            raise ValueError(f"each of the abbreviations must hold a letter, unlike {word!r}")


def saved_settings(model: str | os.PathLike[str]) -> dict[str, Any]:
    """The component's config, if `model` is a saved pipeline, or a folder or file inside one."""
    path = Path(model).absolute()
    if path.is_dir():
        path = next(path.glob(FILE_NAME), None) or next(path.glob(f"*/{FILE_NAME}"))
    config = path.parent.parent / "config.cfg"
    if path.name != FILE_NAME or not config.is_file():
        return {}
    with no_fork():
        from confection import Config

    try:
        return dict(Config().from_disk(config).get("components", {}).get(path.parent.name, {}))
    except Exception as error:  # confection lets configparser's and json's errors through
        cause = " ".join(str(error).split())
        raise ModelFileError(f"{config} is damaged ({cause})") from error
