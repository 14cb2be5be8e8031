"""Show sentences, their confidence and their errors, as one self-contained HTML page."""

import html
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from .corpora.offsets import starts_of
from .evaluation.metrics import Counts, count
from .runtime.segmenter import Segmenter

_STYLE = """
.sentseg { font: 17px/1.7 Sarabun, "Noto Sans Thai", Thonburi, "Leelawadee UI", Loma, sans-serif;
  color: #1d2430; background: #fff; max-width: 52em; padding: .6em 1em; text-align: left }
.sentseg .key, .sentseg .title { font-size: 13px; color: #556; margin: .3em 0 }
.sentseg .title { font-weight: bold; overflow-wrap: anywhere }
.sentseg .document { margin: .6em 0 1.2em; border-bottom: 1px solid #dde1e8 }
.sentseg .sentence { display: flex; gap: .8em; align-items: baseline; padding: .25em 0;
  border-top: 1px solid #dde1e8 }
.sentseg .text { white-space: pre-wrap; overflow-wrap: anywhere; min-width: 0 }
.sentseg .mark { font: 12px/1.6 system-ui, sans-serif; text-align: center; white-space: nowrap;
  padding: .1em .5em; border-radius: 4px; user-select: none; box-sizing: border-box }
.sentseg .sentence > .mark { flex: 0 0 6.2em }
.sentseg .cut { background: linear-gradient(to right, #9cc8f2 var(--p), #e9f1fa var(--p)) }
.sentseg .false { background: #b3261e; color: #fff }
.sentseg .missed { background: #ffd98a }
.sentseg .text .missed { margin-right: .5em; vertical-align: .15em }
"""
_HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Sentences</title>
"""


@dataclass(frozen=True)
class ShownText:
    """A text to show, and the offsets where its gold sentences start if they are known."""

    text: str
    gold: Iterable[int] | None = None
    title: str = ""


@dataclass(frozen=True, repr=False)
class Page:
    """A notebook displays it. `html` is the whole page, for a file."""

    body: str

    @property
    def html(self) -> str:
        return f"{_HEAD}{self.body}\n</html>"

    def _repr_html_(self) -> str:
        return self.body


def render(
    text: str, gold: Iterable[str] | None = None, segmenter: Segmenter | None = None
) -> Page:
    """`gold` is the text's true sentences, which may differ from it in whitespace only."""
    if isinstance(gold, str):
        raise TypeError("gold must be an iterable of sentences, not one str")
    try:
        starts = None if gold is None else starts_of(text, gold)
    except ValueError as error:
        raise ValueError(f"gold does not match the text: {error}") from None
    return render_documents([ShownText(text, starts)], segmenter or Segmenter())


def render_documents(documents: Iterable[ShownText], segmenter: Segmenter) -> Page:
    sections, judged = [], []
    for document in documents:
        offsets, probabilities = segmenter.scores(document.text)
        chances = dict(zip(offsets.tolist(), probabilities.tolist(), strict=True))
        cuts = offsets[probabilities >= segmenter.threshold].tolist()
        gold = set(cuts if document.gold is None else document.gold)
        if document.gold is not None:
            judged.append(count(cuts, gold))
        title = f'<div class="title">{_escape(document.title)}</div>' if document.title else ""
        rows = _rows(document.text, chances, cuts, gold)
        sections.append(f'<div class="document">{title}\n{rows}</div>\n')
    key = _key(segmenter.threshold, sum(judged, Counts()) if judged else None)
    # The last two classes keep a notebook from reading $...$ as mathematics.
    opening = '<div class="sentseg tex2jax_ignore mathjax_ignore">'
    return Page(f"<style>{_STYLE}</style>\n{opening}\n{key}\n{''.join(sections)}</div>")


def _rows(text: str, chances: dict[int, float], cuts: list[int], gold: set[int]) -> str:
    rows: list[tuple[str, list[str]]] = []
    is_cut = set(cuts)
    for start, end in pairwise([0, *sorted(is_cut | gold), len(text)] if text else []):
        chance = chances.get(start)
        if not start:
            rows.append(('<span class="mark"></span>', []))
        elif start in is_cut:
            rows.append((_mark("cut" if start in gold else "false", chance), []))
        else:
            rows[-1][1].append(_mark("missed", chance))
        rows[-1][1].append(_escape(text[start:end]))
    return "".join(
        f'<div class="sentence">{mark}'
        f'<span class="text" lang="th">{"".join(parts).strip()}</span></div>\n'
        for mark, parts in rows
    )


def _mark(kind: str, chance: float | None) -> str:
    """A missed boundary has no chance where no cut is allowed."""
    words = [] if kind == "cut" else [kind]
    if chance is not None:
        words.append(f"{chance:.2f}")
    return f'<span class="mark {kind}" style="--p: {chance or 0:.0%}">{" ".join(words)}</span>'


def _key(threshold: float, counts: Counts | None) -> str:
    key = f"Each number is the probability that a sentence starts there. Threshold {threshold:.2f}."
    if counts is not None:
        key += (
            f"<br>Right cuts: {counts.true_positives}."
            f" False cuts: {counts.predicted - counts.true_positives}."
            f" Missed: {counts.gold - counts.true_positives}."
        )
        if counts.gold or counts.predicted:
            key += f" F1 {100 * counts.f1:.1f}."
    return f'<div class="key">{key}</div>'


def _escape(text: str) -> str:
    """HTML can hold neither NUL nor a lone surrogate, so those are spelled out."""
    return html.escape(text.replace("\0", "␀").encode("utf-8", "backslashreplace").decode())
