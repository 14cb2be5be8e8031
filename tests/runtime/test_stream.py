import asyncio
import re
from itertools import islice, pairwise, repeat

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_sentseg import Scores, Segmenter
from spacy_sentseg.layout.unclosed import MAX_UNCLOSED
from spacy_sentseg.runtime.schedule import IDLE_STEP, LOOK_AHEAD, MIN_AHEAD, SLACK, STEP
from spacy_sentseg.runtime.tail import CONTEXT
from spacy_sentseg.text.characters import UNFINISHED

PARTS = [
    *("วันนี้ฝนตกหนักมากครับ", "คุณจะออกไปข้างนอกไหม", "เราต้องรอรถเมล์", "It is late. "),
    *(" ", "   ", "\r\n", "\n\n", "? ", "เเ", "\u200b", "😊", "\ud800", UNFINISHED),
    *("<s>", "</s>", "<p>", "</p>", "<a b='", ">", "<!--", "[", "](x)", "`", "**", "\n```\n"),
    *("\n- ", "\n2. ", "\n# ", "\n| ", "&amp;"),
]
texts = st.lists(st.sampled_from(PARTS) | st.text(max_size=3), max_size=50).map("".join)
ASK = "คุณจะออกไปข้างนอกไหม? "


@pytest.fixture(scope="module")
def segmenter():
    return Segmenter()


class AfterSemicolons:
    """An engine that gives `chance` to the place after each "; ", and records what it reads."""

    def __init__(self, chance):
        self.chance, self.seen = chance, []

    def score_layouts(self, layouts, *_):
        self.seen.append(prose := layouts[0].prose)
        offsets = np.array([m.end() for m in re.finditer(r";\s+(?=\S)", prose)], dtype=int)
        return [Scores(offsets, np.full(len(offsets), self.chance))]


def with_chance(chance):
    segmenter = Segmenter(threshold=0.2)
    segmenter.engine = AfterSemicolons(chance)
    return segmenter


def delays(segmenter, text, **settings):
    """Each piece, and how many characters other than spaces had followed it when it came."""
    read, found = [], []
    for piece in segmenter.stream((read.append(c) or c for c in text), **settings):
        end = sum(len(earlier) for earlier, _ in found) + len(piece)
        found.append((piece, len("".join(read[end:]).replace(" ", ""))))
    return found


def utterances(streamer, fragments):
    pieces = [piece for fragment in fragments for piece in streamer.push_utterances(fragment)]
    return pieces + streamer.flush_utterances()


@given(
    texts,
    st.lists(st.integers(0, 600), max_size=12),
    st.sampled_from([(16, 20, None), (48, 2000, None), (64, 30, 10)]),
)
def test_lossless_and_independent_of_fragmenting(segmenter, text, cuts, lengths):
    fragments = [text[a:b] for a, b in pairwise([0, *sorted(cuts), None])]
    whole = list(segmenter.stream([text], *lengths))
    pushed = utterances(segmenter.streamer(*lengths), [text])
    for pieces in (whole, [piece.text for piece in pushed]):
        assert "".join(pieces) == text
        assert all(type(piece) is str and 0 < len(piece) <= lengths[1] for piece in pieces)
    assert list(segmenter.stream(iter(text), *lengths)) == whole
    assert utterances(segmenter.streamer(*lengths), fragments) == pushed


@given(texts)
def test_whitespace_stays_with_the_sentence_before(segmenter, text):
    assert not any(s[0].isspace() for s in list(segmenter.stream([text]))[1:])


@given(texts)
def test_what_has_not_come_back_is_held(segmenter, text):
    streamer = segmenter.streamer()
    assert "".join(streamer.push(text)) + streamer.held == text


@pytest.mark.parametrize("look_ahead", [16, LOOK_AHEAD, 128])
@pytest.mark.parametrize("chance", [0.2, 0.99])
@given(st.lists(st.integers(1, 90), min_size=1, max_size=8))
def test_every_boundary_comes_within_its_look_ahead(chance, look_ahead, lengths):
    sentences = [f"{'x' * length}; " for length in lengths]
    found = delays(with_chance(chance), "".join(sentences), look_ahead=look_ahead)
    assert [piece for piece, _ in found] == sentences
    bound = STEP + MIN_AHEAD if chance > 0.9 else look_ahead + SLACK
    assert max(delay for _, delay in found) <= bound


def test_a_doubtful_boundary_waits_longer_than_a_sure_one():
    text = "xxx; " + "x" * 200
    assert delays(with_chance(0.21), text)[0][1] > delays(with_chance(0.99), text)[0][1]
    assert len(delays(with_chance(0.19), text)) == 1


def test_the_network_reads_short_windows_that_end_in_the_mark_until_the_flush():
    segmenter, text = with_chance(0.6), "x" * 100 * IDLE_STEP + "x"
    assert "".join(segmenter.stream(text)) == text
    *unfinished, last = segmenter.engine.seen
    assert len(unfinished) == 100
    assert all(window.endswith(f"x{UNFINISHED}") for window in unfinished)
    assert last.endswith("x")
    assert max(map(len, unfinished)) <= CONTEXT + LOOK_AHEAD + IDLE_STEP + 2


