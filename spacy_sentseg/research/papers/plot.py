"""What each part of the network adds, here and in the paper, and what unlabelled text adds."""

from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

from ...files import atomic_write
from .catalogue import CURVE_METHODS, CURVE_SIZES
from .summary import Figures

_PANELS = {
    "orchid": "ORCHID",
    "iwslt-small": "IWSLT, small configuration",
}
_CURVES = {"cvt": "From scratch, on social media", "cvt-adapt": "sentseg adapt, on ORCHID"}
_STEPS = {"e": "BiLSTM-CRF", "f": "+ local", "g": "+ distant", "h": "+ CVT"}


def draw_ablations(figures: Figures, path: Path) -> None:
    figure = Figure(figsize=(8, 3.2), layout="constrained")
    for axes, (name, title) in zip(figure.subplots(1, len(_PANELS)), _PANELS.items(), strict=True):
        table = figures["tables"][name]
        steps = {label: table["rows"][key] for key, label in _STEPS.items() if key in table["rows"]}
        for side, style in (("ours", "o-"), ("published", "s--")):
            values = [row[side].get(table["metric"], float("nan")) for row in steps.values()]
            axes.plot(list(steps), values, style, label=side)
        axes.set(title=title, ylabel="F1")
        axes.margins(0.15)
    _save(figure, path)


def draw_curves(figures: Figures, path: Path) -> None:
    figure = Figure(figsize=(8, 3.2), layout="constrained")
    for axes, (name, title) in zip(figure.subplots(1, len(_CURVES)), _CURVES.items(), strict=True):
        for method, label in CURVE_METHODS.items():
            rows = (figures["tables"][name]["rows"][f"{size}-{method}"] for size in CURVE_SIZES)
            values = [row["ours"].get("f1", float("nan")) for row in rows]
            axes.plot(list(CURVE_SIZES), values, "o-", label=label)
        axes.set(title=title, xlabel="Labelled sentences", ylabel="F1")
    _save(figure, path)


def _save(figure: Figure, path: Path) -> None:
    figure.axes[0].legend()
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": ""}), atomic_write(path) as file:
        figure.savefig(file, format="svg", metadata={"Date": None})
