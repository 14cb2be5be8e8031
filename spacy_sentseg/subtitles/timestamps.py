"""The times of SRT and WebVTT, as they are written."""

from pysubs2.formats.subrip import SubripFormat
from pysubs2.formats.webvtt import WebVTTFormat
from pysubs2.time import timestamp_to_ms

STAMP = r"(?:\d{1,2}:)?[0-5]?\d:[0-5]?\d(?:[.,]\d{1,3})?"


def read_stamp(stamp: str) -> int:
    """The milliseconds of a match of `STAMP`."""
    clock, _, fraction = stamp.replace(",", ".").partition(".")
    return timestamp_to_ms([*["0", *clock.split(":")][-3:], fraction or "0"])


def write_stamp(time: float, format: str) -> str:
    return (WebVTTFormat if format == "vtt" else SubripFormat).ms_to_timestamp(round(time))
