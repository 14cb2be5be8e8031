"""Every figure of the finished folds, as the JSON of benchmarks/papers.json."""

from pathlib import Path
from statistics import fmean
from typing import Any

from ...evaluation.significance import compare
from . import results
from .catalogue import TABLES, Table

Figures = dict[str, Any]

_HEADLINES = {
    "orchid_f1": ("orchid", "g"),
    "winnow_space_correct": ("spaces", "winnow"),
    "iwslt_overall_f1": ("iwslt", "h"),
}
_STAND_IN = {"iwslt": "iwslt-small"}


def _table(name: str, table: Table, folder: Path) -> Figures:
    rows: Figures = {}
    for key, row in table.rows.items():
        done = results.load(folder, f"{name}/{key}", row.protocol.n_folds if row.protocol else 0)
        rows[key] = {
            "label": row.label,
            "configuration": row.configuration,
            "n_folds": row.protocol.n_folds if row.protocol else 0,
            "folds": {n: round(r.scores[table.main_metric], 3) for n, r in done.items()},
            "ours": {
                metric: round(fmean(r.scores[metric] for r in done.values()), 2)
                for metric in (table.metrics if done else ())
            },
            "published": {m: x for m, x in zip(table.metrics, row.published, strict=False) if x},
            "cpu_seconds": round(sum(r.cpu_seconds for r in done.values())),
        }
    tests = [
        {"row": row, "baseline": base, **compare(rows[row]["folds"], rows[base]["folds"])._asdict()}
        for row, base in table.comparisons
    ]
    return {"metric": table.main_metric, "rows": rows, "t_tests": tests}


def summarise(folder: Path) -> Figures:
    """A headline is null until its row has run, and `sources` names the row that gave it."""
    if not folder.is_dir():
        raise ValueError(f"{folder} is no folder of results: `sentseg papers run` writes one")
    tables = {name: _table(name, table, folder) for name, table in TABLES.items()}
    figures: Figures = {}
    sources = {}
    for headline, (name, key) in _HEADLINES.items():
        if not tables[name]["rows"][key]["ours"]:
            name = _STAND_IN.get(name, name)
        figures[headline] = tables[name]["rows"][key]["ours"].get(tables[name]["metric"])
        sources[headline] = f"{name}/{key}"
    gains = {test["row"]: test["difference"] for test in tables["cvt"]["t_tests"]}
    figures["cvt_gain_at_1000"] = (gain := gains["1000-cvt"]) and round(gain, 2)
    sources["cvt_gain_at_1000"] = "cvt/1000-cvt"
    return {**figures, "sources": sources, "tables": tables}
