"""Choose the reader for a file or a folder."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from ..files import JSON_SUFFIXES, InputError, list_files, plain_suffix
from .conllu import read_conllu
from .docbin import read_docbin
from .iwslt import read_iwslt
from .jsonl import read_jsonl
from .lst20 import read_lst20
from .orchid import read_orchid
from .passage import Passage
from .raw import read_raw_file
from .sentence_lines import read_sentence_lines


class CorpusFormat(NamedTuple):
    read: Callable[[Path, str], Iterator[Passage]]
    suffixes: tuple[str, ...]


# Where formats share a suffix, it implies the first of them.
FORMATS = {
    "jsonl": CorpusFormat(read_jsonl, JSON_SUFFIXES),
    "lines": CorpusFormat(read_sentence_lines, (".txt",)),
    "conllu": CorpusFormat(read_conllu, (".conllu",)),
    "orchid": CorpusFormat(read_orchid, (".crp", ".utf")),
    "lst20": CorpusFormat(read_lst20, (".txt",)),
    "iwslt": CorpusFormat(read_iwslt, (".tsv",)),
    "docbin": CorpusFormat(read_docbin, (".spacy",)),
    "raw": CorpusFormat(read_raw_file, (*JSON_SUFFIXES, ".txt", ".md", "")),
}
_CHOICES = ", ".join(FORMATS)


def _has_suffix(path: Path, format: str) -> bool:
    return plain_suffix(path) in FORMATS[format].suffixes


def implied_format(path: Path) -> str | None:
    return next((f for f in FORMATS if f != "raw" and _has_suffix(path, f)), None)


def _require_format(path: Path) -> str:
    if format := implied_format(path):
        return format
    raise InputError.at(path, None, f"the name implies no format; give --format ({_CHOICES})")


def corpus_files(path: str | Path, format: str | None = None) -> tuple[list[Path], str]:
    """The files that `read` reads, and their format.

    A folder must hold one format, unless `format` picks the files that have its suffixes.
    """
    if format is not None and format not in FORMATS:
        raise ValueError(f"format must be one of {_CHOICES}, not {format!r}")
    path = Path(path)
    files = list_files(path)
    if format is None:
        format, *others = sorted({_require_format(file) for file in files})
        if others:
            cause = f"the folder mixes {format} with {', '.join(others)}; pick one with --format"
            raise InputError.at(path, None, cause)
    elif path.is_dir():
        files = [file for file in files if _has_suffix(file, format)]
        if not files:
            suffixes = " or ".join(filter(None, FORMATS[format].suffixes))
            raise InputError.at(path, None, f"the folder holds no {suffixes} files")
    return files, format


def read(path: str | Path, format: str | None = None, encoding: str = "utf-8") -> Iterator[Passage]:
    """The passages of a file, or of the files under a folder, read as they are asked for."""
    files, format = corpus_files(path, format)
    return (passage for file in files for passage in FORMATS[format].read(file, encoding))


def read_raw(path: str | Path, encoding: str = "utf-8") -> Iterator[Passage]:
    """Unlabelled documents, one a line, from plain text or `{"text": ...}` JSON Lines."""
    return read(path, "raw", encoding)
