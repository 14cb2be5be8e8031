"""Accuracy against speed, from the JSON of `sentseg evaluate` and `sentseg benchmark`."""

from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure

from ...files import atomic_write

_SAT, _SAT_PUBLISHED_F1 = "sat-12l-sm\n(published F1)", 89.1
_TIMED_AS = {
    "fast": ("split_many", "paragraphs"),
    "accurate": ("accurate", "few paragraphs"),
    "crfcut": ("crfcut", "paragraphs"),
    _SAT: ("XLM-R float32", "few paragraphs"),
}


def draw_chart(scores: dict[str, Any], timings: dict[str, Any], path: Path) -> None:
    """`scores` are those of PUD under SaT's protocol."""
    speeds = {(r["interface"], r["text"]): r["characters_per_second"] for r in timings["results"]}
    f1 = {name: 100 * result["mean_f1"] for name, result in scores.items()}
    f1[_SAT] = _SAT_PUBLISHED_F1
    figure = Figure(figsize=(7, 3.4), layout="constrained")
    axes = figure.subplots()
    for name, job in _TIMED_AS.items():
        if job not in speeds or name not in f1:
            raise ValueError(f"the chart needs both a score and a timing of {name}")
        point = speeds[job], f1[name]
        axes.plot(*point, "o", markersize=9, color="C0" if name in ("fast", "accurate") else "grey")
        axes.annotate(name, point, (0, -9), textcoords="offset points", ha="center", va="top")
    axes.set(xscale="log", xlabel="Characters a second on one core", ylabel="F1 on PUD")
    axes.margins(0.12, 0.2)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": ""}), atomic_write(path) as file:
        figure.savefig(file, format="svg", metadata={"Date": None})
