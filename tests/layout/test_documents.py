"""`‖` marks a certain cut, and `¦` a place where none is offered. Neither hangs on the weights."""

import re

import pytest

from spacy_sentseg import Segmenter, split
from spacy_sentseg.layout.line_votes import pool
from spacy_sentseg.layout.page import Level
from spacy_sentseg.layout.stage import lay_out

MARKDOWN = [
    "อ่านก่อน\n‖## ติดตั้ง¦อย่างไร? ¦ฉบับย่อ\n‖และเริ่มได้เลย",
    "\ufeff# คู่มือ ¦ผู้ใช้\r\n‖และวิธีตั้งค่า",
    "หัวข้อ\n¦===\n‖และเนื้อหา",
    "จบตอน\n\n‖* * *\n\n‖ตอนใหม่",
    "1. ¦เปิดแอป\n   ‖- ¦กดเมนู\n‖2. ¦**เลือก**\n   ‖```sh\n   ¦a. ¦B\n\n   ¦c\n   ```\n‖3. ¦เสร็จ",
    "ดูโค้ด\n‖~~~js\n¦a(). ¦B()\n~~~\n‖แล้วรันใหม่",
    "````md\n```\n\n¦ข้อความ\n```\n````\n‖จบ",
    "```\n¦x = 1\n\n¦y = 2\n\n‖รั้วนี้ไม่มีตัวปิด? ‖ใช่",
    "~~~\nฝนตกไหม? ‖ตกแล้ว\n~~~\nจบ",
    "> ¦ฝนตกไหม? ‖ตกแล้ว\n‖> > ¦รถติด\n>\n‖> จบ",
    "| ชื่อ | ¦อายุ |\n‖|---|---|\n‖| นก. ¦ครับ<br>¦ใช่ | 20 |\n‖จบตาราง",
    "ชื่อ | อายุ\n‖--- | ---\n‖นก? ¦ใช่ | 20",
    "***อันตราย!*** ‖ห้ามเข้า",
    "จริงหรือ? ‖**¦ใช่! ¦แน่นอน¦** เลย",
    "จริงหรือ? ‖_¦ใช่_ และ ~~ไม่! ¦ใช่~~",
    "ใช้ ``a`b. ¦C`` หรือ `x ? ¦y`",
    "ดู ![แมวอยู่ไหน? ¦ตรงนี้](a.png) และ [![ป้าย](b.svg)](https://example.org/¦ก)",
    "ยาวไหม?¦[1]¦[2] ‖ยาวมาก ¦[3]",
    "ที่มา\n‖[1] ¦กรมชลประทาน\n‖[2] ¦กรมป่าไม้",
]
HTML = [
    "<ul><li>ไข่¦</li>‖<li>¦นม</li></ul>‖<p>ซื้อที่ <a href='x. Y'>ไหน? ¦ตลาด</a><br>‖ทุกวัน</p>",
    "<table><tr><td>ก</td>¦<td>ข</td></tr>\n‖<tr><td>ค</td></tr></table>",
    "<p>ดูนี่</p>‖<pre>a. ¦B\n\n¦c</pre>‖<p>จบ</p>",
    "<p>ดูนี่</p>‖<script>a()\n\n¦b()</script>¦<!-- ก? ¦ข -->¦<p>จบ</p>",
    'จริงหรือ?<sup><a href="#n">1</a></sup> ‖ใช่',
    "จริงหรือ?&nbsp;‖ใช่",
    '<speak><s>สวัสดี</s> ‖<s>รอ<break time="1.¦5s"/></s></speak>',
    "ลดจาก <s>ห้า ¦ร้อย</s> เหลือสามร้อย",
]
LINES = [
    "อาหารอร่อยมาก\n‖พนักงานบริการดี\n‖ที่จอดรถน้อยไปหน่อย",
    "บริการดี\n‖ของสดใหม่\n‖มีที่จอดรถ\n‖ของหวานอร่อย",
    "ภาค 3 จะมาเมื่อไร? ‖อยากดูมาก\n\n‖ใครรู้บ้าง",
    "ทางออก\n‖Exit",
    "[09:15] นก: ¦ถึงไหนแล้ว\n‖[09:16] ต้น: ¦ใกล้ถึงแล้ว",
    "12/03/2567, 09:15 - นก: ¦ถึงไหน\n‖12/03/2567, 09:16 - ต้น: ¦ใกล้แล้ว",
    "ไปด้วยกันไหม\n‖ครับ ¦ไปครับ",
    "1️⃣ ¦ล้างผัก\n‖👉🏻 ¦ผัดให้สุก",
    "A. ¦ปลา\n‖IV. ¦ไก่\n‖(ก) ¦หมู\n‖→ ¦เป็ด\n‖\uf0b7 ¦กุ้ง",
    "๑.๑ ¦ที่มา\n‖ผู้วิจัยเก็บข้อมูลเอง",
    "หมวด ๒ ¦สิทธิ ¦และเสรีภาพ\n‖มาตรา ๕ ¦บุคคลย่อมเสมอกัน\n‖มาตรา ๕/๑\n‖และมีเสรีภาพ",
    "บทที่หนึ่ง ¦การเดินทาง\n‖และเขาก็ออกจากบ้าน",
    "ข้อ 1 ¦ห้ามวิ่งเล่น ‖ข้อ 2 ¦ห้ามส่งเสียงดัง ‖ข้อ 3 ¦ห้ามกิน",
    "ให้นำ ¦มาตรา ๑๒ ¦มาตรา ๑๓ และมาตรา ๑๔ มาใช้",
    "ผู้เช่าต้องชำระค่าเช่าให้แ\n¦ก่ผู้ให้เช่า",
    "The council met on Monday to talk about the\n¦New Road, which has been closed since the\n"
    "¦floods. ‖It will open soon.",
]
SCRIPTS = [
    "你好吗？‖我很好！‖他说：“走吧。”‖我们走了。",
    "今日は雨です。‖「行こう。」¦と彼は言った。",
    "ມື້ນີ້ ¦ອາກາດດີ. ‖ເຈົ້າໄປບໍ່? ‖ໄປ.",
    "ខ្ញុំទិញត្រី ¦សាច់ ។ល។ ¦នៅផ្សារ។ ‖គាត់នៅផ្ទះ។",
    "ကျွန်တော် ¦ကျောင်းသွားတယ်။ ‖သူ အိမ်မှာ နေတယ်။",
    "Он живёт в г. ¦Москва. ‖Она уехала.",
    'Mr. ¦J. ¦K. ¦Lee of Acme Inc. ¦said so. ‖"It was hard. ‖We tried." ‖Police came.',
    "They moved to the U.S. ‖They met the U.S. ¦Army in May. ‖Prices rose.",
    "Prices rose in the 1990s. ‖Rents too.",
    '"Where now?" ¦Tom asked. ‖It rained.[1] ‖See p. ¦5 of example.com. ‖Nobody did.',
    "1) ¦Wash it ‖2) ¦Dry it",
    "ป้ายเขียนว่า Please wait ¦for the staff. ‖They will seat you. เราจึงรอ",
]
OPEN = [
    "คณะกรรมการจะประกาศผลการคัดเลือก\n?ภายในสิ้นเดือนนี้",
    "ผู้ใดไม่ปฏิบัติตาม\n?มาตรา ๕ ต้องระวางโทษปรับ",
    "รัฐบาลตั้งงบประมาณปีนี้ไว้\n?1.5 ล้านบาท",
    "ราคา 2*3 บาท ?หรือ 4*5 บาท",
    "ขอบคุณ ^_^ ?แล้วพบกัน ^_^",
    "#ของดี ?บอกต่อ",
    "ส่วนที่สอง ผมไม่เห็นด้วย ?คุณคิดว่าอย่างไร",
]
NOT_CERTAIN = [
    '<p>\n  กรุณาอ่าน\n  <a href="/terms">เงื่อนไข</a>\n  ก่อนสมัครสมาชิก\n</p>',
    "<li>\n  ราคา\n  <b>ห้าร้อย</b>\n  บาท\n</li>",
    "โจทย์ ข้อ 1 ง่ายกว่า ข้อ 2 มาก",
    "จำเลยผิด มาตรา 288 ไม่ใช่ มาตรา 289 ตามที่โจทก์ฟ้อง",
    "ผมทำ ข้อ 1 ได้หมด แต่ ข้อ 2 ยากเกินไป",
]


