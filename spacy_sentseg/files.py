"""Reading text with errors that say where, and writing so that a failure loses nothing."""

import codecs
import errno
import gzip
import io
import json
import os
import stat
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TextIO

STANDARD_STREAM = Path("-")
"""Stands for standard input where a file is read, and standard output where one is written."""

Progress = Callable[[int], None]
"""Is told how many more bytes of a file have been read."""

_ENCODER = json.JSONEncoder(ensure_ascii=False)
_FRAGMENT_LENGTH = 1 << 16
# Decoders work ahead of the reader, so their own errors cannot name a line. This handler leaves a
# mark in the text instead: a lone surrogate, which no valid input decodes to.
_UNDECODABLE = "\udfff"
codecs.register_error("spacy_sentseg.mark", lambda error: (_UNDECODABLE, error.end))


class InputError(ValueError):
    """A file that cannot be read as asked."""

    @classmethod
    def at(cls, path: Path, line: int | None, cause: object) -> "InputError":
        name = "standard input" if path == STANDARD_STREAM else path
        return cls(f"{name}: {cause}" if line is None else f"{name}, line {line}: {cause}")


def is_gzip(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def plain_name(path: Path) -> Path:
    """The file's name without its folder or `.gz`."""
    return Path(path.stem if is_gzip(path) else path.name)


def list_files(path: Path) -> list[Path]:
    """The file itself, or every file under a folder that is not hidden, in order of name."""
    if not path.is_dir():
        path.stat()
        return [path]
    files = sorted(
        file
        for file in path.rglob("*")
        if not file.is_dir() and not any(p.startswith(".") for p in file.relative_to(path).parts)
    )
    if not files:
        raise InputError.at(path, None, "the folder holds no files")
    return files


class _Reporting(io.RawIOBase):
    def __init__(self, file: Any, progress: Progress) -> None:
        self._file, self._progress = file, progress

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        n_bytes = self._file.readinto1(buffer)
        self._progress(n_bytes)
        return n_bytes


@contextmanager
def open_bytes(path: Path, progress: Progress | None = None) -> Iterator[BinaryIO]:
    """A file's content, unpacked if its name ends in `.gz`."""
    with ExitStack() as stack:
        file: Any = (
            sys.stdin.buffer if path == STANDARD_STREAM else stack.enter_context(path.open("rb"))
        )
        if progress:
            file = io.BufferedReader(_Reporting(file, progress))
        if not is_gzip(path):
            yield file
            return
        try:
            yield stack.enter_context(gzip.GzipFile(fileobj=file))  # type: ignore[misc]
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError.at(path, None, f"not a whole gzip file ({error})") from None


def _decode(
    path: Path, encoding: str, progress: Progress | None, *, by_line: bool
) -> Iterator[tuple[int, str]]:
    """Pieces of a file's text, each with the number of the line that it starts on."""
    undecodable = f"not valid {encoding}; give the file's encoding with --encoding, such as cp874"
    with open_bytes(path, progress) as file:
        try:
            text = io.TextIOWrapper(file, encoding, "spacy_sentseg.mark", None if by_line else "")
        except LookupError:
            raise ValueError(f"--encoding: {encoding!r} is not a known text encoding") from None
        line = 1
        try:
            pieces = text if by_line else iter(lambda: text.read(_FRAGMENT_LENGTH), "")
            for index, piece in enumerate(pieces):
                if (at := piece.find(_UNDECODABLE)) >= 0:
                    raise InputError.at(path, line + piece.count("\n", 0, at), undecodable)
                # Files joined with `cat` have a byte-order mark on later lines too.
                yield line, piece.removeprefix("\ufeff") if by_line or index == 0 else piece
                line += piece.count("\n")
        except UnicodeError:  # UTF-16 with no byte-order mark
            raise InputError.at(path, line, undecodable) from None
        finally:
            if not text.closed:
                text.detach()  # or it would close standard input


def read_fragments(
    path: Path, encoding: str = "utf-8", progress: Progress | None = None
) -> Iterator[str]:
    """A file's text in pieces of bounded length, with its line ends as they are."""
    return (piece for _, piece in _decode(path, encoding, progress, by_line=False))


def read_lines(
    path: Path, encoding: str = "utf-8", progress: Progress | None = None
) -> Iterator[tuple[int, str]]:
    """Each line's number and its text, without the line end."""
    for number, line in _decode(path, encoding, progress, by_line=True):
        yield number, line.removesuffix("\n")


def read_records(
    path: Path, encoding: str = "utf-8", progress: Progress | None = None
) -> Iterator[tuple[int, str, dict[str, Any]]]:
    """The number, text and object of each line of JSON Lines that is not blank."""
    for number, line in read_lines(path, encoding, progress):
        if not (line := line.strip()):
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            detail = error.msg if isinstance(error, json.JSONDecodeError) else error
            cause = f"not JSON ({detail}); each line must hold one whole object"
            raise InputError.at(path, number, cause) from None
        if not isinstance(record, dict):
            raise InputError.at(path, number, "each line must hold one JSON object, in { }")
        yield number, line, record


def one_line(text: str) -> str:
    """The text trimmed, with one space in place of its line breaks, of whatever kind."""
    return " ".join(filter(None, map(str.strip, text.splitlines())))


def to_json(value: object) -> str:
    """One line of readable JSON, even to a reader that ends lines at U+2028 and the like."""
    text = _ENCODER.encode(value)
    return text.replace("\x85", r"\u0085").replace("\u2028", r"\u2028").replace("\u2029", r"\u2029")


def _status(path: Path, stream: TextIO | None = None) -> os.stat_result | None:
    """The status of a file, or of `stream` for `-`. None if there is no such file."""
    try:
        return os.fstat(stream.fileno()) if stream and path == STANDARD_STREAM else path.stat()
    except (OSError, ValueError):
        return None


def refuse_overwrite(output: Path, inputs: Iterable[Path]) -> None:
    """Raise if `output` is one of `inputs`, under any name or by way of a redirection."""
    written = _status(output, sys.stdout)
    if written is None or not stat.S_ISREG(written.st_mode):
        return
    for path in inputs:
        if (read := _status(path, sys.stdin)) and os.path.samestat(read, written):
            raise InputError.at(path, None, "the output would overwrite this input; name another")


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only when the block ends without an error.

    An old file's permissions are kept. Standard output, devices and pipes cannot be replaced, so
    they are written directly.
    """
    old, stdout = _status(path), _status(STANDARD_STREAM, sys.stdout)
    if stdout and (path == STANDARD_STREAM or (old and os.path.samestat(old, stdout))):
        # A buffer of our own: Python's may be switched off, or fail a second time at exit.
        sys.stdout.flush()
        with os.fdopen(sys.stdout.fileno(), "wb", closefd=False) as file:
            yield file
        return
    if path == STANDARD_STREAM:  # captured, with no descriptor
        yield sys.stdout.buffer
        return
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
