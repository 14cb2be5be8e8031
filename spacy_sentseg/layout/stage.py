"""The one pass that finds a text's layout."""

import re

from ..text.clean import BREAK, Newlines
from .inline import hide_inline
from .line_breaks import judge_breaks
from .lines import may_be_marked, read_lines
from .mending import mend
from .page import OBJECT, Layout, Level
from .verbatim import hide_verbatim

_SIGN = re.compile("[\n\r\x85\u2028\u2029`~<\\[*_&\\\\\ufffc]")
_LINE = re.compile(r"[^\s\ufeff\u200b][^\n]*")


def lay_out(text: str, newlines: Newlines = "auto", *, unfinished: bool = False) -> Layout:
    """If the text is `unfinished`, markup that is open at its end is taken to close later."""
    layout = Layout(text, mend(text))
    if not _SIGN.search(text) and not may_be_marked(layout.prose):
        return layout
    newline = " " if newlines == "ignore" else "\n"
    prose = layout.prose.replace(OBJECT, "\ufffd")
    if "\r" in prose:
        prose = prose.replace("\r\n", " \n")
    for character in f"\n\r\x85\u2028{BREAK}":
        prose = prose.replace(character, newline)
    layout.prose = prose
    if newlines != "ignore":
        hide_verbatim(layout, unfinished=unfinished)
    hide_inline(layout, unfinished=unfinished)
    if newlines != "ignore":
        _lay_out_lines(layout, unfinished=unfinished)
    own_lines = _part_lines(layout, prose) if newlines == "split" else []
    layout.hidden.sort()
    layout.whole.sort()
    layout.headings.sort()
    _find_leads(layout)
    layout.leads.update((layout.next_visible(start), start) for start in own_lines)
    layout.line_runs = [list(map(layout.next_visible, run)) for run in layout.line_runs]
    return layout


def _lay_out_lines(layout: Layout, *, unfinished: bool) -> None:
    at_tags, layout.breaks = layout.breaks, []
    lines = read_lines(layout, unfinished=unfinished)
    gaps = judge_breaks(layout, lines)
    parts = [line.indent + line.prose + gap for line, gap in zip(lines, gaps, strict=True)]
    layout.prose = "".join(parts)[:-1]
    # A tag parts nothing in a line that is one unit, such as a table row.
    layout.breaks += [cut for cut in at_tags if layout.prose[cut[0]] == BREAK]


def _part_lines(layout: Layout, text: str) -> list[int]:
    """Make every line break a cut, even in code or in a tag, and say where the lines begin."""
    lines = [line.span() for line in _LINE.finditer(text)]
    prose = list(layout.prose)
    for start, end in lines:
        if not layout.is_visible(start, end):
            prose[start] = OBJECT
        prose[end : end + 1] = BREAK[: len(text) - end]
        layout.breaks.append((start, Level.LINE))
    layout.prose, layout.line_runs = "".join(prose), []
    return [start for start, _ in lines]


def _find_leads(layout: Layout) -> None:
    """Of the markup between two words, all from the first that opens goes with the second word.

    An element that opens and closes with no space before it, such as a note's mark, does not.
    """
    visible, spaced = -1, False
    for start, _, opens in layout.hidden:
        if start > visible:
            visible, spaced = layout.next_visible(start), False
        spaced = spaced or layout.text[start - 1].isspace()
        if opens:
            layout.leads.setdefault(visible, start)
        elif not spaced:
            layout.leads.pop(visible, None)
