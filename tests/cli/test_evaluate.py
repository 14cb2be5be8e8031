import json
from pathlib import Path

import pytest

from spacy_sentseg import Segmenter
from spacy_sentseg.corpora import read
from spacy_sentseg.evaluation.scoring import score
from spacy_sentseg.runtime.model_file import ModelFile


@pytest.fixture
def gold(sentseg):
    Path("gold").mkdir()
    Path("gold/a.txt").write_text("วันนี้ฝนตก 2 ครั้ง\nเราจึงอยู่บ้าน\n", "utf-8")
    Path("gold/b.txt").write_text("แมวนอนอยู่บนโต๊ะ\nหมาวิ่งอยู่ในสวน\n", "utf-8")
    return "gold"


def test_the_table_has_a_row_for_each_set_and_system(sentseg, gold):
    lines = sentseg("evaluate", gold).stdout.splitlines()
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines[2:]]
    systems = ["fast", "crfcut", "every space"]
    assert [row[:2] for row in rows] == [[n, s] for n in ("a", "b", "mean") for s in systems]
    assert rows[2][2:] == ["33.3", "100.0", "50.0"]
    assert rows[-1][2:] == ["", "", "75.0"]


def test_json_with_several_models_and_intervals(sentseg, gold):
    ModelFile.load("fast").save(Path("mine"))
    sentseg(*f"evaluate {gold} --pool -m fast -m mine --no-peers --intervals --json -o r".split())
    report = json.loads(Path("r").read_text())
    assert list(report) == ["fast", "mine"]
    assert report["fast"] == report["mine"]
    f1 = score(Segmenter().split_many, list(read(gold))).f1
    assert report["fast"]["sets"]["gold"]["f1"] == report["fast"]["mean_f1"] == f1
    low, high = report["fast"]["mean_f1_interval"]
    assert low <= f1 <= high


def test_protocol_options_reach_the_score(sentseg):
    Path("a.txt").write_text("ฝนตก\n" * 21, "utf-8")

    def counts(*options):
        report = json.loads(sentseg("evaluate", "a.txt", "--json", *options).stdout)
        return [report["every space"]["sets"]["a"][key] for key in ("true_positives", "gold")]

    assert counts("--sat-protocol") == [18, 18]
    assert counts("--remove-spaces", 0.25) == [15, 20]


def test_files_of_one_name_stay_apart(sentseg, gold):
    Path("a.txt").write_text("ฝนตก\nรถติด", "utf-8")
    report = json.loads(sentseg("evaluate", "a.txt", "gold/a.txt", "--json").stdout)
    assert list(report["fast"]["sets"]) == ["a.txt", "gold/a.txt"]


def test_a_json_suffix_gives_json(sentseg, gold):
    sentseg("evaluate", gold, "--no-peers", "-o", "scores.json")
    assert list(json.loads(Path("scores.json").read_text())) == ["fast"]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("", {"graded": (1, 2, 3)}),
        ("--by-source", {"news": (1, 2, 2), "chat": (0, 0, 1)}),
        ("--only-unspaced", {"graded": (0, 0, 2)}),
        ("--transcript no-spaces", {"graded": (0, 0, 3)}),
        ("--transcript spaced-words", {"graded": (3, 4, 3)}),
    ],
)
def test_other_views_of_a_graded_set(sentseg, options, expected):
    records = [
        {"source": "news_2020/1", "text": "แมว หมา นก ปลา", "starts": [[4, 0.95], [8, 0.3]]},
        {"source": "news_2021/1", "text": "แมวหมา", "starts": [[3, 0.6]]},
        {"source": "chat/1", "text": "นกปลา", "starts": [[2, 0.6]]},
    ]
    Path("graded.jsonl").write_text("\n".join(json.dumps(r | {"partial": False}) for r in records))
    sets = json.loads(sentseg("evaluate", "graded.jsonl", "--json", *options.split()).stdout)
    keys = ("true_positives", "predicted", "gold")
    assert {n: tuple(map(s.get, keys)) for n, s in sets["every space"]["sets"].items()} == expected
