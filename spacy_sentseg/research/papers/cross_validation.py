"""Cross-validation, one fold at a time. A finished fold is never run again."""

import logging
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ...corpora import Passage, write_jsonl
from . import results
from .catalogue import ROWS
from .systems import FoldTask, Inputs

logger = logging.getLogger(__name__)


def _unlabelled(passage: Passage) -> Passage:
    return replace(passage, starts={}, words=tuple(w._replace(label="") for w in passage.words))


def run_fold(name: str, fold: int, inputs: Inputs) -> None:
    row = ROWS[name]
    assert row.protocol
    if fold >= row.protocol.n_folds or fold in results.load(inputs.results, name, fold + 1):
        return
    for needed in row.needs:
        if not (results.fold_folder(inputs.results, needed, fold) / results.PREDICTIONS).exists():
            _run(needed, fold, inputs)
    _run(name, fold, inputs)


def _run(name: str, fold: int, inputs: Inputs) -> None:
    row = ROWS[name]
    assert row.protocol and row.fit
    train, validation, test = row.protocol.split(inputs.data, fold)
    started, folder = time.process_time(), results.fold_folder(inputs.results, name, fold)
    folder.mkdir(parents=True, exist_ok=True)
    predict = row.fit(FoldTask(train, validation, inputs, fold, folder))
    found = predict([_unlabelled(passage) for passage in test])
    scores = row.protocol.score(list(zip(test, found, strict=True)))
    write_jsonl(found, folder / results.PREDICTIONS)
    result = results.FoldResult(row.configuration, scores, time.process_time() - started)
    results.save(result, inputs.results, name, fold)
    logger.info("%s, fold %d: %s", name, fold, ", ".join(f"{k} {x:.2f}" for k, x in scores.items()))


def _has_its_corpus(name: str, data: Path) -> bool:
    protocol = ROWS[name].protocol
    assert protocol
    missing = [file for file in protocol.private_files if not (data / file).exists()]
    if missing:
        logger.info("%s is left out, because %s has no %s", name, data, " or ".join(missing))
    return not missing


def run(names: Sequence[str], inputs: Inputs, n_folds: int) -> None:
    """Every row finishes a fold before any starts the next, so rows can be compared at any time."""
    runnable = [name for name in names if _has_its_corpus(name, inputs.data)]
    for fold in range(n_folds):
        for name in runnable:
            run_fold(name, fold, inputs)
