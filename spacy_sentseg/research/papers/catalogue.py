"""Every table and its rows, with the figures that the papers print."""

from collections.abc import Callable
from typing import Any, NamedTuple

from . import learning_curves as curves
from . import protocols, systems, ted
from .protocols import Protocol
from .systems import Fit


class Row(NamedTuple):
    label: str
    configuration: str
    protocol: Protocol | None
    """None for a row that is only quoted."""
    fit: Fit | None
    published: tuple[float | None, ...] = ()
    """In the order of the table's metrics."""
    needs: tuple[str, ...] = ()
    """The rows whose predictions it reads."""


class Table(NamedTuple):
    metrics: tuple[str, ...]
    rows: dict[str, Row]
    main_metric: str
    comparisons: tuple[tuple[str, str], ...] = ()
    """Pairs of a row and its baseline."""


_BOUNDARIES = ("precision", "recall", "f1")
_MARKS = ("comma", "period", "question", "overall", "two_class")
_SWITCHES: dict[str, tuple[str, dict[str, Any]]] = {
    "e": ("(e) BiLSTM-CRF", {"use_ngrams": False, "use_attention": False}),
    "f": ("(f) + local", {"use_attention": False}),
    "g": ("(g) + local + distant", {}),
}
_WITH_CVT = "(h) + local + distant + CVT"
_CRF, _XLMR, _FROZEN = "CRFsuite", "BiLSTM over XLM-R large", "frozen"


def _spaces() -> Table:
    protocol = protocols.ORCHID_SPACES
    raw, gold = "raw text", "gold words and tags"
    rows = {
        "never": Row("Never break", "no model", protocol, systems.never_break),
        "trigram": Row("POS trigram", raw, protocol, systems.raw_pos_trigram, (84.57, 75.97, 8.13)),
        "winnow": Row("Winnow", raw, protocol, systems.raw_winnow, (89.13, 77.27, 1.74)),
        "trigram-gold": Row("POS trigram", gold, protocol, systems.pos_trigram),
        "winnow-gold": Row("Winnow", gold, protocol, systems.winnow),
    }
    metrics = ("space_correct", "break_correct", "false_break", "space_correct_long")
    pairs = (("winnow", "trigram"), ("winnow-gold", "trigram-gold"))
    return Table(metrics, rows, "space_correct", pairs)


def _orchid() -> Table:
    joined, spaced = protocols.orchid_sequences(), protocols.orchid_sequences(spaced=True)
    published = {"e": (92.1, 89.7, 90.9), "f": (93.1, 91.7, 92.4), "g": (93.5, 91.5, 92.5)}
    added = "spaces added"
    cnn = systems.network(use_ngrams=False, use_attention=False, projection_width=128)
    members = ("orchid/g", "orchid/xlmr", "orchid/teacher")
    rows = {
        "a": Row("(a) POS trigram", added, spaced, systems.pos_trigram, (74.4, 79.8, 77.0)),
        "b": Row("(b) Winnow", added, spaced, systems.winnow, (92.7, 77.3, 84.3)),
        "c": Row("(c) Maximum entropy", added, spaced, systems.maxent, (86.2, 83.5, 84.8)),
        "d": Row("(d) n-gram CRF", _CRF, joined, systems.ngram_crf, (94.7, 89.3, 91.9)),
        **{
            key: Row(label, "paper.cfg", joined, systems.network(**switches), published[key])
            for key, (label, switches) in _SWITCHES.items()
        },
        "cnn": Row("BiLSTM-CRF + CNN", "paper.cfg", joined, cnn, (None, None, 91.2)),
        "xlmr": Row(_XLMR, _FROZEN, joined, systems.frozen_xlmr),
        "teacher": Row("BiLSTM over our teacher", _FROZEN, joined, systems.frozen_teacher),
        "mean": Row("Those two and (g)", "mean", joined, systems.mean_of(*members), (), members),
    }
    pairs = (("f", "d"), ("f", "e"), ("g", "d"), ("g", "e"), ("g", "f"), ("f", "cnn"))
    return Table(_BOUNDARIES, rows, "f1", pairs)


def _readings() -> Table:
    """Other ways to read the 2019 paper's account of its protocol."""
    paragraphs = protocols.orchid_paragraphs(shuffled=True)
    readings = {
        "spaced": ("Sentences joined with a space", protocols.orchid_sequences(spaced=True)),
        "shuffled": ("Sentences dealt at random", protocols.orchid_sequences(shuffled=True)),
        "short": ("Sequences of 100 words", protocols.orchid_sequences(length=100)),
        "paragraphs": (
            "A sequence for each paragraph",
            protocols.orchid_paragraphs(shuffled=False),
        ),
        "dealt": ("The same, dealt at random", paragraphs),
    }
    rows = {key: Row(label, _CRF, p, systems.ngram_crf) for key, (label, p) in readings.items()}
    rows["dealt-g"] = Row("The same, row (g)", "paper.cfg", paragraphs, systems.network())
    return Table(_BOUNDARIES, rows, "f1")


