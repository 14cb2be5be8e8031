"""Finished folds on disk.

RESULTS/table.jsonl has a line of scores for each; delete the line to run that fold again.
RESULTS/table/row/fold-N/ has its predictions and whatever its training left.
"""

from pathlib import Path
from typing import NamedTuple

from ...files import InputError, read_records, to_json, write_lines

PREDICTIONS = "predictions.jsonl.gz"


class FoldResult(NamedTuple):
    configuration: str
    scores: dict[str, float]
    cpu_seconds: float


def fold_folder(results: Path, row: str, fold: int) -> Path:
    return results / row / f"fold-{fold}"


def _table_file(results: Path, row: str) -> Path:
    return results / f"{row.partition('/')[0]}.jsonl"


def _read(path: Path) -> dict[tuple[str, int], FoldResult]:
    found = {}
    for number, _, record in read_records(path) if path.exists() else ():
        try:
            key = record.pop("row"), record.pop("fold")
            found[key] = FoldResult(**record)
        except (KeyError, TypeError) as error:
            cause = f"not a fold's scores ({error}); delete the line to run the fold again"
            raise InputError.at(path, number, cause) from None
    return found


def save(result: FoldResult, results: Path, row: str, fold: int) -> None:
    """Written last and atomically, so the line's presence means that the fold is finished."""
    path = _table_file(results, row)
    table = sorted((_read(path) | {(row, fold): result}).items())
    write_lines((to_json({"row": r, "fold": n, **done._asdict()}) for (r, n), done in table), path)


def load(results: Path, row: str, n_folds: int) -> dict[int, FoldResult]:
    table = _read(_table_file(results, row))
    return {fold: table[row, fold] for fold in range(n_folds) if (row, fold) in table}
