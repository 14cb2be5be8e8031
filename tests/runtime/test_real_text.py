"""One or more inputs for each kind of fault that users see. `‖` marks a boundary."""

import pytest

from spacy_sentseg import Segmenter

CERTAIN = [
    "เธอจะกลับเมื่อไร? ‖ฉันยังไม่รู้เลย",
    "ระวัง! ‖พื้นลื่น",
    "ฝนหยุดแล้ว. ‖เรากลับบ้านได้",
    "We met Dr. Smith at noon. ‖He was late! ‖Why?",
    "หัวข้อข่าว\n\n‖และเนื้อหา",
    "ของที่ต้องซื้อ\n‖1. ไข่\n‖2) นม\n‖• ข้าว",
    "รับทราบค่ะ\n‖และจะรีบจัดส่ง",
    "“หนาวไหม?” ‖“ไม่เลย”",
    "สวยจัง! 😍😍 ‖ซื้อที่ไหน",
]
IMPOSSIBLE = [
    "เขาเกิดเมื่อ พ.ศ. ‖2510",
    "เริ่มเวลา 9.30 ‖น. ตรง",
    "พบกับ ดร. ‖สมมุติ",
    "พบกับ พล.ต.อ. ‖สมมุติ",
    "Ask Mrs. ‖Brown",
    "It costs approx. ‖ten baht",
    "เดินช้า ‖ๆ นะ",
    "ไปกรุงเทพ ‖ฯ กัน",
    "ขอบคุณมาก ‖ครับ",
    "รอสักครู่ ‖นะคะ",
    "เขาบอกว่า (ไม่ไป ‖) แล้ว",
    'เขาบอกว่า "ไม่ไป ‖" แล้ว',
    "อร่อยมาก ‖😋",
    "ดูที่ https://example.org/บทความ‖ใหม่",
    "ส่งไปที่ name@example.‖org",
    "รุ่น 3.‖12",
]
JUDGED = [
    "ผมจองโต๊ะไว้แล้วครับ ‖คุณจะมาถึงกี่โมงครับ",
    "ขอโทษนะคะ‖ห้องน้ำอยู่ทางไหนคะ",
    "หากคุณลืมรหัสผ่าน ระบบจะส่งลิงก์ไปให้ทางอีเมล",
    "ในตู้เย็นมีนม ไข่ ผัก และผลไม้",
    "โรงเรียนจะเปิดรับสมัครนักเรียนใหม่\nในช่วงต้นเดือนมีนาคม",
    "สะพานนี้เปิดใช้เมื่อวันที่ ๕ ธ.ค. ๒๕๓๐ โดยผู้ว่าราชการจังหวัด",
]


@pytest.mark.parametrize("marked", CERTAIN)
def test_certain_boundaries_pass_any_threshold(marked):
    assert Segmenter(threshold=1).split(marked.replace("‖", "")) == marked.split("‖")


@pytest.mark.parametrize("marked", IMPOSSIBLE)
def test_impossible_boundaries_are_never_offered(bundled, marked):
    assert marked.index("‖") not in bundled.scores(marked.replace("‖", "")).offsets


@pytest.mark.parametrize("marked", JUDGED)
def test_the_models_judge_plain_cases(bundled, marked):
    assert bundled.split(marked.replace("‖", "")) == marked.split("‖")


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        *((" ", space) for space in ("\t", "\xa0", "   ", " \u200b")),
        ("\n", "\r\n"),
        ("แ", "เเ"),
        ("ำ", "\u0e4dา"),
        ("้ำ", "\u0e4d้า"),
        ("ค", "\u200bค"),
        ("ผม", "\ufeffผม"),
    ],
)
def test_typing_habits_change_nothing(bundled, clean, typed):
    text = "ผมต้มน้ำแล้วครับ คุณจะทำอะไรต่อ\nถ้าแม่กลับมา เราจะกินข้าวกัน"
    expected = bundled.spans(text)
    found = bundled.spans(text.replace(clean, typed))
    assert [span.probability for span in found] == [span.probability for span in expected]
    assert len(found) > 1
