"""The tags and entities in a cue's text. Whatever is not a known tag is text."""

import html
import re
from itertools import groupby
from os.path import commonprefix

from .cues import Letter, Line, tidy_lines
from .timestamps import STAMP, read_stamp

_STYLES = {"srt": {"i", "b", "u", "s", "font"}, "vtt": {"i", "b", "u", "c", "lang", "ruby", "rt"}}
_ENTITY = r"&(?:[a-z][a-z0-9]{1,31}|\#[0-9]{1,7}|\#x[0-9a-f]{1,6});"
_MARKUP = re.compile(
    rf"""
      <\ ?(?P<closing>/?)\ ?(?P<name>[ibusc]|ruby|rt|(?P<annotated>font|span|lang|v))
        (?P<classes>(?:\.[\w-]{{1,50}}){{0,9}})(?(annotated)(?P<note>[\ \t][^<>\n]{{0,200}})?|\ ?)>
    | (?P<newline><br\ ?/?>)
    | <(?P<time>{STAMP}(?<=\.\d\d\d))>
    | \{{(?P<codes>\\(?:[ibus][01]|an?\d|pos\(|move\(|fad|f[ns]|\d?c&|bord|shad)
        [^{{}}<\n]{{0,200}})\}}
    | (?P<entity>{_ENTITY})
    """,
    re.IGNORECASE | re.VERBOSE,
)
_STYLE_CODE = re.compile(r"\\([ibus])([01])(?!\d)")
_NAME = re.compile(r"\w+")


def read_markup(text: str) -> tuple[list[Line], str]:
    """A cue's lines, and its codes that are not about a part of the text, such as `{\\an8}`."""
    letters: list[Letter] = []
    tags: dict[str, str] = {}
    voice, codes, done = "", "", 0
    time = None

    def add(part: str) -> None:
        nonlocal time
        opened = tuple(tags.values())
        for character in part:
            letters.append(Letter(character, opened, voice, time))
            if not character.isspace():
                time = None

    def switch(name: str, tag: str | None) -> None:
        tags.pop(name, None)
        if tag and tag != "<c>":  # a class span with no class styles nothing
            tags[name] = tag

    for found in _MARKUP.finditer(text):
        add(text[done : found.start()])
        done = found.end()
        if found["name"]:
            name, note = found["name"].lower(), " ".join((found["note"] or "").split())
            if name == "v":
                voice = "" if found["closing"] else html.unescape(note)
            else:
                tag = f"<{name}{found['classes']} {note}".rstrip() + ">"
                switch(name, None if found["closing"] else tag)
        elif found["time"]:
            time = read_stamp(found["time"])
        elif found["codes"]:
            for name, on in _STYLE_CODE.findall(found["codes"]):
                switch(name, f"<{name}>" if on == "1" else None)
            codes += _STYLE_CODE.sub("", found["codes"])
        else:
            add("\n" if found["newline"] else html.unescape(found[0]))
    add(text[done:])
    return tidy_lines(letters), codes and f"{{{codes}}}"


def write_markup(line: Line, format: str) -> str:
    """The line with the tags that `format` has. Each closes by the line's end."""
    parts: list[str] = []
    opened: list[str] = []

    def known_tags(letter: Letter) -> list[str]:
        return [tag for tag in letter.tags if _name(tag) in _STYLES[format]]

    runs = [(tags, [letter.character for letter in run]) for tags, run in groupby(line, known_tags)]
    for tags, characters in (*runs, ([], [])):
        n_kept = len(commonprefix([opened, tags]))
        parts += [f"</{_name(tag)}>" for tag in reversed(opened[n_kept:])]
        parts += [*tags[n_kept:], escape("".join(characters), format)]
        opened = tags
    return "".join(parts)


def escape(text: str, format: str) -> str:
    """Many players show SRT's entities as they are, so only what reads as markup is escaped."""
    if format == "vtt":
        return html.escape(text, quote=False).replace("{\\", "&#123;\\")
    return _MARKUP.sub(lambda found: f"&#{ord(found[0][0])};{escape(found[0][1:], format)}", text)


def _name(tag: str) -> str:
    return _NAME.findall(tag)[0]
