from pathlib import Path

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.cli.train import train
from typer.testing import CliRunner

from spacy_sentseg.cli import app
from spacy_sentseg.corpora.iwslt import LABELS
from spacy_sentseg.evaluation.mark_scores import count_marks
from spacy_sentseg.pipeline.punctuation.spoken_words import chunks, restore

CONFIGS = Path(__file__).parents[2] / "configs"
SPOKEN = "well we like tea do you know why i think it's good"
WRITTEN = "Well, we like tea. Do you know why? I think it's good."


@pytest.fixture(scope="module")
def model(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("punctuation")
    overrides = {
        "paths.train": str(data / "iwslt/train_rebuilt.tsv.gz"),
        "paths.dev": str(data / "iwslt/dev2012.tsv.gz"),
        "paths.raw": str(data / "iwslt/ted_extra_unlabeled.txt.gz"),
        "training.before_update.n_batches": 1,
        "training.before_update.batch_length": 60,
        "training.max_steps": 60,
        "training.eval_frequency": 60,
    }
    train(CONFIGS / "punctuation_small.cfg", folder, overrides=overrides)
    return folder / "model-last"


def test_it_punctuates_and_leaves_the_text_alone(model):
    doc = spacy.load(model)(SPOKEN)
    assert (doc.text, doc._.punctuated) == (SPOKEN, WRITTEN)
    assert [sentence[0].text for sentence in doc.sents] == ["well", "do", "i"]


def test_the_command_works_line_for_line(model):
    result = CliRunner().invoke(app, ["punctuate", "-m", str(model)], f"{SPOKEN}\n\n{WRITTEN}\n")
    assert result.stdout == f"{WRITTEN}\n\n{WRITTEN}\n"


def test_the_papers_configuration_reads_the_tags_of_another_pipeline(data, tmp_path):
    tagger = spacy.blank("en")
    tagger.add_pipe("attribute_ruler").add([[{"LOWER": "tea"}]], {"TAG": "NN"})
    tagger.to_disk(tmp_path / "tagger")
    overrides = {
        "paths.train": str(data / "iwslt/dev2012.tsv.gz"),
        "paths.dev": str(data / "iwslt/dev2012.tsv.gz"),
        "components.punct_restorer.pos_model": str(tmp_path / "tagger"),
        "components.punct_restorer.model.settings.n_upper_layers": 1,
        "training.max_steps": 1,
    }
    train(CONFIGS / "punctuation_paper.cfg", tmp_path, overrides=overrides)
    nlp = spacy.load(tmp_path / "model-last")
    tags = nlp.get_pipe("punct_restorer").engine.model.featurizer.tags
    assert len(set(tags.ids(["NN", "", "unseen"]).tolist())) == 3
    assert nlp("we like tea")._.punctuated.startswith("We")


def test_without_weights_it_names_the_command():
    result = CliRunner().invoke(app, ["punctuate"], SPOKEN)
    assert result.exit_code == 1
    assert "project run train-punctuation" in result.stderr


@given(st.text("ab'I .,?\n\"-"), st.randoms())
def test_restoring_only_adds_marks_and_capitals(text, rng):
    found = chunks(text)
    restored = restore(text, found, rng.choices(LABELS, k=len(found)))
    left = list(restored.text.lower())
    for offset in restored.marks:
        assert left.pop(offset) in ",.?"
    assert "".join(left) == text.lower()


def test_two_class_f1_forgives_the_wrong_mark():
    counts = count_marks({1: "COMMA", 2: "COMMA", 3: "O"}, {1: "COMMA", 2: "PERIOD"})
    assert [counts[name].f1 for name in ("overall", "two_class", "period")] == [0.5, 1, 0]
