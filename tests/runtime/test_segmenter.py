import os
import pickle
import subprocess
import sys
import threading
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_sentseg import Segmenter, split
from spacy_sentseg.runtime.blocks import BLOCK_LENGTH

PARTS = ["ขอบคุณครับ", "คุณไปไหนมา", "น้ำ", "เเล้ว", "พ.ศ.", "2567", "OK.", "?", "ๆ", "😊", '"', "- "]
GAPS = [" ", " ", "\n", "\r\n", "\n\n", "\t", "\u200b", "\xa0", "\ufeff", "\0", "\ud800"]
TEXTS = st.lists(st.sampled_from(PARTS + GAPS) | st.text(max_size=3), max_size=25).map("".join)


@pytest.fixture(scope="module")
def long_text(toy_passages):
    text = "\n".join(passage.text for passage in toy_passages) + "\n"
    return text * (5 * BLOCK_LENGTH // 2 // len(text))


@settings(max_examples=25)
@given(st.lists(TEXTS, max_size=4))
def test_pieces_join_back_whatever_their_batch_mates(bundled, texts):
    for text, pieces in zip(texts, bundled.split_many(texts), strict=True):
        assert "".join(pieces) == text
        assert all(pieces)
        assert not any(piece[0].isspace() for piece in pieces[1:])
        assert pieces == bundled.split(text)


@given(TEXTS, st.sampled_from(["auto", "split", "ignore"]))
def test_spans_are_the_pieces_offsets(text, newlines):
    segmenter = Segmenter(newlines=newlines)
    spans = segmenter.spans(text)
    assert [text[span.start : span.end] for span in spans] == segmenter.split(text)
    assert all(segmenter.threshold <= span.probability <= 1 for span in spans)


@given(st.text("กรนเแาะำัิู่้์ๆฯ ", max_size=40))
def test_no_cut_is_even_possible_inside_a_cluster(text):
    for offset in Segmenter().scores(text).offsets:
        assert unicodedata.category(text[offset]) != "Mn"
        assert text[offset] not in "าะำๆฯ"
        assert text[offset - 1] not in "เแั"


def test_a_long_text_is_the_same_however_it_comes(long_text):
    pieces = split(long_text)
    assert "".join(pieces) == long_text
    assert len(pieces) > long_text.count("\n")
    assert Segmenter(threads=3).split(long_text) == pieces
    assert list(Segmenter().split_many(["ก", long_text, ""])) == [["ก"], pieces, []]
    fragments = (long_text[at : at + 997] for at in range(0, len(long_text), 997))
    assert [sentence for _, sentence in Segmenter().read(fragments)] == pieces
    windows_text = long_text.replace("\n", "\r\n")
    assert [piece.replace("\r\n", "\n") for piece in split(windows_text)] == pieces


@pytest.mark.parametrize("unit", ["ก", " ", "\n", "\u200b", "\0", "a", ".", "1.", "://", "😊", "?"])
def test_a_long_run_of_one_thing_comes_back_whole(unit):
    text = unit * 3 * BLOCK_LENGTH
    assert "".join(split(text)) == text


def test_split_many_is_lazy():
    endless = (f"ข้อความที่ {number}" for number in count())
    assert len(list(islice(Segmenter().split_many(endless), 3))) == 3


def test_a_lower_threshold_only_adds_cuts(toy_passages):
    text = "ถ้าฝนตกหนัก เราจะอยู่บ้าน แต่ถ้าแดดออก เราจะไปทะเล " + toy_passages[0].text
    low, high = ({s.start for s in Segmenter(threshold=t).spans(text)} for t in (0.02, 0.9))
    assert low > high


def test_newlines_can_be_forced():
    wrapped, blank = "เราจะประกาศผล\nภายในวันศุกร์", "เราจะประกาศผล\n\nภายในวันศุกร์"
    assert [len(split(text)) for text in (wrapped, blank)] == [1, 2]
    assert len(Segmenter(newlines="split").split(wrapped)) == 2
    assert len(Segmenter(newlines="ignore").split(blank)) == 1


def test_threads_share_the_windows_of_one_short_document_for_accurate(toy_passages, monkeypatch):
    text = " ".join(passage.text for passage in toy_passages)[:4000]
    segmenter, workers = Segmenter("accurate", threads=2), set()
    expected, network = Segmenter("accurate").spans(text), segmenter.engine._network

    def watched(*inputs):
        workers.add(threading.get_ident())
        return network(*inputs)

    monkeypatch.setattr(segmenter.engine, "_network", watched)
    assert segmenter.spans(text) == expected
    assert len(workers) == 2


def test_threads_and_pickles_give_the_same(toy_passages):
    segmenter = Segmenter(threshold=0.2)
    texts = [passage.text for passage in toy_passages]
    expected = list(segmenter.split_many(texts))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(segmenter.split, texts)) == expected
    assert list(pickle.loads(pickle.dumps(segmenter)).split_many(texts)) == expected


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
def test_it_survives_a_fork_and_imports_neither_spacy_nor_torch():
    program = """
import multiprocessing, sys
from spacy_sentseg import Segmenter
segmenter = Segmenter(threads=2)
def work(text):
    return segmenter.split(text)
text = "ฉันถึงบ้านแล้วค่ะ คุณถึงหรือยังคะ"
expected = work(text)
with multiprocessing.get_context("fork").Pool(2) as pool:
    assert pool.map(work, [text] * 4) == [expected] * 4
assert not {"spacy", "torch", "pythainlp"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=120)


@pytest.mark.parametrize(
    "setting",
    [
        {"model": 3},
        {"model": "fastest"},
        {"threshold": "0.5"},
        {"threshold": 0},
        {"threshold": float("nan")},
        {"newlines": "keep"},
        {"threads": 0},
        {"threads": 1.5},
    ],
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises((TypeError, ValueError), match=next(iter(setting))):
        Segmenter(**setting)


@pytest.mark.parametrize("text", [None, b"abc", ["abc"]])
def test_only_a_string_is_a_text(text):
    with pytest.raises(TypeError, match="text must be a str"):
        split(text)


def test_one_string_is_not_many_texts():
    with pytest.raises(TypeError, match="texts must be"):
        Segmenter().split_many("สวัสดี")
