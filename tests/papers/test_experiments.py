import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import ttest_rel
from typer.testing import CliRunner

from spacy_sentseg.cli import app
from spacy_sentseg.corpora import Passage, Word, read
from spacy_sentseg.evaluation.sequences import sequences
from spacy_sentseg.evaluation.significance import compare
from spacy_sentseg.research.distil.finetune import save_transformer
from spacy_sentseg.research.distil.xlmr import load_xlmr
from spacy_sentseg.research.papers import protocols
from spacy_sentseg.research.papers.catalogue import ROWS
from spacy_sentseg.research.papers.summary import summarise
from spacy_sentseg.text.features import Featurizer

CONFIGS = Path(__file__).parents[2] / "configs"


def sentseg(*arguments):
    result = CliRunner().invoke(app, ["papers", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.output


def test_an_unfinished_sentence_opens_the_next_sequence():
    words = tuple(Word(n, n + 1) for n in range(11))
    passage = Passage("aaabbbbbbcc", {3: 1.0, 9: 1.0}, words=words)
    assert [part.text for part in sequences(passage, 5)] == ["aaabb", "bbbbb", "bcc"]


def test_every_document_is_tested_once_and_never_trained_on_then(data):
    tested = []
    for fold in range(10):
        train, validation, test = protocols.ORCHID_AS_MET.split(data, fold)
        sources = {passage.source for passage in test}
        assert sources.isdisjoint(passage.source for passage in train + validation)
        assert not any(passage.words for passage in test)
        tested += sources
    assert len(tested) == len(set(tested)) == 10


def test_the_t_test_is_paired():
    ours, theirs = [90.0, 92.5, 91.0], [89.0, 92.0, 89.5]
    found = compare(dict(enumerate([*ours, 50.0])), dict(enumerate(theirs)))
    assert found == pytest.approx((3, 1.0, ttest_rel(ours, theirs).pvalue))


def test_folds_run_once_and_fill_the_tables(data, tmp_path):
    configs, results, page = tmp_path / "configs", tmp_path / "results", tmp_path / "page.md"
    shutil.copytree(CONFIGS, configs)
    rows = ["spaces", "orchid/a", "orchid/b", "orchid/c", "orchid/d", "iwslt/d"]
    sentseg("run", data, results, *rows, "orchid/g", "--folds", 1, "--configs", configs)
    first = set((results / "spaces.jsonl").read_text().splitlines())
    sentseg("run", data, results, *rows, "--folds", 2)
    assert first < set((results / "spaces.jsonl").read_text().splitlines())  # with their times

    page.write_text("Before\n<!-- table: spaces -->\nold\n<!-- end -->\nAfter\n")
    outputs = ["--json", tmp_path / "out.json", "--page", page, "--plot", tmp_path / "plot.svg"]
    sentseg("report", results, *outputs)
    figures = json.loads((tmp_path / "out.json").read_text())
    assert figures["winnow_space_correct"] == 100
    assert figures["iwslt_overall_f1"] is None
    assert figures["orchid_f1"] > 0
    assert all(figures["tables"]["orchid"]["rows"][key]["ours"]["f1"] > 90 for key in "abcd")
    assert "2 of 10" in page.read_text() and "100.0 (89.13)" in page.read_text()
    assert "\nold\n" not in page.read_text()
    assert "+ distant" in (tmp_path / "plot.svg").read_text()


def test_rows_whose_corpus_cannot_be_downloaded_are_left_out(data, tmp_path, caplog):
    shutil.copytree(data / "orchid", tmp_path / "data/orchid")
    rows = ["cvt", "iwslt/d", "iwslt-small", "spaces/never"]
    sentseg("run", tmp_path / "data", tmp_path / "results", *rows, "--folds", 1)
    assert [path.name for path in tmp_path.glob("results/*.jsonl")] == ["spaces.jsonl"]
    assert f"iwslt/d is left out, because {tmp_path / 'data'} has no iwslt/train" in caplog.text


def test_the_recorded_folds_give_the_recorded_figures():
    recorded = CONFIGS.with_name("benchmarks")
    figures = json.loads(json.dumps(summarise(recorded / "folds")))
    expected = json.loads((recorded / "papers.json").read_text())
    for name, table in expected["tables"].items():
        assert figures["tables"][name]["rows"] == table["rows"]


def test_the_frozen_transformers_rows_run_and_are_averaged(data, toy_xlmr, tmp_path):
    network, subwords = load_xlmr(str(toy_xlmr), [], n_pieces=64, n_layers=2)
    save_transformer(network, Featurizer("subwords", subwords), tmp_path / "teacher.pt")
    models = ["--xlmr", toy_xlmr, "--teacher", tmp_path / "teacher.pt"]
    folders = ["--states", tmp_path / "states", "--configs", CONFIGS]
    sentseg("run", data, tmp_path, "orchid/mean", "as-met/xlmr", "--folds", 1, *models, *folders)

    def found(row):
        passages = list(read(tmp_path / row / "fold-0/predictions.jsonl.gz"))
        assert [p.text for p in passages] == [
            p.text for p in ROWS[row].protocol.split(data, 0).test
        ]
        return list(passages[0].starts.values())

    members = [found(row) for row in ROWS["orchid/mean"].needs]
    assert found("orchid/mean") == pytest.approx(np.mean(members, axis=0), abs=1e-3)
    assert found("as-met/xlmr")
