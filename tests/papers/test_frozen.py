from dataclasses import replace

import pytest
import torch

from spacy_sentseg.corpora import Passage, Word
from spacy_sentseg.research.distil.xlmr import load_xlmr
from spacy_sentseg.research.papers.encoder import Encoder
from spacy_sentseg.research.papers.frozen import FrozenTagger
from spacy_sentseg.text.features import Featurizer


def load(toy_xlmr):
    network, subwords = load_xlmr(str(toy_xlmr), [], n_pieces=64, n_layers=4)
    return network.eval(), Featurizer("subwords", subwords)


def test_a_word_takes_the_state_of_its_first_subword(toy_xlmr, tagged, tmp_path):
    network, featurizer = load(toy_xlmr)
    passage = tagged[1]
    tokens = featurizer.tokenize([passage.text])
    features = torch.from_numpy(featurizer(tokens))[None]
    with torch.no_grad():
        expected = network.encode(features, torch.tensor([features.shape[1]]))[-1][0].numpy()
    rows = [(tokens.offsets <= word.start).sum() - 1 for word in passage.words]
    states = Encoder(network, featurizer, tmp_path)(tagged[:2])
    assert states[len(tagged[0].words) :, 16:] == pytest.approx(expected[rows], abs=0.05)


def test_a_leading_space_takes_nothing_from_the_text_before(toy_xlmr, tmp_path):
    spaced = Passage(" ผมซื้อข้าว", words=(Word(0, 1), Word(1, 11)))
    other = Passage("ครู", words=(Word(0, 3),))
    together = Encoder(*load(toy_xlmr), tmp_path / "together")([other, spaced])
    alone = Encoder(*load(toy_xlmr), tmp_path / "alone")([spaced])
    assert together[1:] == pytest.approx(alone, abs=0.05)


def test_states_are_kept_until_the_weights_change(toy_xlmr, tagged, tmp_path):
    def written():
        return {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.npy")}

    Encoder(*load(toy_xlmr), tmp_path)(tagged[:1])
    before = written()
    network, featurizer = load(toy_xlmr)
    Encoder(network, featurizer, tmp_path)(tagged[:1])
    assert written() == before
    network.norm.bias.data += 1
    Encoder(network, featurizer, tmp_path)(tagged[:1])
    assert len(written()) == 2


@pytest.mark.parametrize("gold_words", [True, False])
def test_it_learns_where_sentences_end(toy_xlmr, tagged, tmp_path, gold_words):
    passages = tagged if gold_words else [replace(passage, words=()) for passage in tagged]
    encoder = Encoder(*load(toy_xlmr), tmp_path)
    tagger = FrozenTagger(encoder, passages[5:] * 10, tmp_path / "checkpoint")
    found = tagger.predict([replace(passage, starts={}) for passage in passages[:5]])
    assert [p.boundaries for p in found] == [p.boundaries for p in passages[:5]]
