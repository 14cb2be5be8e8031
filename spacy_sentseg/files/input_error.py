"""The error that says where a file is wrong."""

from pathlib import Path

from .names import STANDARD_STREAM


class InputError(ValueError):
    """A file that cannot be read as asked."""

    @classmethod
    def at(cls, path: Path, line: int | None, cause: object) -> "InputError":
        name = "standard input" if path == STANDARD_STREAM else path
        return cls(f"{name}: {cause}" if line is None else f"{name}, line {line}: {cause}")
