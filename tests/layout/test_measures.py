import json

from typer import Typer
from typer.testing import CliRunner

from spacy_sentseg.cli.evaluate_documents import evaluate_documents
from spacy_sentseg.research.documents import DAMAGE

SENTENCE = "นักเรียนกำลังอ่านหนังสือในห้องสมุด ซึ่งเปิดให้บริการทุกวัน ตั้งแต่เช้าจนถึงเย็นวันอาทิตย์ใช่ไหม?"


def test_each_damage_changes_a_sentence_in_its_own_way():
    assert len({SENTENCE, *(damage(SENTENCE) for damage in DAMAGE.values())}) == len(DAMAGE) + 1


def test_the_command_measures_what_it_finds_and_names_what_is_missing(tmp_path):
    (tmp_path / "benchmark").mkdir()
    (tmp_path / "benchmark/flores.jsonl").write_text(json.dumps({"sentences": [SENTENCE] * 2}))
    cases = tmp_path / "cases.jsonl"
    cases.write_text('{"text": "Go. Now", "no_cut": ["o. N"]}\n{"text": "a", "sentences": ["a"]}')
    app = Typer()
    app.command()(evaluate_documents)
    result = CliRunner().invoke(app, [str(tmp_path), "--cases", str(cases), "--threshold", "1"])
    rows = [[cell.strip() for cell in row.split("|")[1:3]] for row in result.output.splitlines()]
    assert ["cases.jsonl", "1 of 2"] in rows
    assert ["F1 on FLORES", "100.0"] in rows
    assert ["F1 lost to private-use marks", "0.0"] in rows
    assert ["raw/wisesight.jsonl.gz", "missing"] in rows
