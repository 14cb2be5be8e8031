from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_sentseg import split
from spacy_sentseg.render import render


class Parsed(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.classes, self.sentences, self.open = set(), [], [], []
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if tag == "span":
            self.open.append(dict(attributes)["class"])
            self.classes.append(self.open[-1])
            self.sentences += [""] * (self.open[-1] == "text")

    def handle_endtag(self, tag):
        if tag == "span":
            self.open.pop()

    def handle_data(self, data):
        if self.open == ["text"]:
            self.sentences[-1] += data


PARTS = ["ฉันกินข้าว", " ", "\n\n", "<script>", "</span>", "<b>", "&amp;", '"', "<!--", "$x$"]


@given(st.lists(st.sampled_from(PARTS), max_size=12).map("".join))
def test_text_stays_text(text):
    page = Parsed(render(text).html)
    assert page.sentences == [sentence.strip() for sentence in split(text)]
    assert page.tags <= {"html", "meta", "title", "style", "div", "span"}


def test_gold_shows_right_cuts_false_cuts_and_misses():
    page = render("one\n\ntwo\n\nthree", gold=["one", "two thr", "ee"])
    marks = [name for name in Parsed(page.html).classes if name.startswith("mark ")]
    assert marks == ["mark cut", "mark false", "mark missed"]
    assert "Right cuts: 1. False cuts: 1. Missed: 1. F1 50.0." in page.html
    assert ">false 1.00<" in page.html


def test_a_notebook_gets_a_fragment_that_can_be_saved():
    page = render("a\0b\ud800")
    assert "<html" not in page._repr_html_()
    assert page._repr_html_() in page.html
    assert "a␀b\\ud800" in page.html


def test_gold_must_match_the_text():
    with pytest.raises(ValueError, match="gold does not match the text"):
        render("one two", gold=["one", "three"])
    with pytest.raises(TypeError, match="gold"):
        render("one two", gold="one two")