CURVE_SIZES = {"300": 300, "1000": 1000, "3000": 3000, "all": None}
CURVE_METHODS = {"none": "Labels alone", "cvt": "+ CVT", "self": "+ self-training"}


def _curve(
    name: str,
    protocol_of: Callable[[int | None], Protocol],
    alone: Fit,
    cross_view: Fit,
    self_trained: Callable[[str], Fit],
) -> Table:
    rows = {}
    for size, n_sentences in CURVE_SIZES.items():
        setting, protocol = f"{size} sentences", protocol_of(n_sentences)
        teacher = f"{name}/{size}-none"
        fits = {"none": alone, "cvt": cross_view, "self": self_trained(teacher)}
        for method, label in CURVE_METHODS.items():
            needs = (teacher,) if method == "self" else ()
            rows[f"{size}-{method}"] = Row(label, setting, protocol, fits[method], (), needs)
    pairs = [(f"{size}-{m}", f"{size}-none") for size in CURVE_SIZES for m in ("cvt", "self")]
    return Table((*_BOUNDARIES, "log_loss"), rows, "f1", tuple(pairs))


def _as_met() -> Table:
    protocol, tuned = protocols.ORCHID_AS_MET, "tuned_fast.cfg"
    rows = {
        "crf": Row("n-gram CRF", _CRF, protocol, systems.ngram_crf),
        "g": Row("The paper's network", "paper.cfg", protocol, systems.network()),
        "fast": Row("Fine-tuned `fast`", tuned, protocol, systems.network(tuned)),
        "xlmr": Row(_XLMR, _FROZEN, protocol, systems.frozen_xlmr),
    }
    return Table(_BOUNDARIES, rows, "f1", (("g", "crf"), ("fast", "crf"), ("xlmr", "crf")))


def _punctuation_rows(config: str) -> dict[str, Row]:
    protocol, network = protocols.iwslt(), systems.punctuation_network
    published = {
        "e": (55.3, 73.1, 63.5, 64.4, 81.4),
        "f": (55.0, 72.3, 63.3, 63.6, 81.8),
        "g": (56.7, 72.9, 59.2, 64.5, 81.7),
        "h": (56.1, 73.8, 66.6, 65.2, 82.7),
    }
    more = protocols.iwslt(extra_talks=True)
    with_raw = protocol._replace(private_files=(*protocol.private_files, ted.UNLABELLED))
    return {
        **{
            key: Row(label, config, protocol, network(config, **switches), published[key])
            for key, (label, switches) in _SWITCHES.items()
        },
        "h": Row(_WITH_CVT, config, with_raw, network(config, cross_view=True), published["h"]),
        "extra": Row("(g) + the extra talks, labelled", config, more, network(config)),
    }


def _iwslt() -> Table:
    crf = protocols.iwslt(), systems.punctuation_crf
    rows = {
        "a": Row("(a) T-LSTM", "quoted", None, None, (45.1, 56.6, 49.4, 50.8)),
        "b": Row("(b) T-BRNN", "quoted", None, None, (53.1, 71.9, 62.8, 63.1)),
        "c": Row("(c) T-BRNN-pre", "quoted", None, None, (54.8, 72.9, 66.7, 64.4)),
        "d": Row("(d) n-gram CRF", f"{_CRF}, no POS", *crf, (44.9, 60.8, 26.7, 52.7)),
    }
    return Table(_MARKS, rows | _punctuation_rows("punctuation_paper.cfg"), "overall")


TABLES = {
    "spaces": _spaces(),
    "orchid": _orchid(),
    "readings": _readings(),
    "cvt": _curve(
        "cvt", curves.posts, curves.from_scratch, curves.with_cross_view, curves.self_trained
    ),
    "cvt-adapt": _curve(
        "cvt-adapt",
        curves.orchid,
        curves.adapted,
        curves.adapted_with_cross_view,
        curves.adapted_by_self_training,
    ),
    "as-met": _as_met(),
    "iwslt": _iwslt(),
    "iwslt-small": Table(_MARKS, _punctuation_rows("punctuation_small.cfg"), "overall"),
}
ROWS = {f"{name}/{key}": row for name, table in TABLES.items() for key, row in table.rows.items()}


def select(names: list[str]) -> list[str]:
    """The rows that can be run among the named tables and rows."""
    for name in names:
        if name not in TABLES and name not in ROWS:
            table = name.partition("/")[0]
            known = [row for row in ROWS if row.startswith(f"{table}/")] or TABLES
            raise ValueError(f"{name!r} is no table or row; choose from {', '.join(known)}")
        if name in ROWS and ROWS[name].fit is None:
            raise ValueError(f"{name} is quoted from its paper, and cannot be run")
    chosen = (row for name in names for row in ROWS if name in (row, row.partition("/")[0]))
    return [row for row in dict.fromkeys(chosen) if ROWS[row].fit]
