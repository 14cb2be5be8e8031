"""Finished folds on disk: RESULTS/table/row/fold-N/. Delete a folder to run it again."""

import json
from pathlib import Path
from typing import NamedTuple

from ...files import InputError, write_lines

PREDICTIONS, _SCORES = "predictions.jsonl.gz", "scores.json"


class Result(NamedTuple):
    configuration: str
    scores: dict[str, float]
    cpu_seconds: float


def fold_folder(results: Path, row: str, fold: int) -> Path:
    return results / row / f"fold-{fold}"


def save(result: Result, folder: Path) -> None:
    """Written last and atomically, so its presence means that the fold is finished."""
    write_lines([json.dumps(result._asdict(), indent=1)], folder / _SCORES)


def load(results: Path, row: str, n_folds: int) -> dict[int, Result]:
    found = {}
    for fold in range(n_folds):
        if (path := fold_folder(results, row, fold) / _SCORES).exists():
            try:
                found[fold] = Result(**json.loads(path.read_bytes()))
            except (TypeError, ValueError) as error:
                cause = f"not a fold's scores ({error}); delete it to run the fold again"
                raise InputError.at(path, None, cause) from None
    return found
