import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import precision_recall_fscore_support

from spacy_sentseg.corpora import Passage, read
from spacy_sentseg.evaluation.bootstrap import f1_intervals, gain_interval
from spacy_sentseg.evaluation.metrics import Counts, count
from spacy_sentseg.evaluation.peers import crfcut, every_space
from spacy_sentseg.evaluation.presentations import remove_spaces, sat_text
from spacy_sentseg.evaluation.report import evaluate
from spacy_sentseg.evaluation.scoring import score, score_blocks

LONG = Passage.from_sentences(["ฝน ตก"] * 101, source="long")


@given(st.sets(st.integers(0, 9)), st.sets(st.integers(0, 9)))
def test_scores_agree_with_scikit_learn(predicted, gold):
    labels = [[int(i in offsets) for i in range(10)] for offsets in (gold, predicted)]
    expected = precision_recall_fscore_support(*labels, average="binary", zero_division=0)[:3]
    counts = count(predicted, gold)
    assert (counts.precision, counts.recall, counts.f1) == pytest.approx(expected)


def test_a_cut_at_a_doubtful_start_is_neither_right_nor_wrong():
    passage = Passage("กก ขข คค งง", {3: 0.95, 6: 0.3})
    assert score(every_space, [passage]) == Counts(1, 2, 1)


def test_boundaries_with_no_space_can_be_counted_apart():
    passage = Passage("กก ขขคคงง", {3: 1.0, 5: 1.0})
    pieces = [["กก ", "ขข", "คค", "งง"]]
    assert score_blocks(lambda _: pieces, [passage], only_unspaced=True) == [Counts(1, 2, 1)]


def test_the_interval_of_a_gain_pairs_the_blocks():
    before = [Counts(n, 10, 10) for n in range(9)]
    after = [Counts(n + 1, 10, 10) for n in range(9)]
    assert gain_interval(before, after) == pytest.approx((0.1, 0.1))


@pytest.mark.parametrize(
    "pieces", [["a b ", "c"], ["a b", " c"], ["a b", "c"], ["", "a b", " ", "c", ""]]
)
def test_it_does_not_matter_where_a_system_leaves_the_space(pieces):
    assert score(lambda _: [pieces], [Passage.from_sentences(["a b", "c"])]) == Counts(1, 1, 1)


def test_a_system_may_not_change_the_text():
    with pytest.raises(ValueError, match="changed the text of long"):
        score(lambda _: [["ฝน"]], [LONG])


def test_a_long_passage_is_resampled_in_blocks():
    blocks = score_blocks(every_space, [LONG])
    assert [block.gold for block in blocks] == [10] * 10
    assert sum(blocks, Counts()) == Counts(100, 201, 100)


def test_intervals_match_the_binomial_and_narrow_for_the_mean():
    blocks = [Counts(1, 1, 1), Counts(0, 1, 1)] * 200
    (first, second), mean = f1_intervals([blocks, blocks])
    assert first == pytest.approx((0.451, 0.549), abs=0.006)
    assert second == pytest.approx((0.451, 0.549), abs=0.006)
    assert mean == pytest.approx((0.465, 0.535), abs=0.006)
    assert f1_intervals([blocks])[0] == [first]


def test_sat_protocol():
    passage = sat_text(Passage.from_sentences(["-- ทำ", "๑…"]))
    assert passage.sentences == ["ท\u0e4d\u0e32 ", "๑..."]
    result = evaluate({"s": every_space}, {"a": [LONG]}, use_sat_protocol=True)["s"]
    assert result.counts["a"] == Counts(90, 191, 90)


def test_removing_spaces_is_exact_and_seeded():
    (passage,) = remove_spaces([LONG], 0.11)
    assert [s.strip() for s in passage.sentences] == ["ฝน ตก"] * 101
    assert len(LONG.text) - len(passage.text) == 11
    assert remove_spaces([LONG], 0.11) == [passage] != remove_spaces([LONG], 0.11, seed=1)
    result = evaluate({"s": every_space}, {"a": [LONG]}, spaces_removed=0.11)["s"]
    assert result.counts["a"].recall == 0.89


@pytest.mark.parametrize(
    ("passage", "message"),
    [(Passage("a b", {2: 1.0}, partial=True), "partly labelled"), (Passage("a b"), "no boundary")],
)
def test_sets_that_cannot_be_scored(passage, message):
    with pytest.raises(ValueError, match=message):
        evaluate({"s": every_space}, {"a": [passage]})


def test_the_peers_benchmark_figures(shared_data):
    names = ["pud", "flores", "tud", "capytron", "orchid"]
    sets = {name: list(read(shared_data / f"benchmark/{name}.jsonl")) for name in names}
    found = [
        [round(100 * f1, 1) for f1 in (*(c.f1 for c in result.counts.values()), result.mean_f1)]
        for result in evaluate({"space": every_space, "crfcut": crfcut}, sets).values()
    ]
    assert found == [[48.1, 30.8, 56.5, 63.6, 39.5, 47.7], [65.3, 53.9, 61.3, 72.0, 62.5, 63.0]]
