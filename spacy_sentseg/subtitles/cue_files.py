"""SRT and WebVTT files.

pysubs2 converts the times only. Its reader turns a broken timing line, a note or a cue's name into
text of the cue before and drops a last line that is a number. Its writer rewrites backslashes.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from ..files import InputError
from .cue_markup import escape, read_markup, write_markup
from .cues import Cue, Track
from .timestamps import STAMP, read_stamp, write_stamp

_TIMING = re.compile(rf"({STAMP})\s*-->\s*({STAMP})((?:\s+[A-Za-z]\w*:\S+)*)")
_LIKE_TIMING = re.compile(
    r"^-?\d+:\d[\w:.,]{0,12}\s*(?:[-–—=]+ ?>|→)\s*(?:$|\S{0,4}:\d+[:.,])"
    r"|^\d+:\d+:\d+[.,]\d+\W+\d+:\d|^\S{0,4}:\S{0,12}\s*-->|-->\s*-?\d+:\d+[:.,]\d"
)
_NOT_A_CUE = re.compile(r"(?:WEBVTT|NOTE)(?:\s|$)|(?:STYLE|REGION)$")
_EXAMPLE = "00:01:02,500 --> 00:01:04,000"

_Lines = list[tuple[int, str]]


def read_cue_file(path: Path, lines: _Lines, format: str) -> Track:
    track = Track(format, [])
    if format == "vtt":
        lines, track.header = _take_header(lines)
    timings = {
        index: found
        for index, (_, line) in enumerate(lines)
        if (found := _TIMING.fullmatch(line.strip()))
    }
    for index, (number, line) in enumerate(lines):
        if index not in timings and _LIKE_TIMING.search(line.strip()):
            example = _EXAMPLE.replace(",", ".") if format == "vtt" else _EXAMPLE
            cause = f'"{line.strip()[:80]}" is not a valid timing line, such as {example}'
            raise InputError.at(path, number, cause)

    counter = None
    for above, below in pairwise([-1, *timings, len(lines)]):
        body, previous = lines[above + 1 : below], counter
        if below < len(lines):
            name = _take_name(body, format, previous, is_first=above < 0)
            counter = int(name) if _is_counter(name) else None
        if (stray := _stray_line(body, format, previous, is_first=above < 0)) is not None:
            cause = f'"{stray[1].strip()[:40]}" has no timing line'
            advice = "; the file must be SRT, WebVTT or Whisper's JSON" if not timings else ""
            raise InputError.at(path, stray[0], cause + advice)
        if above >= 0:
            start, end, settings = timings[above].groups()
            text, codes = read_markup("\n".join(line for _, line in body))
            placement = " ".join(settings.split()) if format == "vtt" else codes
            cue = Cue(read_stamp(start), read_stamp(end), text, placement)
            if cue.end < cue.start:
                cause = f"the cue ends at {end}, before it starts at {start}"
                raise InputError.at(path, lines[above][0], cause)
            track.cues.append(cue)
    return track


def _take_header(lines: _Lines) -> tuple[_Lines, list[str]]:
    """The lines of WebVTT's cues, and those of its other blocks."""
    kept: _Lines = []
    header: list[str] = []
    inside, may_open = False, True
    for number, line in lines:
        if not line.strip() or _LIKE_TIMING.search(line):
            inside = False
        elif may_open and _NOT_A_CUE.match(line.strip()):
            inside = True
            header += [""] if header else []
        if inside:
            header.append(line.strip())
        else:
            kept.append((number, line))
        # YouTube writes a line of one space between a timing line and its text.
        may_open = not line.strip() and not (line and "-->" in kept[-2:][0][1])
    return kept, header


def _is_counter(line: str) -> bool:
    return re.fullmatch(r"[0-9]{1,9}", line.strip()) is not None


def _follows(line: str, counter: int | None) -> bool:
    return counter is not None and _is_counter(line) and int(line) == counter + 1


def _take_name(body: _Lines, format: str, counter: int | None, *, is_first: bool) -> str:
    """Remove the next cue's number or name from the end of the lines above its timing line."""
    index = len(body) - 1
    while index >= 0 and not body[index][1].strip():
        index -= 1
    if index < 0:
        return ""
    line = body[index][1]
    touches = index == len(body) - 1
    opens_block = not body[index - 1][1].strip() if index else is_first
    is_next = _follows(line, counter) or (is_first and _is_counter(line))
    if touches and opens_block:
        is_name = format == "vtt" or _is_counter(line)
    else:
        is_name = is_next and (touches or opens_block)
    return body.pop(index)[1] if is_name else ""


def _stray_line(
    body: _Lines, format: str, counter: int | None, *, is_first: bool
) -> tuple[int, str] | None:
    """The first line of a block that has lost its timing line. SRT's text may hold blank lines."""
    has_text, after_blank = False, False
    for (number, line), (_, below) in pairwise([*body, (0, "")]):
        if line.strip():
            is_name = format == "vtt" or _follows(line, counter)
            is_name = is_name or (_is_counter(line) and bool(below.strip()))
            if is_first or (has_text and after_blank and is_name):
                return number, line
            has_text = True
        after_blank = not line.strip()
    return None


def cue_file_lines(track: Track, format: str) -> Iterator[str]:
    """A placement is kept only in the format that it was read from."""
    if format == "vtt":
        yield from (*(track.header or ["WEBVTT"]), "")
    for number, cue in enumerate(track.cues, 1):
        timing = f"{write_stamp(cue.start, format)} --> {write_stamp(cue.end, format)}"
        text = "\n".join(_unlike_timing(write_markup(line, format)) for line in cue.lines)
        placement = cue.placement if format == track.format else ""
        if format == "srt":
            yield from (str(number), timing, placement + text, "")
        else:
            voice = cue.lines[0][0].voice
            opening = f"<v {escape(voice, format)}>" if voice else ""
            yield from (f"{timing} {placement}".rstrip(), opening + text, "")


def _unlike_timing(line: str) -> str:
    return line.replace(":", "&#58;") if _LIKE_TIMING.search(line) else line
