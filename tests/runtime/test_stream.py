import asyncio
import re
from itertools import islice, pairwise, repeat

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_sentseg import Scores, Segmenter
from spacy_sentseg.runtime.stream import CONTEXT, LOOK_AHEAD, STEP, Stream

PARTS = [
    *("วันนี้ฝนตกหนักมากครับ", "คุณจะออกไปข้างนอกไหม", "เราต้องรอรถเมล์", "It is late. "),
    *(" ", "   ", "\r\n", "\n\n", "? ", "เเ", "\u200b", "😊", "\ud800"),
]
texts = st.lists(st.sampled_from(PARTS) | st.text(max_size=3), max_size=50).map("".join)


@pytest.fixture(scope="module")
def segmenter():
    return Segmenter()


def after_bars(chance, seen):
    """A model that gives `chance` to the place after each "| ", and records what it reads."""

    def score(windows):
        for window in windows:
            seen.append(window)
            offsets = np.array([m.end() for m in re.finditer(r"\|\s+(?=\S)", window)], dtype=int)
            yield Scores(offsets, np.full(len(offsets), chance))

    return score


@given(texts, st.lists(st.integers(0, 600), max_size=12), st.sampled_from([20, 2000]))
def test_lossless_and_independent_of_fragmenting(segmenter, text, cuts, max_length):
    fragments = [text[a:b] for a, b in pairwise([0, *sorted(cuts), None])]
    whole = list(segmenter.stream([text], max_length=max_length))
    assert "".join(whole) == text
    assert all(0 < len(sentence) <= max_length for sentence in whole)
    assert list(segmenter.stream(fragments, max_length=max_length)) == whole
    assert list(segmenter.stream(iter(text), max_length=max_length)) == whole


@given(texts)
def test_whitespace_stays_with_the_sentence_before(segmenter, text):
    assert not any(s[0].isspace() for s in list(segmenter.stream([text]))[1:])


@pytest.mark.parametrize("chance, bound", [(0.6, LOOK_AHEAD + STEP), (0.95, 2 * STEP)])
@given(st.lists(st.integers(1, 90), min_size=1, max_size=12))
def test_every_boundary_comes_within_its_look_ahead(chance, bound, lengths):
    sentences = [f"{'x' * length}| " for length in lengths]
    text, read, found = "".join(sentences), [], []
    stream = Stream(after_bars(chance, []), 0.5, LOOK_AHEAD, 2000)
    for sentence in stream.run(read.append(character) or character for character in text):
        found.append(sentence)
        assert len("".join(read[len("".join(found)) :]).replace(" ", "")) <= bound
    assert found == sentences


def test_the_network_reads_one_short_window_for_each_step():
    seen, text = [], "x" * 100 * STEP
    assert "".join(Stream(after_bars(0.6, seen), 0.5, LOOK_AHEAD, 2000).run(text)) == text
    assert len(seen) == 101
    assert max(map(len, seen)) == CONTEXT + LOOK_AHEAD + STEP


def test_endless_text_with_no_boundary_still_yields_whole_words():
    stream = Stream(after_bars(0.6, []), 0.5, LOOK_AHEAD, 100)
    for piece in islice(stream.run(repeat("hello ")), 30):
        assert len(piece) <= 100
        assert re.fullmatch("(hello )+", piece)


def test_a_blank_line_splits_however_long_it_is(segmenter):
    first = "ประกาศ\n\n" + " " * 1000
    assert list(segmenter.stream([first, "วันหยุด"])) == [first, "วันหยุด"]


def test_the_async_form_agrees(segmenter):
    text = "วันนี้ฝนตกหนักมากครับ คุณจะออกไปข้างนอกไหม? " * 5

    async def fragments():
        for start in range(0, len(text), 7):
            yield text[start : start + 7]

    async def collect():
        return [sentence async for sentence in segmenter.astream(fragments())]

    assert asyncio.run(collect()) == list(segmenter.stream([text]))


@pytest.mark.parametrize(
    "name, value", [("look_ahead", 0), ("look_ahead", 20), ("look_ahead", 4096), ("max_length", 0)]
)
def test_bad_settings_fail_at_once(segmenter, name, value):
    for method in (segmenter.stream, segmenter.astream):
        with pytest.raises(ValueError, match=name):
            method([], **{name: value})


def test_a_fragment_must_be_text(segmenter):
    with pytest.raises(TypeError, match="must be a str, not NoneType"):
        list(segmenter.stream(["สวัสดี", None]))
