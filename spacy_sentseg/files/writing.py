"""Writing so that a failure loses nothing."""

import errno
import gzip
import io
import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from .names import STANDARD_STREAM, is_gzip
from .overwrite import file_status

# Thai has no space between words, but has one after ๆ and ฯ. An indent belongs to the layout.
_THAI_WRAP = re.compile(r"(?<=[ก-ฮะ-ฺเ-ๅ็-๎])(?:\r\n?|[\n\x85\u2028])(?:[ \t]{2,}|\t)?(?=[ก-ฺเ-๎])")


def one_line(text: str) -> str:
    """The text trimmed, with a space for its line breaks, but none for a wrap in Thai."""
    return " ".join(filter(None, map(str.strip, _THAI_WRAP.sub("", text).splitlines())))


def _open_descriptor(path: Path) -> int | None:
    """The descriptor that the shell has opened on this file, as it does for `2>>log`."""
    if path.name.isdecimal() and path.parent.resolve() == Path("/dev/fd").resolve():
        return int(path.name)
    if target := file_status(path, sys.stdout):
        for stream in (sys.stdout, sys.stderr):
            if (opened := file_status(STANDARD_STREAM, stream)) and os.path.samestat(
                opened, target
            ):
                stream.flush()
                return stream.fileno()
    return None


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only when the block ends without an error.

    An old file's permissions are kept. Standard output and error, devices and pipes cannot be
    replaced, so they are written directly.
    """
    if (descriptor := _open_descriptor(path)) is not None:
        # A buffer of our own: Python's may be switched off, or fail a second time at exit.
        with os.fdopen(descriptor, "wb", closefd=False) as file:
            yield file
        return
    if path == STANDARD_STREAM:  # captured, with no descriptor
        yield sys.stdout.buffer
        return
    old = file_status(path)
    if old and not stat.S_ISREG(old.st_mode):
        with path.open("wb") as file:
            yield file
        return
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(target.parent, os.W_OK) or (old and not os.access(target, os.W_OK)):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    part = target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.part")
    try:
        with part.open("xb") as file:
            if old:
                part.chmod(stat.S_IMODE(old.st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        part.replace(target)
    finally:
        part.unlink(missing_ok=True)


@contextmanager
def write_bytes(path: Path) -> Iterator[BinaryIO]:
    """As `atomic_write`, but what is written is packed if the name ends in `.gz`."""
    with atomic_write(path) as file:
        if is_gzip(path):
            with io.BufferedWriter(gzip.GzipFile("", "wb", 6, file, mtime=0)) as packed:
                yield packed
        else:
            yield file


def write_lines(lines: Iterable[str], path: Path) -> None:
    """Write UTF-8 through `write_bytes`."""
    with write_bytes(path) as file:
        for line in lines:
            # A lone surrogate comes out as \udXXX, which is how JSON spells it.
            file.write(f"{line}\n".encode("utf-8", "backslashreplace"))
