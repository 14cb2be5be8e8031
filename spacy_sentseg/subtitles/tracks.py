"""Read a track of any format."""

import re
from pathlib import Path

from ..files import read_lines
from .cue_files import read_cue_file
from .cues import Track
from .whisper import read_whisper


def read_track(path: Path, encoding: str = "utf-8") -> Track:
    """The content tells the format, since a pipe has no name and names are often wrong."""
    lines = list(read_lines(path, encoding))
    text = "\n".join(line for _, line in lines)
    if re.match(r"\s*(?:\{|\[\s*[{\]])", text):
        return read_whisper(path, text)
    return read_cue_file(path, lines, "vtt" if re.match(r"\s*WEBVTT", text) else "srt")
