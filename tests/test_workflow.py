"""Runs project.yml on a tiny made-up corpus, with a tiny XLM-R as the teacher."""

import hashlib
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
import srsly
from weasel.util import load_project_config

from spacy_sentseg import Segmenter
from spacy_sentseg.corpora import read
from spacy_sentseg.evaluation.scoring import score

ROOT = Path(__file__).parents[1]
VARIABLES = {
    "source": "source",
    "manifest": "manifest.json",
    "models": "models",
    "teacher_base": "xlmr",
    "teacher_layers": 4,
    "teacher_frozen": 1,
    "student_base": "xlmr",
    "student_layers": 4,
    "teacher_epochs": 60,
    "student_epochs": 60,
    "student": "work/pruned.pt",
    "pruned_weights": 5000,
    "paper_steps": 4,
    "fast_epochs": 30,
    "fast_learn_rate": 0.01,
    "fast_hint_weight": 1,
    "fast_steps": 4,
}


def corpus_files(passages):
    rows = [(p.source, sentence.strip()) for p in passages for sentence in p.sentences]
    names, sentences = zip(*rows, strict=True)
    return {
        "ntrex/DOCUMENT_IDS.tsv": names,
        "ntrex/newstest2019-ref.tha.txt": sentences,
        "flores/metadata_dev.tsv": ["URL", *names],
        "flores/tha_Thai.dev": sentences,
        "ud_thai_tud/all.conllu": [
            f"# filename = {name}-PART1\n# sent_id = {n}\n# text = {sentence}\n"
            for n, (name, sentence) in enumerate(rows)
        ],
        "ud_thai_tud/paragraph_order.tsv": [
            "filename\tposition\tsent_id\tsplit",
            f"{names[0]}-PART1\t1\t0\ttest",
        ],
        "short_sentences/talk.txt": sentences[:30],
        "raw/talk.jsonl": [json.dumps({"text": p.text}) for p in passages],
        "benchmark/toy.jsonl": [json.dumps({"sentences": p.sentences}) for p in passages[:5]],
    }


@pytest.fixture(scope="module")
def project(tmp_path_factory, toy_passages, toy_xlmr):
    folder = tmp_path_factory.mktemp("project")
    shutil.copy(ROOT / "project.yml", folder)
    shutil.copytree(ROOT / "configs", folder / "configs")
    manifest = []
    for name, lines in corpus_files(toy_passages).items():
        path, content = folder / "source" / name, "".join(f"{line}\n" for line in lines).encode()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        manifest.append({"path": name, "sha256": hashlib.sha256(content).hexdigest()})
    (folder / "manifest.json").write_text(json.dumps(manifest))
    shutil.copytree(toy_xlmr, folder / "xlmr")
    return folder


def spacy_command(folder, *arguments):
    command = [sys.executable, "-m", "spacy", *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def run(project, workflow):
    overrides = [f"--vars.{name}={value}" for name, value in VARIABLES.items()]
    return spacy_command(project, "project", "run", workflow, ".", *overrides)


def test_filling_in_variables_keeps_the_steps_apart():
    """Weasel joins a step that ends in a variable to a next one that starts with one."""
    written, filled = srsly.read_yaml(ROOT / "project.yml"), load_project_config(ROOT)
    for before, after in zip(written["commands"], filled["commands"], strict=True):
        for key in ("script", "deps", "outputs"):
            assert len(before.get(key, ())) == len(after.get(key, ())), before["name"]


def test_the_papers_workflow_trains_with_and_without_cvt(project):
    assert "crfcut" in run(project, "paper")
    plain, cvt = (
        Segmenter(project / "work" / name / "model-last") for name in ("paper", "paper-cvt")
    )
    assert plain.engine.model.graph != cvt.engine.model.graph


def test_the_models_workflow_builds_both_models_and_a_package(project, toy_passages):
    run(project, "new-student")
    run(project, "models")
    for name, architecture in (("fast", "tagger"), ("accurate", "transformer")):
        segmenter = Segmenter(project / "models" / f"{name}.sentseg")
        assert segmenter.engine.model.architecture == architecture
        assert score(segmenter.split_many, toy_passages).recall > 0.5

    assert (
        score(Segmenter(project / "work/distilled.sentseg").split_many, toy_passages).recall > 0.5
    )

    (wheel,) = project.glob("work/th_sentseg-*/dist/*.whl")
    shutil.unpack_archive(wheel, project / "unpacked", "zip")
    (saved,) = project.glob("unpacked/th_sentseg/th_sentseg-*")
    text = toy_passages[0].text
    expected = Segmenter(project / "models" / "fast.sentseg").spans(text)
    assert {s.start_char for s in spacy.load(saved)(text).sents} <= {s.start for s in expected}

    convert = ["convert", "work/corpus/dev.jsonl", "-o", "dev.spacy"]
    subprocess.run([sys.executable, "-m", "spacy_sentseg.cli", *convert], cwd=project, check=True)
    spacy_command(project, "evaluate", str(saved), "dev.spacy", "--output", "scores.json")
    segmenter = Segmenter(project / "models" / "fast.sentseg")
    recall = score(segmenter.split_many, list(read(project / "work/corpus/dev.jsonl"))).recall
    found = json.loads((project / "scores.json").read_text())["boundary_r"]
    assert found == pytest.approx(recall, abs=0.05)
