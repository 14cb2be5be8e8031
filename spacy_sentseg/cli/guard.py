"""No command may overwrite what it reads. The check is made here, from the command's parameters.

A parameter is an output if it is named `output` or is declared `writable`. Any other path or
string counts as an input, so a new command or option is protected with no code of its own.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import wraps
from inspect import signature
from os.path import exists
from pathlib import Path
from typing import Any, get_args

from typer.models import ArgumentInfo

from ..corpora import FORMATS, corpus_files
from ..files import STANDARD_STREAM, refuse_overwrite

_NEVER_PATHS = {"abbreviations", "encoding", "field", "format", "output_field"}


def _leaves(annotation: Any) -> list[Any]:
    """Its types, and its `Option` or `Argument`."""
    return [leaf for inner in get_args(annotation) for leaf in _leaves(inner)] or [annotation]


def _inputs(leaves: list[Any], value: Any, format: str | None) -> Iterator[Path]:
    from ..runtime.model_file import BUNDLED

    is_argument = any(isinstance(leaf, ArgumentInfo) for leaf in leaves)
    for name in value if isinstance(value, list | tuple) else [value]:
        if name in BUNDLED and str in leaves:
            yield Path(__file__).parents[1] / "models" / f"{name}.sentseg"
        elif is_argument and format in FORMATS and Path(name).is_dir():
            yield from corpus_files(name, format)[0]  # the folder's other files are not read
        elif exists(name):  # noqa: PTH110 (Path.exists raises on a string too long to be a name)
            yield Path(name)


def _check(function: Callable[..., Any], values: Mapping[str, Any]) -> None:
    outputs, inputs = [], [STANDARD_STREAM]
    for name, parameter in signature(function).parameters.items():
        leaves, value = _leaves(parameter.annotation), values.get(name)
        if not value or name in _NEVER_PATHS or not (Path in leaves or str in leaves):
            continue
        if name == "output" or any(getattr(leaf, "writable", False) for leaf in leaves):
            outputs.append(Path(value))
        else:
            inputs += _inputs(leaves, value, values.get("format"))
    for output in outputs:
        refuse_overwrite(output, inputs)


def guard_inputs(command: Any) -> None:
    """Make a command, or every command of a group, check its outputs before it starts."""
    if hasattr(command, "commands"):
        for inner in command.commands.values():
            guard_inputs(inner)
        return
    run = command.callback

    @wraps(run)
    def guarded(**values: Any) -> Any:
        _check(run, values)
        return run(**values)

    command.callback = guarded
