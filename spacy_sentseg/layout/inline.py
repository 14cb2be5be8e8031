"""Markdown inside a line: code, links, citation marks and emphasis."""

import re
from functools import partial

from .page import HIDDEN, Layout
from .tags import MAX_WHOLE, hide_tags, read_references

_CODE = re.compile(r"(`(?<!``)`?`?+)((?:[^`\n]|(?!\1)`){1,300}+)\1")
_INERT = str.maketrans(dict.fromkeys(".?!*_~<[&|#>\\", "-"))
_ESCAPE = re.compile(r"\\[*_`\[\]<>#|~]")
_TARGET = r"\((?:[^()\n]|\([^()\n]*+\))*+\)"
_LINK_TEXT = r"((?:[^\[\]\n]|\n(?![ \t]*+\n))*+)"
_IMAGE = re.compile(rf"(!\[){_LINK_TEXT}\]{_TARGET}")
_LINK = re.compile(rf"(\[){_LINK_TEXT}\](?:{_TARGET}|\[(?![\d^])[^\[\]\n]*+\]|(?<=\D\])\[\d+\])")
_CITATION = re.compile(
    r"\[(?:\d{1,3}(?: ?[,–-] ?\d{1,3})*+|\^[\w-]++|ต้องการอ้างอิง|citation needed)\]"
)
_LINE_START = re.compile(r"(?:\A|\n)[ \t\0]*\Z")


def _emphasis(mark: str, outside: str) -> re.Pattern[str]:
    """The words between two marks. They hold no such mark, so a search never reads them twice."""
    whole, one = re.escape(mark), re.escape(mark[0])
    inner = rf"|{one}(?!{one})|\n(?![ \t]*+\n)" if len(mark) > 1 else ""
    return re.compile(
        rf"({whole})(?<![{outside}]{whole})(?!\s)((?:[^{one}\n]++{inner})++)(?<!\s){whole}"
        rf"(?![{outside}])"
    )


_EMPHASIS = {
    "**": _emphasis("**", "\\\\"),
    "__": _emphasis("__", r"\w/"),
    "~~": _emphasis("~~", "~"),
    "*": _emphasis("*", "A-Za-z0-9*"),
    "_": _emphasis("_", r"\wก-๎/^<>@=-"),
}


def hide_inline(layout: Layout) -> None:
    """Each step sees what the earlier ones left, so code holds no tag and a link no emphasis."""
    if "\\" in layout.prose:
        layout.prose = _ESCAPE.sub(partial(_escaped, layout), layout.prose)
    if "`" in layout.prose:
        layout.prose = _CODE.sub(partial(_code, layout), layout.prose)
    if "<" in layout.prose:
        hide_tags(layout)
    if "[" in layout.prose:
        for pattern in (_IMAGE, _LINK):
            layout.prose = pattern.sub(partial(_link, layout), layout.prose)
        layout.prose = _CITATION.sub(partial(_citation, layout), layout.prose)
    for mark, pattern in _EMPHASIS.items():
        if mark[0] in layout.prose:
            layout.prose = pattern.sub(partial(_wrapped, layout), layout.prose)
    if "&" in layout.prose:
        read_references(layout)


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
    return _wrapped(layout, match, match[2].translate(_INERT))


def _link(layout: Layout, match: re.Match[str]) -> str:
    """A link's words are often a title, whose question mark ends no sentence."""
    return _wrapped(layout, match, match[2].rstrip("?!").ljust(len(match[2]), HIDDEN))


def _citation(layout: Layout, match: re.Match[str]) -> str:
    start, end = match.span()
    if _LINE_START.search(match.string, max(0, start - 8), start):
        return match[0]  # the number of a note, which is an item
    return layout.hide(start, end, opens=False)
