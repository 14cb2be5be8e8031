import pickle
from pathlib import Path

import pytest
import spacy
from spacy.cli.train import train

from spacy_sentseg.corpora import Passage, write_jsonl
from spacy_sentseg.pipeline.winnow.learner import Winnow
from spacy_sentseg.pipeline.winnow.spaces import spaces, word_texts
from spacy_sentseg.pipeline.winnow.trigram import TrigramTagger

ROW = tuple(f"{n}=x" for n in range(10))


def test_specialists_abstain_at_first_and_then_halve_or_grow():
    winnow = Winnow()
    winnow.learn([ROW], [True])
    assert winnow.weights[1:].tolist() == [1] * 55
    winnow.learn([ROW], [False])
    assert winnow.weights[1:].tolist() == [0.5] * 55

    # The 45 that know the second row outvote the one that knows the first, and are wrong.
    winnow = Winnow(memory=1)
    winnow.learn([(ROW[0], *(f"{n}=y" for n in range(1, 10)))], [False])
    winnow.learn([tuple(f"{n}=z" for n in range(10))], [True])
    assert winnow.learn([(ROW[0], *(f"{n}=z" for n in range(1, 10)))], [False]) == 1
    assert [(winnow.weights == weight).sum() for weight in (0.5, 1.5)] == [45, 1]


@pytest.mark.parametrize(("memory", "expected"), [(3, 1), (7, 0)])
def test_a_specialist_votes_by_its_last_k_outcomes(memory, expected):
    winnow = Winnow(memory)
    winnow.learn([ROW] * 7, [False] * 5 + [True] * 2)
    assert winnow.probabilities([ROW]) == [expected]


def test_the_trigram_model_cuts_and_tags_raw_text(tagged):
    found = TrigramTagger.fit(tagged).tag(Passage("เราซื้อปลา 3 ตัวค่ะ"))
    assert word_texts(found) == ["เรา", "ซื้อ", "ปลา", " ", "3", " ", "ตัว", "ค่ะ"]
    first, _ = spaces(found)
    values = [feature.partition("=")[2] for feature in first.features]
    assert values[:4] + values[6:8] == ["3", "1", "ปลา", "3", "NCMN", "DCNM"]


def test_the_component_trains_by_spacy_train_and_reads_raw_text(tagged, tmp_path):
    write_jsonl(tagged, tmp_path / "corpus.jsonl")
    paths = dict.fromkeys(("paths.train", "paths.dev"), str(tmp_path / "corpus.jsonl"))
    train(Path(__file__).parents[2] / "configs/winnow.cfg", tmp_path, overrides=paths)
    nlp = spacy.load(tmp_path / "model-last")
    sentences = ["ผมขายปลา 3 ตัวครับ", "วันนี้ ครูซื้อข้าวค่ะ"]
    for copy in (nlp, pickle.loads(pickle.dumps(nlp))):
        assert [sentence.text for sentence in copy(" ".join(sentences)).sents] == sentences


def test_without_weights_it_names_the_command():
    nlp = spacy.blank("xx")
    nlp.add_pipe("thai_sentseg_winnow")
    with pytest.raises(ValueError, match="train-winnow"):
        nlp("ไป มา")
