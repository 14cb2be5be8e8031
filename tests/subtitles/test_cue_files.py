import pysubs2
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from spacy_sentseg.files import InputError
from spacy_sentseg.subtitles.cue_files import cue_file_lines

FIRST, SECOND = "00:00:01,000 --> 00:00:02,500", "00:00:05,000 --> 00:00:06,000"
SRT = f"1\n{FIRST}\nสวัสดี\n2567\n\n2\n{SECOND}\n42\n"
VTT = """WEBVTT - demo
X-TIMESTAMP-MAP=MPEGTS:900000,LOCAL:00:00:00.000

STYLE
::cue(.loud) { color: red }

opening
00:01.000 --> 00:02.500 line:0 align:start
<v สมชาย><c.loud>สวัสดี</c> A &amp; B

NOTE check this
at 00:03.000 and 00:04.000

2
00:05.000 --> 00:06.000
<v.soft Ann>NOTE this</v>
"""


@pytest.mark.parametrize(
    "saved",
    [
        SRT,
        "\ufeff" + SRT.replace("\n", "\r\n"),
        SRT.replace("\n", "\r"),
        SRT.replace("\n", "\r\r\n"),
        SRT.replace("\n", " \t\n"),
        SRT.replace("\n\n", "\n"),
        SRT.replace("\n\n", "\n\n\n\n").rstrip(),
        SRT.replace("สวัสดี\n", "สวัสดี\n\n"),
        SRT.replace(",", ".").replace(" --> ", "-->").replace("00:00:", "0:00:"),
        SRT.replace("02,500", "02,5 X1:10 X2:90 Y1:5 Y2:50"),
        SRT[2:].replace("\n2\n", "\n"),
        SRT.replace("\n2\n", "\n\ufeff1\n"),
    ],
)
def test_srt_is_read_however_it_was_saved(bench, saved):
    assert bench.plain(bench.read(saved)) == [(1000, 2500, "สวัสดี\n2567"), (5000, 6000, "42")]


@pytest.mark.parametrize(
    "timing",
    [
        "00:00:05,000 -> 00:00:06,000",
        "00:00:05,000 –> 00:00:06,000",
        "00:00:05,000 00:00:06,000",
        "00:00:05,000 -->",
        "00:00:O5,000 --> 00:00:06,000",
        "00:00:75,000 --> 00:01:16,000",
        "-00:00:05,000 --> 00:00:06,000",
        f"{SECOND} ข้อความ",
    ],
)
@pytest.mark.parametrize("header", ["", "WEBVTT\n\n"])
def test_a_broken_timing_line_is_named(bench, timing, header):
    with pytest.raises(InputError, match=f"line {9 if header else 7}: .* not a valid timing line"):
        bench.read(header + SRT.replace(SECOND, timing))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SRT.replace(f"{SECOND}\n", ""), 'line 6: "2" has no timing line'),
        (SRT + "\n7\nลาก่อน\n", 'line 10: "7" has no timing line'),
        (SRT + "\n3\n", 'line 10: "3" has no timing line'),
        (VTT.replace("00:05.000 --> 00:06.000\n", ""), 'line 14: "2" has no timing line'),
        (SRT.replace(":06,", ":04,"), "line 7: the cue ends at 00:00:04,000, before it starts"),
        ("[Script Info]\n", "line 1: .* must be SRT, WebVTT or Whisper's JSON"),
    ],
)
def test_other_faults_are_named(bench, content, message):
    with pytest.raises(InputError, match=message):
        bench.read(content)


def test_webvtt_keeps_its_blocks_settings_voices_and_styles(bench):
    head, _, cues = bench.write(VTT, "vtt").partition("00:00:01.000")
    assert head == VTT[: VTT.index("opening")] + "NOTE check this\nat 00:03.000 and 00:04.000\n\n"
    assert cues == (
        " --> 00:00:02.500 line:0 align:start\n<v สมชาย><c.loud>สวัสดี</c> A &amp; B\n\n"
        "00:00:05.000 --> 00:00:06.000\n<v Ann>NOTE this\n"
    )
    assert bench.write(VTT, "srt") == f"1\n{FIRST}\nสวัสดี A & B\n\n2\n{SECOND}\nNOTE this\n"


def test_styles_take_no_room_and_open_again_in_each_cue(bench):
    srt = bench.srt((0, 4000, r'{\an8}<FONT color="red">{\i1}อาหาร<br>โรงเรียน{\i0}</FONT>'))
    written = bench.write(srt, "srt", line_length=7, n_lines=1).splitlines()
    assert written[2::4] == [
        rf'{{\an8}}<font color="red"><i>{word}</i></font>' for word in ("อาหาร", "โรงเรียน")
    ]
    assert [event.plaintext for event in pysubs2.SSAFile.from_string("\n".join(written))] == [
        "อาหาร",
        "โรงเรียน",
    ]


@pytest.mark.parametrize(
    "text",
    [
        r"C:\new\home\N",
        r"{x} \frac{\pi}{2}",
        "a <b and c> d",
        "<laughs> <หัวเราะ> <3",
        "R&D ?a=1&copy=2",
        "A --> B",
        "10:30 -> lunch",
        "at 0:01:02.5 or 0:01:03.5",
    ],
)
def test_what_only_looks_like_markup_is_kept(bench, text):
    srt = bench.srt((1000, 2500, text))
    assert "\n".join(cue_file_lines(bench.read(srt), "srt")) + "\n" == srt


PARTS = ["<i>", "</i>", "<v a>", "&amp;", "&", "<", ">", r"{\an8}", "\\", "ก", "7", " ", "NOTE"]
PARTS += [FIRST, "-->", "1:02", "->", "<00:01.000>", "<br>", "00:00:05,000"]


@given(st.lists(st.sampled_from(PARTS), max_size=6).map("".join), st.sampled_from(["srt", "vtt"]))
@example(FIRST + FIRST, "srt")
@example("00:00:05,000 00:00:06,000", "vtt")
@example(f"{FIRST}<v a>{FIRST}", "srt")
def test_text_stays_text(bench, text, format):
    written = bench.write([{"start": 1, "end": 3, "text": text}], format)
    read = "".join(text for _, _, text in bench.plain(bench.read(written)))
    assert "".join(read.split()) == "".join(text.split())
