import pytest
import torch

from spacy_sentseg.corpora import Passage, read, write_jsonl
from spacy_sentseg.research.distil import label
from spacy_sentseg.research.distil.finetune import save_transformer
from spacy_sentseg.research.distil.xlmr import load_xlmr
from spacy_sentseg.text.features import Featurizer
from spacy_sentseg.training import loop
from spacy_sentseg.training.batches import Batch


class Line(torch.nn.Linear):
    def forward(self, batch):
        return (super().forward(batch.features) - batch.targets).square().sum()


def run(checkpoint, *, target=1.0, rate=0.1, start=0.0, stop_at=None):
    """The steps taken, and the weight that they leave."""
    line, taken = Line(1, 1, bias=False), []
    torch.nn.init.constant_(line.weight, start)
    data = [Batch(torch.ones(1), torch.ones(1), torch.tensor([target]), torch.ones(0))] * 6

    def track(steps):
        for step in steps:
            if step == stop_at:
                raise KeyboardInterrupt
            taken.append(step)
            yield step

    loop.train(line, torch.optim.Adam(line.parameters(), rate), data, checkpoint, track)
    return taken, line.weight.item()


@pytest.mark.parametrize(
    ("change", "first_step"), [({}, 4), ({"target": 2.0}, 0), ({"rate": 0.2}, 0), ({"start": 3}, 0)]
)
def test_a_checkpoint_resumes_only_its_own_run(change, first_step, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", -1)
    with pytest.raises(KeyboardInterrupt):
        run(tmp_path / "checkpoint", stop_at=4)
    taken, weight = run(tmp_path / "checkpoint", **change)
    assert (taken[0], weight) == (first_step, run(None, **change)[1])


def test_shards_are_kept_only_for_the_same_teacher_and_text(
    toy_xlmr, toy_passages, tmp_path, monkeypatch
):
    monkeypatch.setattr(label, "SHARD_LENGTH", 1000)
    network, subwords = load_xlmr(str(toy_xlmr), [], n_pieces=64, n_layers=1)
    teacher, labels = tmp_path / "teacher.pt", tmp_path / "labels"
    for name in ("train.jsonl", "short.jsonl", "native.jsonl", "raw.jsonl.gz"):
        write_jsonl(toy_passages, tmp_path / name)

    def shards(n_characters=2000):
        save_transformer(network, Featurizer("subwords", subwords), teacher)
        label.label_corpus(tmp_path, teacher, labels, n_characters=n_characters, n_threads=1)
        return [(path.stat().st_mtime_ns, path.read_bytes()) for path in sorted(labels.glob("0*"))]

    first = shards()
    assert len(first) == 2 and shards() == first and shards(1000) == first[:1]
    network.head.bias.data[1] += 1
    assert shards()[0][1] != first[0][1]
    write_jsonl([Passage("แม่ซื้อข้าว")], tmp_path / "raw.jsonl.gz")
    shards()
    assert [passage.text for passage in read(labels)] == ["แม่ซื้อข้าว"]
