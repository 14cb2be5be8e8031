import pytest
from typer.testing import CliRunner

from spacy_sentseg import Segmenter
from spacy_sentseg.cli import app
from spacy_sentseg.corpora import Passage
from spacy_sentseg.evaluation.scoring import score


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
    assert "before" in result.stdout and "after" in result.stdout
    assert score(Segmenter().split_many, clauses[50:]).f1 < 0.8
    assert score(Segmenter(tmp_path / "m").split_many, clauses[50:]).f1 > 0.9


@pytest.mark.parametrize(
    ("output", "model", "cause"),
    [("m", "fast", "found 2"), ("mine.txt", "fast", "overwrite"), ("m", "accurate", '"fast"')],
)
def test_a_refusal_names_its_cause(output, model, cause, tmp_path):
    (tmp_path / "mine.txt").write_text("สวัสดีครับ\nไปไหนมา\n", "utf-8")
    result = adapt(tmp_path / "mine.txt", "-o", tmp_path / output, "-m", model)
    assert (result.exit_code, cause in result.stderr) == (1, True)
    assert [path.name for path in tmp_path.iterdir()] == ["mine.txt"]
