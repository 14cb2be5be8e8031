from dataclasses import replace

import numpy as np
import pytest
import torch
from transformers import XLMRobertaConfig, XLMRobertaModel

from spacy_sentseg.network.low_rank import low_rank
from spacy_sentseg.network.transformer import Transformer, TransformerSettings
from spacy_sentseg.research.distil.prune import prune
from spacy_sentseg.research.distil.xlmr import from_weights
from spacy_sentseg.runtime.session import onnx_network
from spacy_sentseg.training.batches import Batch
from spacy_sentseg.training.export import describe
from spacy_sentseg.training.quantize import import_transformer, quantize


@pytest.fixture
def network():
    torch.manual_seed(0)
    settings = TransformerSettings(
        n_pieces=40, width=32, head_width=8, n_heads=(4, 4), hidden_widths=(64, 64)
    )
    return Transformer(settings).eval().requires_grad_(False)


@pytest.fixture
def sample():
    torch.manual_seed(1)
    features = torch.stack([torch.randint(40, (6, 8, 30)), torch.randint(6, (6, 8, 30))], dim=3)
    return [Batch(rows, torch.randint(20, 31, (8,)), None, None) for rows in features]


def test_it_computes_what_transformers_does():
    config = XLMRobertaConfig(
        vocab_size=20, hidden_size=16, num_hidden_layers=2, num_attention_heads=2,
        intermediate_size=24, layer_norm_eps=1e-5,
    )  # fmt: skip
    theirs = XLMRobertaModel(config).eval()
    ours = from_weights(theirs.state_dict(), rows=[3, 0, 2, *range(4, 20)], n_layers=2, n_heads=2)
    features = torch.tensor([[[5, 1], [9, 4], [7, 1], [3, 2]]])
    expected = theirs(torch.tensor([[0, 6, 10, 8, 2]])).last_hidden_state[:, 1:-1]
    found = ours.eval().encode(features, torch.tensor([3]))[-1][:, :3]
    assert torch.allclose(found, expected, atol=1e-5)


def test_pruning_removes_the_idle_units_first(network, sample):
    network.layers[0].output.weight[:, :32] = 0
    network.layers[1].attention_output.weight[:, 8:16] = 0
    small = prune(network, sample, n_weights=2 * (4 * 32 * 32 + 2 * 32 * 64) - 2048 - 1024)
    assert (small.settings.n_heads, small.settings.hidden_widths) == ((4, 3), (32, 64))
    inputs = (sample[0].features[:1, :20], torch.tensor([20]))
    assert torch.allclose(small(*inputs), network(*inputs), atol=1e-3)


def test_quantizing_survives_an_outlying_channel(network, sample):
    network.layers[0].hidden.bias[0] = 500
    network.layers[0].output.weight[:, 0] /= 500
    inputs = (sample[0].features[:1], torch.tensor([30]))
    found = onnx_network(quantize(network, sample))(*(tensor.numpy() for tensor in inputs))
    assert np.abs(found - network(*inputs).detach().numpy()).max() < 0.05


def test_integers_turn_back_into_nearly_the_same_network(network, sample):
    model = replace(describe(network, None), graph=quantize(network, sample))
    inputs = sample[0][:2]
    assert torch.allclose(import_transformer(model).eval()(*inputs), network(*inputs), atol=0.05)


def test_low_rank_changes_start_at_nothing_and_are_merged(network, sample):
    inputs, names = sample[0][:2], list(network.state_dict())
    before = network(*inputs)
    with low_rank(network.layers, rank=2, dtype=torch.float32):
        assert torch.allclose(network(*inputs), before, atol=1e-6)
        network(*inputs)[..., 1].mean().backward()
        torch.optim.SGD([p for p in network.parameters() if p.requires_grad], lr=1).step()
        trained = network(*inputs).detach()
    assert not torch.allclose(trained, before, atol=1e-2)
    assert torch.allclose(network(*inputs), trained, atol=1e-5)
    assert list(network.state_dict()) == names
