"""Reading bytes and text, with errors that say where."""

import codecs
import gzip
import io
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from .input_error import InputError
from .names import STANDARD_STREAM, is_gzip

Progress = Callable[[int], None]
"""Is told how many more bytes of a file have been read."""

NumberedLines = Iterator[tuple[int, str]]

# Files said to be in these come from Windows, which adds curly quotes, dashes and the ellipsis.
_NAMES_OF_CP874 = re.compile(r"tis[-_ ]?620.*|iso[-_ ]?8859[-_ ]11|thai|windows[-_ ]?874", re.I)
_FRAGMENT_LENGTH = 1 << 16
# Decoders work ahead of the reader, so their own errors cannot name a line. This handler leaves a
# mark in the text instead: a lone surrogate, which no valid input decodes to.
_UNDECODABLE = "\udfff"
codecs.register_error("spacy_sentseg.mark", lambda error: (_UNDECODABLE, error.end))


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
            if not file.peek(1):
                raise EOFError("it is empty")
            yield stack.enter_context(gzip.GzipFile(fileobj=file))  # type: ignore[misc]
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError.at(path, None, f"not a whole gzip file ({error})") from None


def _decode(
    path: Path, encoding: str, progress: Progress | None, *, by_line: bool
) -> NumberedLines:
    """Pieces of a file's text, each with the number of the line that it starts on."""
    undecodable = f"not valid {encoding}; name its encoding, as in --encoding cp874 or utf-16"
    codec = "cp874" if _NAMES_OF_CP874.fullmatch(encoding) else encoding
    with open_bytes(path, progress) as file:
        try:
            text = io.TextIOWrapper(file, codec, "spacy_sentseg.mark", newline="")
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
                line += 1 if by_line else piece.count("\n")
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
    path: Path, encoding: str = "utf-8", progress: Progress | None = None, *, ends: bool = False
) -> NumberedLines:
    """Each line's number and its text, which has its line end only with `ends`."""
    for number, line in _decode(path, encoding, progress, by_line=True):
        yield number, line if ends else line.rstrip("\r\n")
