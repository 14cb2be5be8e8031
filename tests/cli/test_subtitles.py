import re
import shutil
from pathlib import Path

import pytest

import spacy_sentseg

SRT = "1\n00:00:01,000 --> 00:00:03,000\nฉันถึงบ้านแล้วค่ะ\n\n"
VTT = "WEBVTT\n\n00:00:01.000 --> 00:00:03.000\nฉันถึงบ้านแล้วค่ะ\n\n"


def test_the_format_follows_the_option_the_name_or_the_input(sentseg):
    Path("in.srt").write_text(SRT, "cp874")
    sentseg("subtitles", "in.srt", "-o", "out.VTT", "--encoding", "cp874")
    assert Path("out.VTT").read_text("utf-8") == VTT
    assert sentseg("subtitles", "out.VTT").stdout == VTT
    assert sentseg("subtitles", "--format", "srt", input=VTT).stdout == SRT
    transcript = '[{"start": 1, "end": 3, "text": "ฉันถึงบ้านแล้วค่ะ"}]'
    assert sentseg("subtitles", input=transcript).stdout == SRT


@pytest.mark.parametrize(
    ("options", "n_cues"),
    [
        ([], 1),
        (["--max-line-length", 12], 1),
        (["--max-line-length", 12, "--max-lines", 1], 2),
        (["--max-duration", 3], 2),
        (["--max-pause", 0.3], 2),
    ],
)
def test_the_limits(sentseg, options, n_cues):
    vtt = "WEBVTT\n\n00:00.000 --> 00:02.000\nmagnificent\n\n00:02.500 --> 00:04.000\nmountains\n"
    assert sentseg("subtitles", *options, input=vtt).stdout.count("-->") == n_cues


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["in.srt", "-o", "in.srt"], "would overwrite"),
        (["in.srt", "-m", "my.sentseg", "-o", "my.sentseg", "--format", "srt"], "would overwrite"),
        (["in.srt", "-o", "out.ass"], "must be named .srt or .vtt"),
        (["in.srt", "--max-duration", "nan"], "--max-duration must be from"),
        (["broken.srt", "-o", "in.srt"], "broken.srt, line 2: "),
    ],
)
def test_an_error_changes_no_file(sentseg, arguments, message):
    Path("in.srt").write_text(SRT, "utf-8")
    Path("broken.srt").write_text(SRT.replace("-->", "->"), "utf-8")
    shutil.copy(Path(spacy_sentseg.__file__).parent / "models" / "fast.sentseg", "my.sentseg")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert message in sentseg("subtitles", *arguments, status=1).output
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_help_leads_with_the_commands_that_users_run(sentseg):
    sections = sentseg("--help").stdout.partition("Commands:")[2].split("Research commands:")
    users, research = (re.findall(r"^  (\S+)", section, re.MULTILINE) for section in sections)
    assert users == ["split", "subtitles", "render", "adapt", "punctuate", "evaluate", "convert"]
    assert {"evaluate-stream", "fetch", "benchmark", "workflow", "papers"} <= set(research)
