"""Subtitles in memory. Each letter carries its own time and style, so text can be cut anywhere."""

from collections.abc import Iterable
from dataclasses import dataclass, field

MAX_TIME = 100 * 3_600_000
"""SRT has two digits for the hours. All times are in milliseconds."""


@dataclass(slots=True)
class Letter:
    character: str
    tags: tuple[str, ...] = ()
    """The styling tags that are open, as written: `<i>`."""
    voice: str = ""
    start: float | None = None
    end: float | None = None


Line = list[Letter]


@dataclass(slots=True)
class Cue:
    start: float
    end: float
    lines: list[Line]
    placement: str = ""
    """Where it stands on the screen: WebVTT's cue settings, or a code such as `{\\an8}` in SRT."""


@dataclass
class Track:
    format: str
    cues: list[Cue]
    header: list[str] = field(default_factory=list)
    """WebVTT's first line, and its NOTE, STYLE and REGION blocks."""


def text_of(letters: Iterable[Letter]) -> str:
    return "".join([letter.character for letter in letters])


def tidy_lines(letters: Iterable[Letter]) -> list[Line]:
    """The lines that are not blank, trimmed, with one space for each run of whitespace."""
    lines: list[Line] = [[]]
    space = None
    for letter in letters:
        if letter.character == "\n":
            lines.append([])
        elif letter.character.isspace():
            space = Letter(" ", letter.tags, letter.voice)
        else:
            lines[-1] += [space, letter] if space and lines[-1] else [letter]
            space = None
    return list(filter(None, lines))
