import json
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from spacy_sentseg.cli.errors import PlainErrors

TEXT = "ฝนตก หนัก\nรถติด\n\nไปไหน\n"


def test_a_round_trip_through_every_format(sentseg):
    Path("a.txt").write_bytes(TEXT.encode("cp874"))
    sentseg("convert", "a.txt", "--encoding", "cp874", "-o", "b.jsonl.gz")
    sentseg("convert", "b.jsonl.gz", "-o", "c.spacy")
    assert sentseg("convert", "c.spacy", "--to", "lines").stdout == TEXT
    first = json.loads(sentseg("convert", "b.jsonl.gz").stdout.splitlines()[0])
    assert first == {
        "source": "a/1",
        "text": "ฝนตก หนัก รถติด",
        "starts": [[10, 1]],
        "partial": False,
    }


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a.txt", "-o", "a.txt"], "a.txt: the output would overwrite this input"),
        ([".", "-o", "a.txt"], "overwrite"),
        (["b.txt"], "b.txt: No such file"),
        (["a.txt", "--format", "xml"], "format must be one of"),
        (["a.txt", "-o", "b.conllu"], "conllu cannot be written"),
        (["a.txt", "-o", "b.csv"], "csv cannot be written"),
        (["a.txt", "--format", "raw", "-o", "b.txt"], "partly labelled"),
        (["a.txt", "--format", "iwslt", "-o", "b.jsonl"], "a.txt, line 1"),
    ],
)
def test_errors_take_one_line_and_change_no_file(sentseg, arguments, message):
    Path("a.txt").write_text(TEXT, "utf-8")
    (line,) = sentseg("convert", *arguments, status=1).stderr.splitlines()
    assert message in line
    assert [(p.name, p.read_text("utf-8")) for p in Path().iterdir()] == [("a.txt", TEXT)]


def test_a_missing_module_names_its_extra():
    app = typer.Typer(cls=PlainErrors, callback=lambda: None)

    @app.command()
    def train():
        raise ModuleNotFoundError(name="torch.nn")

    assert "pip install 'spacy-sentseg[train]'" in CliRunner().invoke(app, ["train"]).stderr


@pytest.mark.parametrize(
    ("labels", "format"), [({"sentences": ["ก", "ข"]}, "jsonl"), ({"text": "ก ข"}, "raw")]
)
def test_a_records_other_fields_are_kept(sentseg, labels, format):
    others = {"id": 7, "meta": {"tags": ["ก", None]}, "source": "news"}
    Path("a.jsonl").write_text(json.dumps(labels | others))
    record = json.loads(sentseg("convert", "a.jsonl", "--format", format).stdout)
    assert record.items() >= (others | {"text": "ก ข"}).items()
