from itertools import accumulate, count, islice, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_sentseg import Scores, Segmenter
from spacy_sentseg.layout.page import Layout
from spacy_sentseg.runtime.blocks import BLOCK_LENGTH, Block
from spacy_sentseg.runtime.chunking.divider import Divider
from spacy_sentseg.runtime.chunking.limit import Limit
from spacy_sentseg.runtime.chunks import chunk
from spacy_sentseg.runtime.cut_ranks import Cuts, rank_cuts
from spacy_sentseg.runtime.text_scorer import Part

WORDS = ["นักเรียน", "กำลัง", "ซื้อ", "หนังสือ", "จาก", "อังกฤษ", "ใน", "ห้องสมุด"]
PARTS = [*WORDS, " ", "  ", "\r\n", "\n\n", "? ", "ๆ", "data", "12.5", "\u200b", "👍🏽", "\ud800"]
texts = st.lists(st.sampled_from(PARTS) | st.text(max_size=3), max_size=60).map("".join)


def erratic(text):
    """Like a tokenizer's count, it neither adds up nor always grows with the text."""
    return len(text) // 2 + sum(map(ord, text)) % 3


@pytest.fixture(scope="module")
def segmenter():
    return Segmenter()


def part(text, chances):
    """A text with no layout, to which a model gave these chances."""
    scores = Scores(np.array(list(chances), dtype=int), np.array(list(chances.values())))
    return Part(Block(text, 0, len(text), True), Layout(text, text), scores)


def scored(text, chances, *limit):
    return [piece for _, piece in chunk([part(text, chances)], 0.5, Limit(*limit))]


@given(texts, st.integers(2, 60), st.sampled_from([len, erratic]))
def test_chunks_fit_and_join_back(segmenter, text, max_length, length):
    chunks = segmenter.chunks(text, max_length, length)
    assert "".join(chunks) == text
    assert all(piece and length(piece) <= max_length for piece in chunks)
    assert [
        text[s.start : s.end] for s in segmenter.chunk_spans(text, max_length, length)
    ] == chunks


@given(texts, st.integers(1, 60))
def test_a_sentence_that_fits_stays_whole_and_neighbours_cannot_merge(segmenter, text, max_length):
    spans = segmenter.chunk_spans(text, max_length)
    for start, end, _ in segmenter.spans(text):
        if end - start <= max_length:
            assert not any(start < span.start < end for span in spans)
    assert all(b.end - a.start > max_length for a, b in pairwise(spans))


@given(texts, st.integers(2, 60), st.integers(0, 59), st.sampled_from([len, erratic]))
def test_overlapping_chunks_fit_advance_and_cover(segmenter, text, max_length, overlap, length):
    overlap %= max_length
    spans = segmenter.chunk_spans(f"ก{text}", max_length, length, overlap)
    text = f"ก{text}"
    assert (spans[0].start, spans[-1].end) == (0, len(text))
    assert all(length(text[start:end]) <= max_length for start, end, _ in spans)
    for a, b in pairwise(spans):
        assert a.start < b.start <= a.end < b.end
        assert length(text[b.start : a.end]) <= overlap


def test_overlap_repeats_whole_sentences():
    chances = dict.fromkeys([3, 6, 9, 12], 0.9)
    assert scored("aa bb cc dd ee", chances, 9, len, 4) == ["aa bb cc ", "cc dd ee"]
    assert scored("aa bb cc dd ee", chances, 9, len, 2) == ["aa bb cc ", "dd ee"]


def test_overlap_repeats_the_last_clause_where_no_sentence_fits():
    text, chances = "aa bb cc dd ee ff gg", {3: 0.3, 6: 0.1, 9: 0.2, 12: 0.01, 15: 0.9}
    assert scored(text, chances, 16, len, 10) == ["aa bb cc dd ee ", "dd ee ff gg"]
    english = "We came, and so we saw. It was late."
    assert scored(english, {24: 1.0}, 30, len, 18)[1] == "and so we saw. It was late."


def test_overlap_repeats_whole_words_where_there_is_no_space():
    text = "".join(WORDS * 5)
    spans = [span for span, _ in chunk([part(text, {})], 0.5, Limit(50, len, 15))]
    assert all(4 <= a.end - b.start <= 15 for a, b in pairwise(spans))
    assert {span.start for span in spans} <= {0, *accumulate(map(len, WORDS * 5))}


@given(texts, st.integers(2, 60), st.integers(0, 59))
def test_unpacked_chunks_never_hold_two_sentences(segmenter, text, max_length, overlap):
    spans = segmenter.chunk_spans(text, max_length, overlap=overlap % max_length, pack=False)
    sentences = segmenter.spans(text)
    assert all(any(a <= s.start < s.end <= b for a, b, _ in sentences) for s in spans)
    assert {s for s in sentences if s.end - s.start <= max_length} <= set(spans)
    assert "".join(segmenter.chunks(text, max_length, pack=False)) == text


def test_the_divider_of_a_stream_joins_only_the_parts_of_one_sentence():
    divider, text = Divider(0.5, Limit(9), hold=9), "a b cc dd ee ff gg"
    scores = part(text, {2: 0.9, 4: 0.9, 7: 0.4, 10: 0.3, 13: 0.2}).scores
    found = [*divider.cut(text, scores), *divider.rest()]
    assert [piece.text for piece in found] == ["a ", "b ", "cc dd ", "ee ff gg"]


