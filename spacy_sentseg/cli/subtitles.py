"""`sentseg subtitles`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..files import STANDARD_STREAM, plain_suffix, write_lines
from .options import (
    AbbreviationsOption,
    EncodingOption,
    ModelOption,
    OutputOption,
    ThresholdOption,
    make_segmenter,
)

_MAX_SECONDS = 3600


class SubtitleFormat(StrEnum):
    srt = "srt"
    vtt = "vtt"


def _milliseconds(option: str, seconds: float) -> int:
    if not 0.1 <= seconds <= _MAX_SECONDS:
        raise ValueError(f"{option} must be from 0.1 to {_MAX_SECONDS} seconds, not {seconds}")
    return round(1000 * seconds)


def subtitles(
    file: Annotated[
        Path, Argument(help="SRT, WebVTT or Whisper's JSON. Default: standard input.")
    ] = STANDARD_STREAM,
    output: OutputOption = STANDARD_STREAM,
    format: Annotated[
        SubtitleFormat | None,
        Option(help="Of the output. Default: by its suffix, or else the input's; srt for JSON."),
    ] = None,
    max_line_length: Annotated[
        int, Option(min=1, help="In visible characters: Thai marks above and below take none.")
    ] = 42,
    max_lines: Annotated[int, Option(min=1, help="In one cue.")] = 2,
    max_duration: Annotated[float, Option(help="Of one cue, in seconds.")] = 7.0,
    max_pause: Annotated[float, Option(help="A longer silence ends a cue, in seconds.")] = 1.0,
    model: ModelOption = "fast",
    threshold: ThresholdOption = None,
    abbreviations: AbbreviationsOption = None,
    encoding: EncodingOption = "utf-8",
) -> None:
    """Cut subtitles or a transcript into cues that follow sentences."""
    from ..subtitles.cue_files import cue_file_lines
    from ..subtitles.recut import CueLimits, recut
    from ..subtitles.tracks import read_track

    limits = CueLimits(
        max_line_length,
        max_lines,
        _milliseconds("--max-duration", max_duration),
        _milliseconds("--max-pause", max_pause),
    )
    written = format or plain_suffix(output).removeprefix(".")
    if written not in ("", *SubtitleFormat):
        raise ValueError(f"{output}: the output must be named .srt or .vtt, or given a --format")
    track = read_track(file, encoding)
    track = recut(track, make_segmenter(model, threshold, None, abbreviations), limits)
    write_lines(
        cue_file_lines(track, written or ("vtt" if track.format == "vtt" else "srt")), output
    )
