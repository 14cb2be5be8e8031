"""Markdown inside a line: code, links, citation marks and emphasis."""

import re
from functools import partial

from .page import HIDDEN, Layout
from .tags import MAX_WHOLE, hide_tags, read_references
from .unclosed import hold, search_end

_CODE_START = r"(`(?<!``)`?`?+)((?:[^`\n]|(?!\1)`){1,300}+)"
_CODE = re.compile(rf"{_CODE_START}\1")
_INERT = str.maketrans(dict.fromkeys(".?!*_~<[&|#>\\", "-"))
_ESCAPE = re.compile(r"\\[*_`\[\]<>#|~]")
_TARGET_START = r"\((?:[^()\n]|\([^()\n]*+\))*+"
_TARGET = rf"{_TARGET_START}\)"
_LINK_TEXT = r"((?:[^\[\]\n]|\n(?![ \t]*+\n))*+)"
_IMAGE = re.compile(rf"(!\[){_LINK_TEXT}\]{_TARGET}")
_LINK = re.compile(rf"(\[){_LINK_TEXT}\](?:{_TARGET}|\[(?![\d^])[^\[\]\n]*+\]|(?<=\D\])\[\d+\])")
_CITATION = re.compile(
    r"\[(?:[1-9]\d{0,2}(?: ?[,–-] ?\d{1,3})*+|\^[\w-]++|ต้องการอ้างอิง|citation needed)\]"
)
_LINE_START = re.compile(r"(?:\A|\n)[ \t\0]*\Z")

_IN_NUMBER = re.compile(
    r"\*(?:(?<![A-Za-z*]\*)\d[\d*]{0,40}#|(?<=\d\*)\*(?=\d)|(?<=\d-\*)\*++(?=-)"
    r"|(?<!\*\*)\*{3,15}+(?=[ -]?\d))"
)
"""Stars that are no emphasis: a dial code, a power, and the masked part of a number."""


def _emphasis_start(mark: str, outside: str) -> str:
    """A mark and the words after it. They hold no such mark, so a search never reads them twice."""
    whole, one = re.escape(mark), re.escape(mark[0])
    inner = rf"|{one}(?!{one})|\n(?![ \t]*+\n)" if len(mark) > 1 else ""
    return rf"({whole})(?<![{outside}]{whole})(?!\s)((?:[^{one}\n]++{inner})++)"


_NOT_OUTSIDE = {"**": "\\\\", "__": r"\w/", "~~": "~", "*": "A-Za-z0-9*", "_": r"\wก-๎/^<>@=-"}
_EMPHASIS = {
    # Language models often write a label as "**Note: **".
    mark: re.compile(
        rf"{_emphasis_start(mark, outside)}(?<![^:]\s){re.escape(mark)}(?![{outside}])"
    )
    for mark, outside in _NOT_OUTSIDE.items()
}
_UNCLOSED = {
    "`": re.compile(rf"{_CODE_START}\Z"),
    "[": re.compile(
        rf"(!?\[){_LINK_TEXT}(?:\](?:{_TARGET_START}(?:\([^()\n]*+)?|\[[^\[\]\n]*+)?)?\Z"
    ),
    **{
        mark: re.compile(rf"{_emphasis_start(mark, outside)}\Z")
        for mark, outside in _NOT_OUTSIDE.items()
    },
}


def hide_inline(layout: Layout, *, unfinished: bool) -> None:
    """Each step sees what the earlier ones left, so code holds no tag and a link no emphasis."""
    if "\\" in layout.prose:
        layout.prose = _ESCAPE.sub(partial(_escaped, layout), layout.prose)
    if "`" in layout.prose:
        layout.prose = _CODE.sub(partial(_code, layout), layout.prose)
    if "<" in layout.prose:
        hide_tags(layout, unfinished=unfinished)
    if "[" in layout.prose:
        for pattern in (_IMAGE, _LINK):
            layout.prose = pattern.sub(partial(_link, layout), layout.prose)
        layout.prose = _CITATION.sub(partial(_citation, layout), layout.prose)
    if "*" in layout.prose:
        layout.prose = _IN_NUMBER.sub(lambda stars: stars[0].replace("*", "+"), layout.prose)
    for mark, pattern in _EMPHASIS.items():
        if mark[0] in layout.prose:
            layout.prose = pattern.sub(partial(_wrapped, layout), layout.prose)
    if "&" in layout.prose:
        layout.prose = read_references(layout.prose)
    if unfinished:
        _hide_unclosed(layout)


def _hide_unclosed(layout: Layout) -> None:
    """Read what is open at the end of the text as if it were about to close."""
    for mark, pattern in _UNCLOSED.items():
        match = search_end(pattern, layout.prose) if mark in layout.prose else None
        if match and len(match[2]) <= MAX_WHOLE:
            hold(layout, match.start())
            layout.prose = layout.prose[: match.start()] + _wrapped(layout, match)


def _wrapped(layout: Layout, match: re.Match[str], words: str | None = None) -> str:
    """Hide what lies on each side of the second group."""
    (start, end), (first, last) = match.span(), match.span(2)
    if last - first <= MAX_WHOLE:
        layout.whole.append((start, end))
    opener = layout.hide(start, first, opens=True)
    return opener + (words or match[2]) + layout.hide(last, end, opens=False)


def _escaped(layout: Layout, match: re.Match[str]) -> str:
    return layout.hide(match.start(), match.start() + 1, opens=True) + "'"


def _code(layout: Layout, match: re.Match[str]) -> str:
    layout.inline_code.append(match.span())
    return _wrapped(layout, match, match[2].translate(_INERT))


def _link(layout: Layout, match: re.Match[str]) -> str:
    """A link's words are often a title, whose question mark ends no sentence."""
    return _wrapped(layout, match, match[2].rstrip("?!").ljust(len(match[2]), HIDDEN))


def _citation(layout: Layout, match: re.Match[str]) -> str:
    start, end = match.span()
    if _LINE_START.search(match.string, max(0, start - 8), start):
        return match[0]  # the number of a note, which is an item
    return layout.hide(start, end, opens=False)
