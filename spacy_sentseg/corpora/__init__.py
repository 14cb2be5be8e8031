"""One strict reader for each corpus format, all giving `Passage`."""

from ..files import InputError
from .formats import FORMATS, corpus_files, read, read_raw
from .jsonl import write_jsonl
from .passage import Passage, Word

__all__ = [
    "FORMATS",
    "InputError",
    "Passage",
    "Word",
    "corpus_files",
    "read",
    "read_raw",
    "write_jsonl",
]
