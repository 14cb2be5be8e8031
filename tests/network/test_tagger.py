from dataclasses import replace

import numpy as np
import pytest
import torch
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from spacy_sentseg.network.cvt import AuxiliaryViews, CrossViewSettings
from spacy_sentseg.network.layers import BiLSTM, NeighbourProjection, Neighbours
from spacy_sentseg.network.settings import NetworkSettings
from spacy_sentseg.network.tagger import Tagger
from spacy_sentseg.runtime.engine import onnx_network
from spacy_sentseg.runtime.model_file import ModelFile
from spacy_sentseg.text.features import Featurizer
from spacy_sentseg.text.vocabulary import Lexicon
from spacy_sentseg.training.blend import move_back
from spacy_sentseg.training.export import describe, export_tagger, import_tagger

VARIANTS = [
    {"unit": "given", "use_pos": True, "n_tags": 4},
    {"use_ngrams": False, "use_attention": False},
    {"use_ngrams": False, "projection_width": 12},
    {"upper_at": "spaces", "projection_width": 12, "tag_ngram_width": 0, "n_upper_layers": 1},
    {
        "upper_at": "candidates",
        "candidate_chance": 0.048,
        "projection_width": 12,
    },
]
LENGTHS = torch.tensor([4, 23, 1, 11])


def build(**settings):
    torch.manual_seed(0)
    settings = NetworkSettings(**settings)
    n_columns = len(settings.widths)
    return Tagger(settings, [6] * n_columns).eval(), torch.randint(6, (4, 23, n_columns))


def test_the_papers_local_vector_has_table_5s_width():
    tagger, _ = build(unit="given", use_pos=True)
    assert tagger.recurrent.forwards.input_size == 3 * ((64 + 32 + 32) + 2 * (16 + 8 + 8))


def test_bilstm_agrees_with_torchs_packed_one():
    ours, theirs = BiLSTM(input_width=3, width=5), torch.nn.LSTM(3, 5, bidirectional=True)
    reverse = {f"{name}_reverse": value for name, value in ours.backwards.state_dict().items()}
    theirs.load_state_dict(ours.forwards.state_dict() | reverse)
    states = torch.randn(4, 23, 3)
    packed = pack_padded_sequence(states, LENGTHS, batch_first=True, enforce_sorted=False)
    expected, _ = pad_packed_sequence(theirs(packed)[0], batch_first=True)
    mask = torch.arange(23) < LENGTHS[:, None]
    assert torch.allclose(ours(states, LENGTHS)[mask], expected[mask], atol=1e-6)


def test_the_projection_is_a_linear_map_of_each_token_and_its_neighbours():
    projection, states = NeighbourProjection(input_width=3, width=5), torch.randn(4, 23, 3)
    expected = (Neighbours()(states) @ projection.weight.T).relu()
    assert torch.allclose(projection(states), expected, atol=1e-6)


@pytest.mark.parametrize("settings", VARIANTS)
def test_onnx_agrees_with_torch_whatever_the_batch(settings, monkeypatch):
    tagger, features = build(**settings)
    monkeypatch.setattr(Featurizer, "n_rows", tagger.embeddings.n_rows)
    featurizer = Featurizer("words", Lexicon([]), tuple(tagger.settings.widths))
    model = export_tagger(tagger, describe(tagger, featurizer))
    served = onnx_network(model.graph)(features.numpy(), LENGTHS.numpy())
    reloaded = import_tagger(model).eval()
    with torch.no_grad():
        batched = tagger(features, LENGTHS)
        for row, length in enumerate(LENGTHS):
            inputs = (features[row : row + 1, :length], length[None])
            assert torch.allclose(tagger(*inputs)[0], batched[row, :length], atol=1e-6)
            assert np.allclose(served[row, :length], reloaded(*inputs)[0], atol=1e-5)
            assert np.allclose(served[row, :length], batched[row, :length], atol=1e-3)


def test_candidates_are_the_tokens_that_the_linear_head_finds_likely():
    tagger, features = build(**VARIANTS[-1])
    chances = tagger.low_level(features, LENGTHS).emissions.softmax(dim=2)[:, :, 1]
    middle = chances[1].mean().item()
    tagger, features = build(**VARIANTS[-1] | {"candidate_chance": middle})
    low, likely = tagger.low_level(features, LENGTHS), chances > middle
    corrected = (tagger(features, LENGTHS) != low.emissions).any(dim=2)
    assert 0 < likely[1].sum() < 23
    assert corrected[1, 0] and torch.equal(corrected[1, 1:], likely[1, 1:])


def test_averaging_takes_the_mean_of_every_weight():
    (tagger, _), (opposite, _) = build(), build()
    for weights in opposite.requires_grad_(False).parameters():
        weights.neg_()
    move_back(tagger, opposite)
    assert not any(weights.any() for weights in tagger.state_dict().values())


def test_the_bundled_weights_survive_import_and_export():
    model = ModelFile.load("fast")
    again = import_tagger(export_tagger(import_tagger(model), replace(model, graph=b"")))
    for name, value in import_tagger(model).state_dict().items():
        assert torch.equal(again.state_dict()[name], value), name


def test_masking_removes_every_ngram_that_holds_the_token():
    tagger, _ = build(tag_ngram_width=0)
    dropped = torch.tensor([[False, False, True, False, False]])
    removed = tagger.embeddings.remove(torch.zeros(1, 5, 4, dtype=torch.int64), dropped)[0] == 6
    assert [column.nonzero().flatten().tolist() for column in removed.T] == [
        [2],
        [],
        [2, 3],
        [1, 2, 3],
    ]


def test_a_share_of_the_tokens_is_removed_at_random():
    tagger, _ = build(tag_ngram_width=0)
    removed = tagger.embeddings.remove_some(torch.zeros(50, 100, 4, dtype=torch.int64), 0.2) == 6
    assert removed[:, :, 0].float().mean() == pytest.approx(0.2, abs=0.02)


@pytest.mark.parametrize("use_marginals", [False, True])
@pytest.mark.parametrize("upper_at", ["tokens", "spaces", "candidates"])
def test_cross_view_trains_both_low_structures_and_not_their_teacher(upper_at, use_marginals):
    tagger, features = build(upper_at=upper_at)
    settings = CrossViewSettings(use_marginals=use_marginals)
    AuxiliaryViews(tagger)(tagger, features, LENGTHS, settings, features[:, :, 0] < 0).backward()
    trained = {n.split(".")[0] for n, p in tagger.named_parameters() if p.grad is not None}
    assert trained == {"embeddings", "recurrent", "distant"}
    assert tagger.local_dropout.p == tagger.settings.local_dropout


def test_a_directional_view_never_sees_a_word_on_the_other_side():
    tagger, features = build()
    views, other = AuxiliaryViews(tagger.eval()).directional, features.clone()
    other[:, 4, 0] = (other[:, 4, 0] + 1) % tagger.embeddings.n_rows[0]
    types = tagger.embeddings.tables[1](features[:, :, 1])
    before, after = (
        views(tagger.low_level(x, LENGTHS).recurrent, types) for x in (features, other)
    )
    both, forwards, backwards = ((a != b).any(dim=2)[1] for a, b in zip(before, after, strict=True))
    assert both[4] and forwards[5] and backwards[3]
    assert not forwards[:5].any() and not backwards[4:].any()


@pytest.mark.parametrize(
    "settings",
    [{"lstm_width": 0}, {"dropout": 1.5}, {"upper_at": "x"}, {"use_pos": True}, {"depth": 2}],
)
def test_a_bad_setting_is_named(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        NetworkSettings.from_dict(settings)