def test_endless_text_with_no_boundary_still_yields_whole_words():
    for piece in islice(with_chance(0.6).stream(repeat("hello "), max_length=100), 30):
        assert len(piece) <= 100
        assert re.fullmatch("(hello )+", piece)


def test_a_long_sentence_is_not_divided_inside_a_tag(segmenter):
    tag = '<mark name="a b c d e f g"/>'
    pieces = list(segmenter.stream([f"hello {tag}there " * 20], max_length=50))
    assert sum(piece.count(tag) for piece in pieces) == 20


def test_a_blank_line_splits_however_long_it_is(segmenter):
    first = "ประกาศ\n\n" + " " * 1000
    assert list(segmenter.stream([first, "วันหยุด"])) == [first, "วันหยุด"]


@pytest.mark.parametrize(
    "piece",
    [
        "ประกาศ\n\n",
        "ประกาศ\r\n\r\n",
        "<s>ยินดีค่ะ</s>",
        " <s>ค่ะ</s>",
        "<li>นม</li>",
        "```\nx\n\ny\n```\n\n",
    ],
)
def test_a_blank_line_or_a_closing_tag_needs_no_look_ahead(segmenter, piece):
    streamer = segmenter.streamer()
    assert streamer.push(piece[:-1]) == []
    assert streamer.push(piece[-1]) == [piece]


@pytest.mark.parametrize(
    "piece, start", [("- นม\n", "- ไ"), ("1. นม\n", "2. ไ"), ("# เมนู\n", "ว"), ("- นม\n", "- **ไ")]
)
def test_an_item_comes_with_the_first_letter_of_the_next(segmenter, piece, start):
    assert segmenter.streamer().push(piece + start) == [piece]


@pytest.mark.parametrize("text", ["ราคา <s>500</s>", "> ราคานี้\n>", "```\nx\n\n"])
def test_what_only_looks_like_an_end_is_held(segmenter, text):
    assert segmenter.streamer().push(text) == []


@pytest.mark.parametrize(
    "newlines, expected", [("ignore", ["one\n\ntwo\nsix"]), ("split", ["one\n\n", "two\n", "six"])]
)
def test_the_newlines_setting_holds(newlines, expected):
    assert list(Segmenter(newlines=newlines).stream("one\n\ntwo\nsix")) == expected


@pytest.mark.parametrize(
    "unit",
    [
        f'<audio alt="{ASK * 8}"/>',
        f"<emphasis>{ASK * 5}</emphasis>",
        f"<!-- {ASK * 5}\n\n{ASK} -->",
        f"[{ASK * 5}](https://example.org/{'a.b?' * 100})",
        f"`{ASK * 5}`",
        f"**{ASK * 5}ไหม**",
        f"\n```\nx = 1\n\n{ASK * 5}\n```\n",
        "\n```py\n" + "Stop. Go on!\n\n" * 120 + "```\n",
        "1,250,000.50",
    ],
    ids=lambda unit: ascii(unit[:4]),
)
def test_no_cut_falls_inside_markup_and_cuts_go_on_after_it(segmenter, unit):
    pieces = list(segmenter.stream(f"{ASK}ดูที่ {unit}ได้เลย! {ASK * 15}"))
    assert any(unit.strip() in piece for piece in pieces)
    assert pieces[0] == ASK
    assert pieces[-15:] == [ASK] * 15


@pytest.mark.parametrize(
    "opener", ["<", '<a b="', "<b>", "<!--", "<pre ", "[", "[a](", "`", "**", "\n```\nx\n\n"]
)
def test_markup_that_never_closes_holds_the_text_only_for_a_while(segmenter, opener):
    found = delays(segmenter, f"ดู {opener}{ASK * 60}")
    assert [piece for piece, _ in found[-59:]] == [ASK] * 59
    assert max(delay for _, delay in found) <= MAX_UNCLOSED + IDLE_STEP
    assert found[-3][1] <= LOOK_AHEAD


