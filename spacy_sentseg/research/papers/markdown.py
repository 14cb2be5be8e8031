"""The figures as tables, and the page that holds them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ...files import write_lines
from .catalogue import TABLES
from .summary import Figures

Cells = tuple[list[str], list[list[str]], int]
"""The header, the rows, and how many columns hold labels."""

_BLOCK = re.compile(r"(<!-- table: (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)


def _figure(row: Figures, metric: str) -> str:
    ours = f"{row['ours'][metric]:.1f}" if row["ours"] else "–"
    return f"{ours} ({row['published'][metric]})" if metric in row["published"] else ours


def _folds(row: Figures) -> str:
    if not row["folds"]:
        return "not run" if row["n_folds"] else ""
    return f"{len(row['folds'])} of {row['n_folds']}"


def _tests(table: Figures) -> Iterator[list[str]]:
    for test in table["t_tests"]:
        if (p := test["p_value"]) is not None:
            rows = (table["rows"][test[side]] for side in ("row", "baseline"))
            yield [
                *(f"{row['label']}, {row['configuration']}" for row in rows),
                str(test["n_folds"]),
                f"{test['difference']:+.2f}",
                "<0.001" if p < 0.001 else f"{p:.3f}",
            ]


def cells(figures: Figures) -> dict[str, Cells]:
    """Each table, with the paper's figures in brackets, and its t-tests as NAME-tests."""
    found: dict[str, Cells] = {}
    for name, table in figures["tables"].items():
        metrics = TABLES[name].metrics
        titles = [metric.replace("_", "-").capitalize() for metric in metrics]
        rows = [
            [row["label"], row["configuration"], _folds(row), *(_figure(row, m) for m in metrics)]
            for row in table["rows"].values()
        ]
        found[name] = ["System", "Setting", "Folds", *titles], rows, 3
        if tests := list(_tests(table)):
            found[f"{name}-tests"] = ["System", "Against", "Folds", "Difference", "p"], tests, 2
    return found


def rewrite(page: Path, blocks: Mapping[str, Sequence[str]]) -> None:
    """Replace what stands between each `<!-- table: NAME -->` and the next `<!-- end -->`."""

    def filled(match: re.Match[str]) -> str:
        return match[1] + "".join(f"{line}\n" for line in blocks.get(match[2], ())) + match[3]

    write_lines(_BLOCK.sub(filled, page.read_text(encoding="utf-8")).splitlines(), page)
