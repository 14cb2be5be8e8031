"""Chunks follow a document's structure. At a threshold of 1, only certain cuts are sentences."""

import copy
import pickle
import re
from itertools import count, islice, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_sentseg import Segmenter, Span
from spacy_sentseg.runtime import blocks

SEGMENTER = Segmenter(threshold=1)
CODE = "```py\n# Go. Now\nx = 1\n\nif x:\n    y = f(x, 2)\n```"
ROW = "| Tea. Hot | 20 baht |"


def prose(n_sentences):
    return " ".join(["We sell tea here."] * n_sentences)


def law(n_lines):
    return "มาตรา ๕ " + "\n".join(["ผู้เช่าต้องชำระค่าเช่าไหม?"] * n_lines)


SIZES = st.integers(1, 6)
HEADINGS = st.builds(lambda depth, n: f"{'#' * depth} Title {n}", st.integers(1, 3), SIZES)
BODIES = SIZES.map(prose) | st.just(CODE) | SIZES.map(lambda n: "\n".join([ROW] * n))
UNITS = st.lists(HEADINGS | BODIES, max_size=12)
DEBRIS = [
    *("ไปไหนครับ", "น้ำ", "มาตรา ๕ ", "หมวด ๒", "It is. ", "? ", " ", "\n", "\n", "\n\n", "\r\n"),
    *("```", "`", "**", "[", "](a)", "# ", "## ", "> ", "- ", "|", "---", "\0", "\ufeff", "&amp;"),
    *("<p>", "<h1>", "</h1>", "<pre>", "</pre>", "<!--", "-->"),
]


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(DEBRIS), min_size=1, max_size=40).map("".join),
    st.integers(2, 50),
    st.just(0) | st.integers(0, 49),
    st.sampled_from([len, lambda text: len(text) // 2 + sum(map(ord, text)) % 3]),
    st.booleans(),
    st.sampled_from(["auto", "auto", "split", "ignore"]),
)
def test_any_page_is_covered_by_chunks_that_fit(text, max_length, overlap, length, pack, newlines):
    overlap %= max_length
    segmenter = Segmenter(newlines=newlines)
    found = list(segmenter.read_chunks(text, max_length, length, overlap, pack))
    assert all(piece == text[s.start : s.end] and length(piece) <= max_length for s, piece in found)
    assert (found[0][0].start, found[-1][0].end) == (0, len(text))
    for (a, _), (b, _) in pairwise(found):
        assert a.start < b.start <= a.end < b.end
        assert b.start == a.end or (overlap and length(text[b.start : a.end]) <= overlap)


@settings(max_examples=150)
@given(UNITS, st.integers(20, 200), st.sampled_from([0, 15]))
def test_code_and_rows_that_fit_are_never_cut(units, max_length, overlap):
    text = "\n\n".join(units)
    spans = SEGMENTER.chunk_spans(text, max_length, overlap=overlap)
    for unit in re.finditer(f"{re.escape(CODE)}|{re.escape(ROW)}", text):
        if len(unit[0]) <= max_length:
            assert any(s.start <= unit.start() and unit.end() <= s.end for s in spans)


@given(st.lists(SIZES.map(law), max_size=8), st.integers(30, 200), st.sampled_from([0, 25]))
def test_a_legal_section_that_fits_is_never_cut(sections, max_length, overlap):
    text = "\n".join(sections)
    spans = SEGMENTER.chunk_spans(text, max_length, overlap=overlap)
    for section in re.finditer(r"(?s)มาตรา.*?(?=มาตรา|\Z)", text):
        if len(section[0]) <= max_length:
            assert any(s.start <= section.start() and section.end() <= s.end for s in spans)


@settings(max_examples=150)
@given(
    st.lists(st.tuples(HEADINGS, st.lists(BODIES, min_size=1, max_size=3))), st.integers(65, 300)
)
def test_no_heading_ends_a_chunk_and_each_chunk_knows_those_above(sections, max_length):
    text = "".join("\n\n".join([heading, *bodies, ""]) for heading, bodies in sections)
    for span in SEGMENTER.chunk_spans(text, max_length):
        assert not re.search(r"Title \d\s*\Z", text[span.start : span.end])
        above = {}
        for heading in re.finditer(r"(#+) (Title \d)", text):
            if heading.start() <= span.start:
                above = {d: t for d, t in above.items() if d < heading[1]} | {
                    heading[1]: heading[2]
                }
        assert span.headings == tuple(above.values())


def test_a_chunk_ends_at_the_highest_level_in_reach():
    first, second = f"# A\n{prose(2)}\n\n", f"# B\n{prose(1)}\n\n## C\n{prose(2)}\n\n"
    assert SEGMENTER.chunks(first + second, 80) == [first, second]
    first, second = f"{prose(3)}\n\n", f"- {prose(1)}\n- {prose(3)}"
    assert SEGMENTER.chunks(first + second, 80) == [first, second]


def test_sections_in_one_line_and_open_line_breaks_have_their_levels():
    first, second = "ข้อ 1 จ่ายค่าเช่าแล้วหรือยัง? ", "ข้อ 2 เลี้ยงสัตว์ไหม? เลี้ยงกี่ตัว?"
    assert SEGMENTER.chunks(first + second, 55) == [first, second]
    line = "ร้านนี้เปิดให้บริการตั้งแต่กี่โมงในวันหยุด? แล้วมีที่จอดรถให้ลูกค้าด้วยหรือเปล่า?\n"
    assert SEGMENTER.chunks(line * 2, len(line) + 50) == [line, line]


def test_a_small_chunk_goes_on_into_a_block_that_must_be_cut_anyway():
    assert SEGMENTER.chunks(f"Hello.\n\n{prose(6)}", 80)[0] == f"Hello.\n\n{prose(4)} "
    assert SEGMENTER.chunks(f"Hello.\n\n{prose(4)}", 75) == ["Hello.\n\n", prose(4)]


def test_a_sentence_gives_way_to_its_heading_but_code_does_not():
    chunks = SEGMENTER.chunks("# Opening hours\nWe open at nine, and we close at five.", 40)
    assert chunks == ["# Opening hours\nWe open at nine, ", "and we close at five."]
    assert SEGMENTER.chunks(f"Hi.\n\n# Run\n{CODE}", len(CODE)) == ["Hi.\n\n", "# Run\n", CODE]


@pytest.mark.parametrize("max_length", range(22, len(CODE), 5))
def test_long_code_is_cut_between_lines(max_length):
    assert all(piece.endswith("\n") for piece in SEGMENTER.chunks(f"{CODE}\n", max_length))


@pytest.mark.parametrize(
    "markup", ["[the big red book](a/b)", "**the big red book**", "<a b='c d e'>x"]
)
@pytest.mark.parametrize("max_length", range(24, 44, 4))
def test_a_long_sentence_is_cut_outside_its_markup(markup, max_length):
    chunks = SEGMENTER.chunks(f"We all read {markup} at home today and liked it", max_length)
    assert any(markup in piece for piece in chunks)


def test_overlap_crosses_no_heading_and_enters_no_code():
    first, second = f"{prose(3)}\n\n", f"# B\n{prose(2)}"
    assert SEGMENTER.chunks(first + second, 70, overlap=25) == [first, second]
    assert SEGMENTER.chunks(f"{CODE}\n\n{prose(2)}", 70, overlap=25) == [f"{CODE}\n\n", prose(2)]


@pytest.mark.parametrize(
    "page, titles",
    [
        ("\ufeff\n# *Use* `a.b_c` in C#\n## Next ## \n", ("Use a.b_c in C#", "Next")),
        ("# A {#a}\r\n### B\r\n## C[[c]]\r\n", ("A", "C")),
        ("A\n===\n\nB\n---\n", ("A", "B")),
        ("<div><h1>A &amp; B</h1><h2></h2><h3>C</h3>", ("A & B", "C")),
        ("หมวด ๒\nการเช่า\n\nส่วนที่ ๑\n\nค่าเช่า\n\nมาตรา ๕ ", ("หมวด ๒ การเช่า", "ส่วนที่ ๑ ค่าเช่า")),
        ("บทที่ 1\n\nเขาเดินออกจากบ้าน\n\n", ("บทที่ 1",)),
        (f"# {prose(10)}\n", (prose(10),)),
        (f"{CODE}\n", ()),
    ],
)
def test_titles(page, titles):
    assert [span.headings for span in SEGMENTER.chunk_spans(f"{page}ข้อความ")] == [titles]


def test_a_chunk_span_is_a_span_that_keeps_its_headings():
    (span,) = SEGMENTER.chunk_spans("# A\n## B\nGo")
    for same in (span, pickle.loads(pickle.dumps(span)), copy.deepcopy(span), span._replace()):
        assert (same, tuple(same), hash(same)) == (Span(0, 11, 1), (0, 11, 1), hash((0, 11, 1)))
        assert (same.headings, same.heading_path) == (("A", "B"), "A > B")


@pytest.mark.parametrize("overlap", [0, 30])
def test_neither_blocks_nor_fragments_change_the_chunks(monkeypatch, overlap):
    pages = (f"## Part {n}\n\n{prose(n % 9 + 1)}\n\n{CODE}\n\n{law(2)}\n\n" for n in range(60))
    text = "# Book\n" + "".join(pages)
    whole = [(span, span.headings) for span in SEGMENTER.chunk_spans(text, 120, overlap=overlap)]
    monkeypatch.setattr(blocks, "BLOCK_LENGTH", 1500)
    for size in (7, 5000):
        fragments = (text[start : start + size] for start in range(0, len(text), size))
        found = SEGMENTER.read_chunks(fragments, 120, overlap=overlap)
        assert [(span, span.headings) for span, _ in found] == whole


@pytest.mark.parametrize("unit", ["# A\n", "| a |\n", "# A\nB\n", "<h1>", "```\n"])
@pytest.mark.parametrize("pack", [True, False])
def test_endless_structure_yields_chunks_for_little_measuring(monkeypatch, unit, pack):
    monkeypatch.setattr(blocks, "BLOCK_LENGTH", 1500)
    monkeypatch.setattr("spacy_sentseg.runtime.chunks.BLOCK_LENGTH", 1500)
    monkeypatch.setattr("spacy_sentseg.runtime.text_scorer._GROUP_LENGTH", 1500)
    read, sizes = count(), []
    fragments = (unit * 100 for _ in read)
    found = SEGMENTER.read_chunks(
        fragments, 100, lambda t: sizes.append(len(t)) or len(t), 20, pack
    )
    spans = [span for span, _ in islice(found, 100)]
    assert len(spans[-1].headings) <= 1
    assert next(read) * 100 * len(unit) < spans[-1].end + 8000
    assert sum(sizes) < 50 * spans[-1].end


def test_a_chapter_keeps_its_number_above_a_name_that_could_stand_alone():
    text = f"บทที่ 1\nบทนำ\n\n{prose(3)}\n\nบทที่ 2\nบทสรุป\n\n{prose(3)}"
    found = [span.headings for span in SEGMENTER.chunk_spans(text, 80)]
    assert found == [("บทที่ 1 บทนำ",), ("บทที่ 2 บทสรุป",)]


def test_a_line_that_only_reads_as_a_heading_displaces_no_marked_one():
    text = f"# หนัง\n\n## ความเห็น\n\nภาค 2 สนุกกว่าภาคแรก\n\n{prose(3)}\n\n## สรุป\n\n{prose(5)}"
    assert SEGMENTER.chunk_spans(text, 110)[-1].headings == ("หนัง", "สรุป")


@pytest.mark.parametrize("threads", [1, 2])
def test_many_texts_are_chunked_as_each_is_alone(threads):
    texts = ["", f"# ก\n{prose(9)}", " ", law(4), prose(2000), CODE]
    segmenter = Segmenter(threads=threads)
    expected = [segmenter.chunk_spans(text, 90, overlap=20) for text in texts]
    found = list(segmenter.chunk_spans_many(iter(texts), 90, overlap=20))
    assert found == expected
    assert [vars(s) for spans in found for s in spans] == [vars(s) for e in expected for s in e]


def test_a_chunk_knows_where_its_sentences_begin():
    first, second = SEGMENTER.chunk_spans(prose(5), 54)
    assert (first.boundaries, second.boundaries) == ((18, 36), (72,))
    assert pickle.loads(pickle.dumps(first))._replace(end=53).boundaries == (18, 36)
