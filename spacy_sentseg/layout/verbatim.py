"""Stretches that are not prose and may hold blank lines: code, scripts and comments."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..text.clean import BREAK
from .page import Layout, Level
from .unclosed import MAX_UNCLOSED, hold

_OPENER = re.compile(
    r"`(?<!``)``++(?=[^`\n\r]*+(?!`))"
    # A row of tildes above Thai is an ornament.
    r"|~(?<!~~)~~~?+(?=[ \t]*+(?:[a-z]|\r?\n[ \t]*+[!-}]))"
    r"|<(?:!--|(?i:pre|script|style)(?=[ >]))"
)
_INDENT = re.compile(r"(?:\A|(?<=[\n\r]))[ \t\ufeff]*+([> ]*+(?:[-*+] +|\d\d?\. +)?)\Z")
_REST_OF_LINE = re.compile(r"[^\n\r]*")
_FENCE_END = re.compile(r"[\n\r][ \t>]*+(`{3,}+|~{3,}+)[ \t]*+(?![^\n\r])")
_THAI_PARAGRAPH = re.compile(r"\n[ \r]*+\n[ก-ไ]")
_TAG_ENDS = {
    "<!--": re.compile("(-->)"),
    **{f"<{name}": re.compile(f"(</(?i:{name})>)") for name in ("pre", "script", "style")},
}


class Verbatim(NamedTuple):
    start: int
    end: int
    opener: str
    """A fence's first line, or the start of a tag."""
    closer: str
    """Empty if the text ends first."""


def find_verbatim(text: str) -> Iterator[Verbatim]:
    """A fence that is never closed ends at the next Thai paragraph. Such a tag holds nothing."""
    if "`" not in text and "~" not in text and "<" not in text:
        return
    end = 0
    unclosed: set[str] = set()  # so that no closer is sought twice in vain
    while found := _OPENER.search(text, end):
        (start, end), name = found.span(), found[0].lower()
        is_fence = name[0] != "<"
        if is_fence:
            indent = _INDENT.search(text, max(0, start - 32), start)
            rest = _REST_OF_LINE.match(text, end)
            if not indent or not rest:
                continue
            start, end = indent.start(1), end + len(rest[0].rstrip())
        opener = text[start:end]
        if name[:3] not in unclosed and (closer := _closer(text, end, name)):
            end = closer.end(1)
            yield Verbatim(start, end, opener, closer[1])
            continue
        unclosed.add(name[:3])
        if is_fence:
            prose = _THAI_PARAGRAPH.search(text, end)
            end += len(text[end : prose and prose.start()].rstrip())
        yield Verbatim(start, end, opener, "")


def _closer(text: str, start: int, opener: str) -> re.Match[str] | None:
    if opener in _TAG_ENDS:
        return _TAG_ENDS[opener].search(text, start)
    return next((m for m in _FENCE_END.finditer(text, start) if m[1].startswith(opener)), None)


def hide_verbatim(layout: Layout, *, unfinished: bool) -> None:
    prose, done = layout.prose, 0
    parts: list[str] = []
    for start, end, opener, closer in find_verbatim(prose):
        may_close = unfinished and not closer and len(prose) - end <= MAX_UNCLOSED
        if may_close:
            hold(layout, start)
            hold(layout, end)  # where it ends if no closer comes
            end = len(prose)
        if not opener.startswith("<"):
            layout.hide(start, start + len(opener), opens=True)
            if closer:
                layout.hide(end - len(closer), end, opens=False)
            layout.code.append((start, end))
            stand_in = layout.seal(start, end)
        elif not closer and not may_close:
            continue
        elif closer and opener.lower() == "<pre":
            layout.hide(start, prose.index(">", start) + 1, opens=True)
            layout.hide(end - len(closer), end, opens=False)
            layout.code.append((start, end))
            layout.breaks += (start, Level.BLOCK), (end - 1, Level.BLOCK)
            stand_in = BREAK + layout.seal(start + 1, end - 1) + BREAK
        else:
            stand_in = layout.hide(start, end, opens=True)
        parts += prose[done:start], stand_in
        done = end
        if may_close:
            break
    layout.prose = "".join((*parts, prose[done:]))
