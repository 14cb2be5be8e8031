from itertools import accumulate

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from spacy_sentseg.text.clean import clean
from spacy_sentseg.text.features import Column, Featurizer
from spacy_sentseg.text.vocabulary import Ngrams, ngram_keys
from spacy_sentseg.text.windows import batches, windows
from spacy_sentseg.text.words import split_words

ANY_TEXT = st.text(st.sampled_from("กาเแำํ่ น๑a.\n\r\t\u200b\0\ud800😊") | st.characters())


def test_cleaning_undoes_look_alikes_and_keeps_origins():
    text = "\ufeffทํา\u200bเเล้ว \r\n\t๒๕"
    cleaned = clean([text])
    assert cleaned.text == " ทำแล้ว 25"
    assert text[cleaned.origins[-2]] == "๒"
    assert cleaned.line_breaks[-3] == 1


def test_a_mark_typed_twice_is_read_once():
    assert clean(["ดีีี ก่่อน ทำำ", "มากก"]).text == " ดี ก่อน ทำ มากก"


@given(st.integers(1, 300), st.integers(1, 300))
def test_a_longer_paragraph_keeps_all_but_its_last_window(length, more):
    short, long = (windows(np.array([0, n]), size=40, margin=4) for n in (length, length + more))
    assert long[: len(short) - 1] == short[:-1]


@given(ANY_TEXT)
def test_words_join_back(text):
    assert "".join(split_words(text)) == text


@given(st.sets(st.integers(0, 2**60)), st.lists(st.integers(0, 2**60)))
def test_ngram_table_agrees_with_a_dictionary(known, others):
    ids = {key: number for number, key in enumerate(known, 1)}
    asked = [*others, *known]
    found = Ngrams(np.array(list(ids), dtype=np.int64)).ids(np.array(asked, dtype=np.int64))
    assert found.tolist() == [ids.get(key, 0) for key in asked]


def test_ngrams_stop_at_paragraph_ends():
    together = ngram_keys(np.array([4, 5, 6, 7, 8]), np.array([0, 2, 5]))
    alone = ngram_keys(np.array([6, 7, 8]), np.array([0, 3]))
    for order in (0, 1):
        assert together[order][2:].tolist() == alone[order].tolist()


def test_cut_offs_leave_rare_words_and_ngrams_unknown():
    columns = [Column("word", 1), Column("type", 1), Column("word", 2)]
    featurizer = Featurizer.fit(
        ["แมวกัดปลา", "แมวกัดหนู", "หมากัดหนู", "แมวกัดหนู"],
        unit="words",
        columns=columns,
        min_word_count=2,
        min_ngram_count=3,
    )
    features = featurizer(featurizer.tokenize(["หมากัดหนู"]))[1:]
    assert (features[:, 0] > 0).tolist() == [False, True, True]
    assert (features[:, 2] > 0).tolist() == [False, False, True]


@given(st.lists(st.integers(1, 300)), st.integers(0, 15))
def test_windows_keep_each_token_once_with_its_margin(lengths, margin):
    paragraphs = np.array(list(accumulate(lengths, initial=0)))
    found = windows(paragraphs, size=40, margin=margin)
    assert [n for w in found for n in range(w.first, w.last)] == list(range(sum(lengths)))
    for w in found:
        assert w.length <= 40
        assert w.first - w.start == margin or w.start in paragraphs
        assert w.start + w.length - w.last == margin or w.start + w.length in paragraphs
    assert sorted(w for group in batches(found, max_tokens=100) for w in group) == sorted(found)


def test_ngrams_without_collisions_keep_the_commonest_and_need_one_probe():
    keys = np.random.default_rng(0).permutation(10**6)[:3000]
    ngrams = Ngrams(keys).without_collisions()
    assert Ngrams(keys).n_probes > ngrams.n_probes == 0
    assert ngrams.keys[0] == keys[0] and 2500 < len(ngrams.keys) < 3000
    rows = {key: row for row, key in enumerate(ngrams.keys.tolist(), 1)}
    assert ngrams.ids(keys).tolist() == [rows.get(key, 0) for key in keys.tolist()]
