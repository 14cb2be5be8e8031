"""Tell whether an output is a file that is being read."""

import os
import stat
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TextIO

from .folders import files_under
from .input_error import InputError
from .names import STANDARD_STREAM


def file_status(path: Path, stream: TextIO | None = None) -> os.stat_result | None:
    """The status of a file, or of `stream` for `-`. None if there is no such file."""
    try:
        return os.fstat(stream.fileno()) if stream and path == STANDARD_STREAM else path.stat()
    except (OSError, ValueError):
        return None


def refuse_overwrite(output: Path, inputs: Iterable[Path]) -> None:
    """Raise if `output` is one of `inputs` or a file under one, by any name or redirection."""
    written = file_status(output, sys.stdout)
    if written is None or not stat.S_ISREG(written.st_mode):
        return
    for given in inputs:
        for path in files_under(given) if given.is_dir() else [given]:
            if (read := file_status(path, sys.stdin)) and os.path.samestat(read, written):
                cause = "the output would overwrite this input; name another"
                raise InputError.at(path, None, cause)