def test_a_long_sentence_is_cut_at_its_likeliest_boundary_recursively():
    text, chances = "aa bb cc dd ee ff", {3: 0.01, 6: 0.4, 9: 0.2, 12: 0.1, 15: 0.02}
    assert scored(text, chances, 15) == ["aa bb ", "cc dd ee ff"]
    assert scored(text, chances, 8) == ["aa bb ", "cc ", "dd ee ff"]


@given(texts)
def test_leaving_out_the_dictionary_changes_no_cut(segmenter, text):
    text = f"นักเรียน ซื้อ{text}"
    offsets, probabilities = segmenter.scores(text)
    chances = np.full(len(text), np.nan)
    chances[offsets] = probabilities
    ranks = rank_cuts(text, chances)
    cut, _ = Cuts(text, chances).best(0, len(text))
    assert ranks[cut] == pytest.approx(ranks[1:].max(), abs=5e-5)


def test_a_likely_place_inside_a_word_is_a_last_resort():
    assert scored("ซื้อหนังสือ", {8: 0.4}, 8) == ["ซื้อ", "หนังสือ"]
    assert scored("ซื้อหนังสือ", {8: 0.4}, 6) == ["ซื้อ", "หนัง", "สือ"]


@pytest.mark.parametrize("max_length", range(8, 30, 3))
def test_only_a_word_that_is_too_long_is_cut(max_length):
    cuts = accumulate(map(len, scored("".join(WORDS * 3), {}, max_length)))
    assert set(cuts) <= set(accumulate(map(len, WORDS * 3)))


def test_whitespace_leaves_a_word_before_the_word_is_cut():
    assert scored("hello world", {6: 0.1}, 5) == ["hello", " ", "world"]


@pytest.mark.parametrize(
    "cluster", ["น้ำ", "เก้า", "เสื้อ", "นั้น", "e\u0301", "👩🏽\u200d💻", "🇹🇭", "\r\n"]
)
def test_clusters_stay_whole(cluster):
    assert scored(cluster * 7, {}, 2 * len(cluster) - 1) == [cluster] * 7


def test_a_long_run_of_line_breaks():
    """At this length, a pass that is quadratic would take minutes."""
    assert scored("\n" * 200_000, {}, 50_000) == ["\n" * 50_000] * 4


def test_spans_carry_the_probability_of_their_start():
    found = chunk([part("aa bb cccccc", {3: 0.9, 6: 0.2})], 0.5, Limit(4))
    assert [span.probability for span, _ in found] == [1.0, 0.9, 0.2, 0.0]


def test_fragments_give_the_same_chunks_across_blocks(segmenter):
    text = "นักเรียนอ่านหนังสือ " * (BLOCK_LENGTH // 8)
    fragments = (text[start : start + 999] for start in range(0, len(text), 999))
    found = list(segmenter.read_chunks(fragments, 100))
    assert [piece for _, piece in found] == segmenter.chunks(text, 100)
    assert "".join(piece for _, piece in found) == text
    assert all(text[span.start : span.end] == piece for span, piece in found)


def test_endless_text_with_no_boundary_yields_whole_words():
    read = count()
    parts = (part("lo hel" * 5000, {}) for _ in read)
    chunks = [piece for _, piece in islice(chunk(parts, 0.5, Limit(8)), 1, 20_000)]
    assert set(chunks) == {"hello "}
    assert next(read) < 8


@pytest.mark.parametrize("max_length", [20, 10_000])
@pytest.mark.parametrize("low, high", [(0.9, 0.9), (0.0, 0.4), (0.4, 0.0)])
def test_length_is_called_a_few_times_for_each_word(max_length, low, high):
    sizes, n_words = [], 4000
    chances = dict(zip(range(5, 5 * n_words, 5), np.linspace(low, high, n_words), strict=False))
    scored(
        "word " * n_words, chances, max_length, lambda text: sizes.append(len(text)) or len(text)
    )
    assert len(sizes) < 5 * n_words
    assert max(sizes) <= max(512, 4 * max_length)


@pytest.mark.parametrize(
    "settings, error, name",
    [
        ({"max_length": 0}, ValueError, "max_length"),
        ({"max_length": 2.5}, TypeError, "max_length"),
        ({"overlap": -1}, ValueError, "overlap"),
        ({"overlap": 500}, ValueError, "overlap"),
        ({"length": "tokens"}, TypeError, "length"),
        ({"pack": "no"}, TypeError, "pack"),
    ],
)
def test_bad_settings_fail_before_any_text_is_read(segmenter, settings, error, name):
    with pytest.raises(error, match=name):
        segmenter.read_chunks([], **settings)


def test_a_length_that_cannot_be_met_or_is_no_number_is_an_error(segmenter):
    with pytest.raises(ValueError, match="max_length is 2, but the one character 'ก'"):
        segmenter.chunks("กา", 2, lambda text: len(text.encode()))
    with pytest.raises(TypeError, match="length must return a number"):
        segmenter.chunks("กา", 2, str.split)
