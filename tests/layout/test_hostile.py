import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_sentseg import Segmenter
from spacy_sentseg.layout.stage import lay_out

PARTS = [
    *("ไปไหนครับ", "น้ำ", " า", " ่", "\uf70b", "มาตรา ๕ ", "บทที่ 2", "It is. ", "? ", "。", "😊"),
    *("\n", "\n", "\n\n", "\r\n", "\r", "\u2029", " ", "\t", "\0", "\ufeff", "\ufffc", "\ud800"),
    *("```", "~~~", "`", "**", "*", "_", "[", "](a)", "[1]", "![", "\\", "&nbsp;", "&#0;"),
    *("# ", "> ", "- ", "1. ", "|", "---", "==", "10:01 ", "ก: "),
    *("<p>", "</p>", "<b>", "</b>", "<br>", "<h1>", "</h1>", "<pre>", "</pre>", "<!--", "-->", "<"),
]
PAGES = st.lists(st.sampled_from(PARTS), max_size=30).map("".join)
NEWLINES = st.sampled_from(["auto", "split", "ignore"])


@settings(max_examples=400)
@given(PAGES, NEWLINES)
def test_any_page_comes_back_whole_and_is_cut_where_its_layout_says(text, newlines):
    layout, segmenter = lay_out(text, newlines), Segmenter(newlines=newlines)
    assert len(layout.prose) == len(text)
    pieces = segmenter.split(text)
    assert "".join(pieces) == text
    assert all(pieces)
    assert not any(piece[0].isspace() for piece in pieces[1:])
    offsets, probabilities = segmenter.scores(text)
    assert offsets.tolist() == sorted(set(offsets.tolist()))
    assert layout.levels().keys() <= set(offsets[probabilities == 1].tolist())


@given(st.lists(PAGES, max_size=4))
def test_a_page_is_not_changed_by_its_batch_mates(texts):
    segmenter = Segmenter()
    assert list(segmenter.split_many(texts)) == list(map(segmenter.split, texts))


@given(PAGES)
def test_no_cut_falls_inside_a_tag(text):
    tags = [tag.span() for tag in re.finditer(r"</?\w+>", text)]
    assert not any(a < cut < b for cut in Segmenter().scores(text).offsets for a, b in tags)


@pytest.mark.parametrize(
    "unit",
    ["> ", "```\n", "``` ", "**a ", "_a ", "[a](", "![", '<a b="', "<b>", "<!--", "<pre ", "|", "่"],
)
def test_a_long_run_of_markup_that_never_closes(unit):
    """At this length, a pass that is quadratic would not finish."""
    text = unit * 100_000
    assert len(lay_out(text).prose) == len(text)
    text = text[:40_000]
    assert "".join(Segmenter().split(text)) == text
