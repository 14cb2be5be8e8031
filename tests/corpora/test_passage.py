from hypothesis import given
from hypothesis import strategies as st

from spacy_sentseg.corpora import Passage, Word

RAIN = Passage("ฝน ตก", {3: 0.25}, True, (Word(0, 2, "NOUN"), Word(3, 5, "VERB")))
CARS = Passage("รถติด", words=(Word(0, 2), Word(2, 5)))


def test_join_keeps_words_soft_starts_and_partial():
    joined = Passage.join([CARS, Passage(""), RAIN], source="news")
    words = (*CARS.words, Word(6, 8, "NOUN"), Word(9, 11, "VERB"))
    assert joined == Passage("รถติด ฝน ตก", {6: 1.0, 9: 0.25}, True, words, "news")
    assert Passage.join([CARS, CARS], gap="").sentences == ["รถติด", "รถติด"]
    assert Passage.join([]) == Passage("")


def test_slice_keeps_only_what_is_wholly_inside():
    joined = Passage.join([CARS, RAIN], source="news")
    words = (Word(1, 4), Word(5, 7, "NOUN"))
    assert joined.slice(1, 9) == Passage("ถติด ฝน", {5: 1.0}, True, words, "news")
    assert joined.slice(1, 9, trim=False).text == "ถติด ฝน "
    assert joined.slice(5, 99).starts == {4: 0.25}


@given(st.lists(st.sampled_from([RAIN, CARS]), min_size=1))
def test_slicing_at_the_boundaries_undoes_a_join(parts):
    joined = Passage.join(parts)
    edges = [0, *joined.boundaries, len(joined.text)]
    assert [(p.text, p.starts, p.words) for p in map(joined.slice, edges, edges[1:])] == [
        (p.text, p.starts, p.words) for p in parts
    ]
