from itertools import product

import numpy as np
import pytest
import torch
from torch.nn.functional import one_hot

from spacy_sentseg.network.crf import CRF
from spacy_sentseg.runtime.decode import BoundaryDecoder, Transitions, viterbi

LENGTHS = torch.tensor([5, 3, 1])
MASK = torch.arange(5) < LENGTHS[:, None]


def random_crf(n_tags):
    torch.manual_seed(n_tags)
    crf = CRF(n_tags)
    for parameter in crf.parameters():
        torch.nn.init.normal_(parameter)
    return crf.requires_grad_(False), torch.randn(3, 5, n_tags)


def transitions(crf):
    parts = (crf.transitions, crf.start_transitions, crf.end_transitions)
    return Transitions(*(part.double().numpy() for part in parts))


def paths(crf, emissions):
    """Every path, and its log-probability by pytorch-crf."""
    tags = torch.tensor(list(product(range(crf.num_tags), repeat=len(emissions))))
    return tags, crf(emissions.expand(len(tags), -1, -1), tags, reduction="none")


@pytest.mark.parametrize("n_tags", [2, 4])
def test_hard_labels_cost_what_pytorch_crf_says(n_tags):
    crf, emissions = random_crf(n_tags)
    tags = torch.randint(n_tags, (3, 5))
    loss = crf.loss(emissions, one_hot(tags, n_tags).float(), MASK)
    assert loss.item() == pytest.approx(-crf(emissions, tags, MASK).item(), abs=1e-4)


def test_unlabelled_tokens_are_summed_out():
    crf, emissions = random_crf(3)
    targets = torch.zeros(1, 5, 3)
    targets[0, 1, 2] = targets[0, 2, 0] = 1
    tags, scores = paths(crf, emissions[0])
    expected = -scores[(tags[:, 1] == 2) & (tags[:, 2] == 0)].logsumexp(0)
    assert crf.loss(emissions[:1], targets, MASK[:1]).item() == pytest.approx(
        expected.item(), abs=1e-4
    )


def test_soft_labels_cost_the_expected_log_likelihood():
    crf, emissions = random_crf(2)
    targets = torch.randn(5, 2).softmax(1)
    tags, scores = paths(crf, emissions[0])
    expected = -(targets[torch.arange(5), tags].prod(1) * scores).sum()
    assert crf.loss(emissions[:1], targets[None], MASK[:1]).item() == pytest.approx(
        expected.item(), abs=1e-4
    )


def test_marginals_sum_the_paths():
    crf, emissions = random_crf(3)
    tags, scores = paths(crf, emissions[1, :3])
    expected = (one_hot(tags) * scores.exp()[:, None, None]).sum(0)
    assert torch.allclose(crf.marginals(emissions, MASK)[1, :3], expected, atol=1e-4)


def test_served_probabilities_are_the_marginals_given_a_first_boundary():
    crf, emissions = random_crf(2)
    found = BoundaryDecoder(transitions(crf))(emissions[MASK].numpy(), np.array([0, 5, 8, 9]))
    emissions[:, 0, 1] = 100
    assert found == pytest.approx(crf.marginals(emissions, MASK)[MASK][:, 1].numpy(), abs=1e-4)


def test_viterbi_agrees_with_pytorch_crf():
    crf, emissions = random_crf(4)
    assert [viterbi(row.numpy(), transitions(crf)) for row in emissions] == crf.decode(emissions)
