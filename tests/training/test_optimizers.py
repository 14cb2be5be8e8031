import numpy as np
import pytest
import torch

from spacy_sentseg.training.batches import Batch
from spacy_sentseg.training.loop import train
from spacy_sentseg.training.optimizers import make_adagrad
from spacy_sentseg.training.rowwise import Rowwise


def after_steps(make_optimizer, *, sparse):
    torch.manual_seed(0)
    table = torch.nn.Embedding(5, 3, sparse=sparse)
    start, optimizer = table.weight.detach().clone(), make_optimizer(table.parameters())
    for _ in range(4):
        table(torch.tensor([1, 3, 1])).sin().sum().backward()
        optimizer.step()
        optimizer.zero_grad()
    return start, table.weight.detach()


@pytest.mark.parametrize(
    ("ours", "reference"),
    [
        ({"l2": 0.01}, lambda p: torch.optim.Adagrad(p, lr=0.1, weight_decay=0.01)),
        ({"betas": (0.9, 0.999), "decay": 0.01}, lambda p: torch.optim.AdamW(p, lr=0.1)),
    ],
)
def test_used_rows_move_as_in_torch_and_others_stay(ours, reference):
    _, expected = after_steps(reference, sparse=False)
    _, dense = after_steps(lambda p: Rowwise(p, lr=0.1, **ours), sparse=False)
    start, sparse = after_steps(lambda p: Rowwise(p, lr=0.1, **ours), sparse=True)
    assert torch.allclose(dense, expected, atol=1e-4)
    assert torch.allclose(sparse[[1, 3]], expected[[1, 3]], atol=1e-4)
    assert torch.equal(sparse[[0, 2, 4]], start[[0, 2, 4]])


def test_forgetting_reaches_the_unused_rows_but_not_in_unlabelled_steps():
    start, after = after_steps(lambda p: Rowwise(p, lr=0.1, forgetting=2), sparse=True)
    assert torch.allclose(after[[0, 2, 4]], start[[0, 2, 4]] * 0.8**4)

    table = torch.nn.Embedding.from_pretrained(start.clone(), freeze=False, sparse=True)
    table(torch.tensor([1])).sum().backward()
    Rowwise(table.parameters(), lr=0.1, forgetting=2).step_unlabelled(1.0)
    assert torch.equal(table.weight[0], start[0])


def test_adagrad_for_thincs_own_weights():
    optimizer, weights = make_adagrad(0.5, L2=0.0), np.zeros(1, dtype="f")
    for gradient in (3.0, 4.0):
        optimizer((0, "W"), weights, np.full(1, gradient, dtype="f"))
    assert weights[0] == pytest.approx(-0.5 * (3 / 3 + 4 / 5))


class Line(torch.nn.Module):
    def __init__(self, fail_at=None):
        super().__init__()
        self.weight, self.fail_at = torch.nn.Parameter(torch.zeros(())), fail_at
        self.seen = []

    def forward(self, batch):
        self.seen.append(batch.targets.item())
        if batch.targets == self.fail_at:
            raise KeyboardInterrupt
        return (self.weight - batch.targets) ** 2


def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr("spacy_sentseg.training.loop._CHECKPOINT_SECONDS", -1)

    def run(line):
        data = [Batch(*[torch.tensor(float(target))] * 4) for target in range(10)]
        train(line, Rowwise(line.parameters(), lr=0.1), data, tmp_path / "checkpoint")
        return line.weight.item()

    expected = run(Line())
    with pytest.raises(KeyboardInterrupt):
        run(Line(fail_at=6))
    resumed = Line()
    assert run(resumed) == expected
    assert resumed.seen == [6, 7, 8, 9]