@pytest.mark.parametrize(
    "start, unit",
    [("", "<"), ("", "[x "), ("", "<b>"), ("```\n", "x\n"), ("```", "x"), ("| a |", " b |")],
)
def test_the_window_stays_bounded(start, unit):
    segmenter = with_chance(0.6)
    text = start + unit * (8 * MAX_UNCLOSED // len(unit))
    assert "".join(segmenter.stream([text])) == text
    assert max(map(len, segmenter.engine.seen)) < 5 * MAX_UNCLOSED


@pytest.mark.parametrize(
    "sentences",
    [
        ["ขอเช็กก่อนนะคะ", "Order ของคุณถูกส่งออกจากคลังเรียบร้อยแล้วค่ะ"],
        ["Let me check.", "The order has shipped from our warehouse."],
        ["เรียบร้อยครับ!", "มีอะไรให้ช่วยอีกไหมครับ"],
        ['"Is it open?" Doctor Somchai asked. ', "Nobody in the room knew."],
    ],
)
@pytest.mark.parametrize("shift", range(0, IDLE_STEP, 3))
def test_rules_get_the_words_that_they_need(segmenter, sentences, shift):
    before = f"No{'o' * shift}!\n\n"
    assert list(segmenter.stream([before, *sentences])) == [before, *sentences]


def test_pushing_goes_on_after_a_flush_or_a_reset(segmenter):
    streamer = segmenter.streamer()
    assert streamer.push("รอ `สักครู่") == []
    assert streamer.flush() == ["รอ `สักครู่"]
    assert streamer.flush() == []
    streamer.push("ถูกขัดจังหวะ")
    streamer.reset()
    assert streamer.push(ASK * 2) == [ASK]
    assert streamer.flush() == [ASK]


def test_each_piece_has_its_speakable_text(segmenter):
    text = (
        "## เมนู\n- **ชา** &amp; [นม](https://example.org)\n- กด `OK`\n\n"
        '| ชา | 40 |\n|---|---|\n\n<speak>รอ<break time="1s"/>นะคะ</speak>\n'
    )
    spoken = [piece.speakable for piece in utterances(segmenter.streamer(), text)]
    assert list(filter(None, spoken)) == ["เมนู", "ชา & นม", "กด OK", "ชา 40", "รอ นะคะ"]


def test_a_short_first_piece_ends_between_words_and_outside_markup():
    text = '<speed ratio="1"/>aaaa bbbb; cccc **dd dd** ' + "eeee " * 30
    streamer = with_chance(0.1).streamer(first_length=20)
    for _ in range(2):
        assert streamer.push(text) == ['<speed ratio="1"/>aaaa bbbb; ']
        assert len(streamer.flush()) == 1
    assert list(with_chance(0.9).stream(["a; ", "b" * 9, " c" * 30], first_length=20))[0] == "a; "


@pytest.mark.parametrize(
    ("text", "most", "first"),
    [
        ("ดูได้ที่ https://www.example.co.th/support/contact-us/bangkok นะคะ", 40, "ดูได้ที่ "),
        ("ยอด 12,500,000.50 บาทคือยอดรวมของปีนี้ค่ะ", 12, "ยอด "),
        ("12,500,000.50 เป็นยอดรวมของปีนี้ที่เราได้รับมาค่ะ", 8, "12,500,000.50 "),
        ("สวัสดีค่ะ วันนี้มีอะไรให้ช่วยไหมคะ", 5, "สวัสดีค่ะ "),
    ],
)
def test_a_short_first_piece_breaks_no_word_number_or_address(segmenter, text, most, first):
    assert next(iter(segmenter.stream(text, first_length=most))) == first


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        ("คำตอบคือ `2**10 || &lt;` ครับ", "คำตอบคือ 2**10 || &lt; ครับ"),
        ("```\nf(**a) | &amp;\n```", "f(**a) | &amp;"),
        ("2**10 และ 3**2", "2**10 และ 3**2"),
        ("บัตร ****1234 เบอร์ 081-***-5678", "บัตร ****1234 เบอร์ 081-***-5678"),
        ("กด *121*4# ค่ะ", "กด *121*4# ค่ะ"),
        ("ค่าของ arr[0]", "ค่าของ arr[0]"),
        ("**หมายเหตุ: **อ่านก่อน", "หมายเหตุ: อ่านก่อน"),
        ("**100 บาท &amp; ภาษี", "100 บาท & ภาษี"),
    ],
)
def test_speakable_text_keeps_code_and_numbers(text, spoken):
    pieces = utterances(with_chance(0.1).streamer(), text)
    assert " ".join(piece.speakable for piece in pieces) == spoken


@pytest.mark.parametrize("starred", ["*121#", "081-***-5678", "****1234", "2**10", "**ข้อควรรู้: **"])
def test_stars_that_open_nothing_hold_nothing_back(segmenter, starred):
    text = f"ใช้ {starred} ได้ไหม? " + "จัดส่งภายในสามวันค่ะ ขอบคุณที่ใช้บริการค่ะ " * 2
    assert segmenter.streamer().push(text)[0].startswith(f"ใช้ {starred} ได้ไหม?")


def test_the_async_form_agrees(segmenter):
    text = "วันนี้ฝนตกหนักมากครับ คุณจะออกไปข้างนอกไหม? " * 5

    async def fragments():
        for start in range(0, len(text), 7):
            yield text[start : start + 7]

    async def collect():
        return [sentence async for sentence in segmenter.astream(fragments())]

    assert asyncio.run(collect()) == list(segmenter.stream([text]))


@pytest.mark.parametrize(
    "name, value",
    [
        *(("look_ahead", 0), ("look_ahead", 20), ("look_ahead", 4096)),
        *(("max_length", 0), ("first_length", 0), ("first_length", 4096)),
    ],
)
def test_bad_settings_fail_at_once(segmenter, name, value):
    for method in (segmenter.stream, segmenter.astream):
        with pytest.raises(ValueError, match=name):
            method([], **{name: value})


def test_a_fragment_must_be_text(segmenter):
    with pytest.raises(TypeError, match="must be a str, not NoneType"):
        list(segmenter.stream(["สวัสดี", None]))