def scores_of(text, **settings):
    offsets, probabilities = Segmenter(**settings).scores(text)
    return dict(zip(offsets.tolist(), probabilities.tolist(), strict=True))


@pytest.mark.parametrize("marked", MARKDOWN + HTML + LINES + SCRIPTS)
def test_what_is_certain(marked):
    scores = scores_of(re.sub("[‖¦]", "", marked))
    for number, mark in enumerate(re.finditer("[‖¦]", marked)):
        right = 1 if mark[0] == "‖" else None
        assert scores.get(mark.start() - number) == right, marked[: mark.end()]


@pytest.mark.parametrize("text", NOT_CERTAIN)
def test_indented_html_and_references_force_no_cut(text):
    assert split(text, threshold=1) == [text]


@pytest.mark.parametrize("marked", OPEN)
def test_what_only_looks_like_structure_is_left_to_the_network(marked):
    layout = lay_out(marked.replace("?", ""))
    assert (layout.levels(), layout.hidden) == ({}, [])
    assert marked.index("?") in scores_of(layout.text)


@pytest.mark.parametrize(
    ("clean", "damaged"),
    [
        ("้", "\uf70b"),
        ("ี", "\uf702"),
        ("ู", "\uf719"),
        ("ญ", "\uf70f"),
        ("้", " ้"),
        ("ิ", "  ิ"),
        ("่", " \uf70a"),
        ("ำ", " า"),
        ("ำ", " ํา"),
        ("ำ", "ำา"),
        ("่", "่่"),
        ("ปีนี้", "**ปีนี้**"),
        ("ปีนี้", "[ปีนี้](https://example.org/a_(b))"),
        ("ปีนี้", '<span class="a b">ปีนี้</span>'),
        ("ท่วม", "ท่วม[12]"),
    ],
)
def test_the_network_reads_through_damage_and_markup(clean, damaged):
    text = "ผู้ใหญ่บ้านบอกว่า ปีนี้ น้ำจะไม่ท่วม ชาวบ้านจึงเริ่มทำนากันแต่เนิ่น ๆ"
    expected, found = (Segmenter().spans(t) for t in (text, text.replace(clean, damaged)))
    assert [span.probability for span in found] == [span.probability for span in expected]
    assert max(scores_of(text.replace(clean, damaged)).values()) == max(scores_of(text).values())


