import pytest
from typer.testing import CliRunner

from spacy_sentseg import Segmenter
from spacy_sentseg.cli import app
from spacy_sentseg.corpora import Passage, write_jsonl
from spacy_sentseg.evaluation.scoring import score
from spacy_sentseg.runtime.model_file import ModelFile


@pytest.fixture
def clauses(toy_passages):
    """A team for whom every space ends a sentence."""
    return [Passage.from_sentences(passage.text.split()) for passage in toy_passages]


def adapt(*arguments):
    return CliRunner().invoke(app, ["adapt", *map(str, arguments)])


def test_it_learns_another_idea_of_a_sentence(clauses, tmp_path):
    lines = [sentence for passage in clauses[:50] for sentence in passage.sentences]
    (tmp_path / "mine.txt").write_text("\r\n".join(lines), "utf-8-sig")
    (tmp_path / "raw.txt").write_text("\n".join(passage.text for passage in clauses), "utf-8")
    result = adapt(
        tmp_path / "mine.txt", "--unlabelled", tmp_path / "raw.txt", "-o", tmp_path / "m"
    )
    assert result.exit_code == 0, result.output
    assert all(word in result.stdout for word in ("before", "after", "95% interval"))
    assert score(Segmenter().split_many, clauses[50:]).f1 < 0.8
    assert score(Segmenter(tmp_path / "m").split_many, clauses[50:]).f1 > 0.9


@pytest.mark.parametrize(("model", "n_epochs"), [("fast", 10), ("accurate", 3)])
def test_a_few_odd_sentences_leave_other_text_as_it_was(
    model, n_epochs, clauses, floor_passages, tmp_path
):
    write_jsonl(clauses[:9], tmp_path / "mine.jsonl")
    result = adapt(tmp_path / "mine.jsonl", "-m", model, "--epochs", n_epochs, "-o", tmp_path / "m")
    assert "too few to tell" in result.stdout, result.output
    before, after = Segmenter(model), Segmenter(tmp_path / "m")
    assert score(after.split_many, clauses[50:]).f1 > score(before.split_many, clauses[50:]).f1
    old, new = (score(each.split_many, floor_passages).f1 for each in (before, after))
    assert new > old - 0.02


def test_a_model_that_adapting_cannot_help_is_written_unchanged(tmp_path):
    lines = ["ขอบคุณมากครับ!", "พรุ่งนี้ร้านเปิดไหมครับ?"] * 30
    (tmp_path / "mine.txt").write_text("\n".join(lines), "utf-8")
    result = adapt(tmp_path / "mine.txt", "--epochs", 1, "-o", tmp_path / "m")
    assert "did not help" in result.stdout, result.output
    assert (tmp_path / "m").read_bytes() == ModelFile.load("fast").to_bytes()


@pytest.mark.parametrize(
    ("output", "options", "cause"),
    [
        ("m", [], "found 2"),
        ("mine.txt", [], "overwrite"),
        ("m", ["-m", "accurate", "--unlabelled", "mine.txt"], "unlabelled"),
    ],
)
def test_a_refusal_names_its_cause(output, options, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.txt").write_text("สวัสดีครับ\nไปไหนมา\n", "utf-8")
    result = adapt("mine.txt", "-o", output, *options)
    assert (result.exit_code, cause in result.stderr) == (1, True)
    assert [path.name for path in tmp_path.iterdir()] == ["mine.txt"]


@pytest.mark.parametrize(
    ("output", "cause"), [("pipe", "saved pipeline"), ("a.txt/m", "is a file")]
)
def test_an_output_that_cannot_work_is_refused_before_training(sentseg, tmp_path, output, cause):
    (tmp_path / "pipe/thai_sentseg").mkdir(parents=True)
    (tmp_path / "pipe/thai_sentseg/model.sentseg").touch()
    (tmp_path / "a.txt").write_text("ฝนตก", "utf-8")
    assert cause in sentseg("adapt", "a.txt", "-o", output, status=1).stderr
