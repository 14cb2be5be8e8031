from dataclasses import replace
from random import Random

import numpy as np
import pytest
import torch

from spacy_sentseg.corpora import Passage
from spacy_sentseg.network.settings import NetworkSettings
from spacy_sentseg.network.tagger import Tagger
from spacy_sentseg.research.distil.start import start_tagger
from spacy_sentseg.runtime.model_file import ModelFile
from spacy_sentseg.training.batches import fit_featurizer
from spacy_sentseg.training.export import describe, export_tagger, import_tagger, torch_network
from spacy_sentseg.training.supply import transcripts


@pytest.fixture(scope="module")
def fast():
    return ModelFile.load("fast")


def started(fast, passages, **changes):
    settings = replace(NetworkSettings.from_dict(fast.settings), min_ngram_count=1, **changes)
    featurizer = fit_featurizer(passages, settings, fast.featurizer.words)
    return start_tagger(settings, featurizer, "accurate", fast), featurizer


def emissions(tagger, featurizer, text):
    features = featurizer(featurizer.tokenize([text]))
    return torch_network(tagger)(features[None], np.array([len(features)]))


def test_a_tagger_with_other_ngrams_begins_with_the_answers_of_its_start(fast, toy_passages):
    tagger, featurizer = started(fast, toy_passages)
    assert featurizer.n_rows != fast.featurizer.n_rows
    old = import_tagger(fast)
    for passage in toy_passages[:5]:
        expected = emissions(old, fast.featurizer, passage.text)
        assert np.allclose(emissions(tagger, featurizer, passage.text), expected, atol=1e-5)


def test_a_tagger_of_another_shape_keeps_the_layers_that_fit(fast, toy_passages):
    tagger, _ = started(fast, toy_passages, upper_lstm_width=5)
    old = import_tagger(fast).recurrent.state_dict()
    assert all(torch.equal(w, old[name]) for name, w in tagger.recurrent.state_dict().items())
    assert tagger.upper[0].width == 5


def test_a_start_that_reads_other_columns_is_not_used(fast, toy_passages):
    tagger, _ = started(fast, toy_passages, tag_ngram_width=4)
    old = import_tagger(fast).recurrent.forwards.weight_hh_l0
    assert not torch.equal(tagger.recurrent.forwards.weight_hh_l0, old)


def test_transcripts_come_in_both_forms_and_keep_their_sentences(toy_passages):
    passages = [Passage.join(toy_passages[at : at + 3]) for at in range(0, 60, 3)]
    made = list(transcripts(passages, Random(0)))
    old, new = (["".join(s.split()) for p in ps for s in p.sentences] for ps in (passages, made))
    assert new == old
    shares = [p.text.count(" ") / len(p.text) for p in made if len(p.text) > 120]
    assert 0 in shares and max(shares) > 0.15
    assert all(share == 0 or share > 0.15 for share in shares)


def test_a_tagger_with_no_start_begins_with_blank_ngrams(fast, toy_passages):
    tagger, _ = started(fast, toy_passages, tag_ngram_width=4)
    for column, table in zip(tagger.embeddings.columns, tagger.embeddings.tables, strict=True):
        assert table.weight.any() == (column.order == 1)


def test_upper_layers_that_move_to_candidates_begin_by_correcting_nothing(fast, toy_passages):
    settings = replace(NetworkSettings.from_dict(fast.settings), upper_at="spaces")
    old = Tagger(settings, fast.featurizer.n_rows)
    start = export_tagger(old, describe(old, fast.featurizer))
    tagger, featurizer = started(start, toy_passages, upper_at="candidates")
    features = torch.from_numpy(featurizer(featurizer.tokenize([toy_passages[0].text])))[None]
    low = tagger.eval().low_level(features, torch.tensor([features.shape[1]]))
    assert torch.equal(tagger.emit(low, tagger.high_level(low)), low.emissions)