def test_a_layout_gives_levels_headings_and_plain_text():
    text = "# คู่มือ *ย่อ*\nอ่าน [ที่นี่](a)\n\n- ก\n- ข\n\n```\nx\n```\n"
    text += "<h2>ภาค &amp; ผล</h2>\nหมวด ๑\nมาตรา ๑ ค"
    layout = lay_out(text)
    assert [(text[start : start + 3], level) for start, level in layout.levels().items()] == [
        *(("อ่า", Level.BLOCK), ("- ก", Level.BLOCK), ("- ข", Level.LINE), ("```", Level.BLOCK)),
        *(("<h2", Level.SECTION), ("หมว", Level.SECTION), ("มาต", Level.SECTION)),
    ]
    assert [h[2:] for h in layout.headings] == [(1, "คู่มือ ย่อ"), (2, "ภาค & ผล"), (9, "หมวด ๑")]
    assert [text[start:end] for start, end in layout.code] == ["```\nx\n```"]
    assert layout.plain(0, text.index("```")) == "คู่มือ ย่อ\nอ่าน ที่นี่\n\nก\nข\n\n"


def test_line_breaks_speak_for_each_other():
    assert pool([0.9] * 4 + [0.1] + [0.9] * 4)[4] == 1
    assert pool([0.9, 0.1, 0.9])[1] == 0.1
    wrapped = pool([0.01] * 4 + [0.6] + [0.01] * 8 + [0.995, 1.0])
    assert wrapped[4] < 0.1 < 0.9 < wrapped[-2] < wrapped[-1] == 1


def test_the_other_newline_settings_override_the_lines():
    text = "# ก\n<div>\n```\nx\n```\n**ข\nค**"
    assert split(text, newlines="split", threshold=1) == text.splitlines(keepends=True)
    assert split("# ก\n\n- ข\n- ค", newlines="ignore", threshold=1) == ["# ก\n\n- ข\n- ค"]
