"""The files that a folder stands for."""

from collections.abc import Iterator
from pathlib import Path

from .input_error import InputError


def files_under(folder: Path) -> Iterator[Path]:
    """Those that are not hidden. Links are followed, but no folder is entered twice."""
    waiting, seen = [folder], set()
    while waiting:
        current = waiting.pop()
        if (real := current.resolve()) not in seen:
            seen.add(real)
            for path in sorted(current.iterdir(), reverse=True):
                if path.name.startswith("."):
                    continue
                if path.is_dir():
                    waiting.append(path)
                else:
                    yield path


def list_files(path: Path) -> list[Path]:
    """The file itself, or every file under a folder that is not hidden, in order of name."""
    if not path.is_dir():
        path.stat()
        return [path]
    if not (files := sorted(files_under(path))):
        raise InputError.at(path, None, "the folder holds no files")
    return files
