"""HTML and SSML: tags and character references."""

import re
from html import unescape
from itertools import pairwise

from ..text.clean import BREAK
from .page import HIDDEN, Heading, Layout, Level
from .unclosed import hold, search_end

MAX_WHOLE = 300
"""Emphasis, a link or a heading that is longer than this is a passage, and is split as one."""

_VALUE = r"""(?:"[^"<]*+"|'[^'<]*+'|[^\s"'<>]++)"""
_ELEMENT = rf"([A-Za-z][\w:-]*+)(?:\s++[\w:@.-]++(?: ?= ?{_VALUE})?)*+"
_DECLARATION = r"<[!?][A-Za-z][^<>\n]*+"
_TAG = re.compile(rf"<(/?){_ELEMENT}\s*+/?>|{_DECLARATION}>", re.ASCII)
_HALF_TAG = re.compile(
    rf"""<(/?)(?:{_ELEMENT}(?: ?= ?(?:"[^"<]*+|'[^'<]*+)?)?\s*+/?)?\Z|{_DECLARATION}\Z""", re.ASCII
)
_NOTE = re.compile(r"(<sup[^<>]*+>(?:<a [^<>]*+>)?)(\d{1,3})(?=</)")
_REFERENCE = re.compile(r"&(?:[A-Za-z]{2,8}|#[0-9]{1,6}|#[xX][0-9A-Fa-f]{1,5});")
_HEADINGS = {f"h{depth}": depth for depth in range(1, 7)}
_BLOCKS = (
    "p div ul ol dl table blockquote section article header footer nav main aside figure hr "
    "figcaption caption details summary title body speak"
)
_LEVELS = {
    **dict.fromkeys([*_BLOCKS.split(), *_HEADINGS], Level.BLOCK),
    **dict.fromkeys(("li", "dt", "dd", "tr", "br", "option"), Level.LINE),
}
_SPACING = {"td", "th", "break"}
_FLOWING = {"p", "li", "dt", "dd", "td", "th", "caption", "figcaption", *_HEADINGS}
"""Elements that hold running text, in which a line break is only a space."""
_BLANK_LINE = re.compile(r"\n[ \t]*+\n")
_TRAILING = {"br", "break"}
_WHOLE = {
    *_HEADINGS,
    *[
        "a",
        "b",
        "i",
        "u",
        "s",
        "em",
        "strong",
        "code",
        "kbd",
        "mark",
        "tr",
        "say-as",
        "sub",
        "phoneme",
        "emphasis",
    ],
}
_SENTENCE_TAG = re.compile(r"(?:\A|(?<=\A )|(?<=[>\n])|(?<=> ))<s>|</s> ?(?:[<\n]|\Z)")
"""SSML's sentence, which stands alone. Amid other words, it is HTML's strikethrough."""


def hide_tags(layout: Layout, *, unfinished: bool) -> None:
    opened: dict[str, int] = {}
    headings = []
    edges: list[tuple[int, int, bool]] = []  # of blocks and cells, and whether running text follows

    def stand_in(tag: re.Match[str]) -> str:
        (start, end), name = tag.span(), (tag[2] or "").lower()
        hidden = layout.hide(start, end, opens=not tag[1] and name not in _TRAILING)
        # If more is to come, the end of the text does not show that a closer stands alone.
        partner = opened.get(name, start) if unfinished and tag[1] else start
        if not tag[1]:
            opened[name] = start
        elif name in _WHOLE and name in opened and end - (first := opened.pop(name)) <= MAX_WHOLE:
            layout.whole.append((first, end))
            if name in _HEADINGS:
                headings.append((first, end, _HEADINGS[name]))
                layout.breaks.append((first, Level.SECTION))
        is_sentence = name == "s" and all(
            _SENTENCE_TAG.match(tag.string, at) for at in (start, partner)
        )
        level = Level.SENTENCE if is_sentence else _LEVELS.get(name)
        if name in _FLOWING or level is not None:
            goes_on = bool(edges) and edges[-1][2] and name in ("br", "s")
            edges.append((start, end, goes_on or (name in _FLOWING and not tag[1])))
        if level is not None:
            layout.breaks.append((start, level))
            return BREAK + hidden[1:]
        return " " + hidden[1:] if name in _SPACING else hidden

    prose = _TAG.sub(stand_in, _NOTE.sub(_without_number, layout.prose))
    edges += [(len(prose), len(prose), False)] * unfinished
    layout.prose = prose = _unwrapped(prose, edges) if "\n" in prose else prose
    for start, end, depth in headings:
        title = " ".join(unescape(prose[start:end].replace(HIDDEN, "")).split())
        layout.headings.append(Heading(start, end, depth, title))
    if unfinished:
        for name, start in opened.items():
            if name in _WHOLE and len(prose) - start <= MAX_WHOLE:
                hold(layout, start)
        if half := search_end(_HALF_TAG, prose):
            hold(layout, half.start())
            layout.prose = prose[: half.start()] + layout.hide(*half.span(), opens=not half[1])


def _unwrapped(prose: str, edges: list[tuple[int, int, bool]]) -> str:
    """A blank line shows that the text is Markdown or prose, whatever tags lie around it."""
    parts: list[str] = []
    done = 0
    for (_, start, flows), (end, _, _) in pairwise(edges):
        if flows and not _BLANK_LINE.search(prose, start, end):
            parts += prose[done:start], prose[start:end].replace("\n", " ")
            done = end
    return "".join((*parts, prose[done:]))


def _without_number(note: re.Match[str]) -> str:
    return note[1] + HIDDEN * len(note[2])


def read_references(text: str) -> str:
    return _REFERENCE.sub(_character, text)


def _character(reference: re.Match[str]) -> str:
    character = unescape(reference[0])
    if len(character) != 1:
        return reference[0]
    return (" " if character.isspace() else character).ljust(len(reference[0]), HIDDEN)
