import json
from types import SimpleNamespace

from typer import Typer
from typer.testing import CliRunner

from spacy_sentseg import Span
from spacy_sentseg.cli.evaluate_documents import evaluate_documents
from spacy_sentseg.research.blocks_cut import BLOCKS, blocks_cut, with_code
from spacy_sentseg.research.documents import DAMAGE

SENTENCE = "นักเรียนกำลังอ่านหนังสือในห้องสมุด ซึ่งเปิดให้บริการทุกวัน ตั้งแต่เช้าจนถึงเย็นวันอาทิตย์ใช่ไหม?"


def test_each_damage_changes_a_sentence_in_its_own_way():
    assert len({SENTENCE, *(damage(SENTENCE) for damage in DAMAGE.values())}) == len(DAMAGE) + 1


def cutting_at(*starts):
    return SimpleNamespace(chunk_spans=lambda *_: [Span(start, 0, 1) for start in (0, *starts)])


def test_a_block_is_cut_only_by_a_start_inside_it():
    rows, patterns = "|a|\n|b|\n|" + "c" * 400 + "|", BLOCKS["markdown_translated"]
    for starts, value in (((3, 4, 20), "0 of 2"), ((2,), "1 of 2"), ((1, 5), "2 of 2")):
        found = blocks_cut(cutting_at(*starts), [rows], patterns)
        assert list(found) == [("Table rows, cut", value)]


def test_code_is_added_only_to_a_page_that_has_none():
    page = with_code("ก\n\n" * 7)
    assert (page.count("```python"), page.count("ก")) == (2, 7)
    assert with_code(page) == page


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
