"""Reading text with errors that say where, and writing so that a failure loses nothing."""

from .folders import list_files
from .input_error import InputError
from .json_lines import parse_records, read_records, to_json
from .names import JSON_SUFFIXES, SHEET_SUFFIXES, STANDARD_STREAM, is_gzip, plain_name, plain_suffix
from .overwrite import refuse_overwrite
from .reading import NumberedLines, Progress, open_bytes, read_fragments, read_lines
from .writing import atomic_write, one_line, write_bytes, write_lines

__all__ = [
    "InputError",
    "JSON_SUFFIXES",
    "NumberedLines",
    "Progress",
    "SHEET_SUFFIXES",
    "STANDARD_STREAM",
    "atomic_write",
    "is_gzip",
    "list_files",
    "one_line",
    "open_bytes",
    "parse_records",
    "plain_name",
    "plain_suffix",
    "read_fragments",
    "read_lines",
    "read_records",
    "refuse_overwrite",
    "to_json",
    "write_bytes",
    "write_lines",
]
