import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_sentseg.cli import app
from spacy_sentseg.research.speed.plan import ROWS
from spacy_sentseg.research.speed.run import run
from spacy_sentseg.research.speed.texts import draw
from spacy_sentseg.research.speed.worker import time_interface

TWEET = "วันนี้ฝนตกหนักมาก เราจึงอยู่บ้านทั้งวัน"


@pytest.fixture
def files(tmp_path):
    (tmp_path / "short.txt").write_text(f"{TWEET}\n" * 40, "utf-8")
    (tmp_path / "long.txt").write_text(f"{f'{TWEET} ' * 10}\n" * 4, "utf-8")
    return sorted(tmp_path.iterdir())


def test_each_text_of_the_plan_is_drawn(files):
    names = {job.text for pairs in ROWS.values() for pair in pairs for job in pair}
    texts = {name: draw(files, "utf-8", name, 1000) for name in names}
    assert texts["one line"] == [TWEET]
    assert texts["tweets"] == [TWEET] * 26
    assert [len(text) for text in texts["paragraphs"]] == [399] * 3
    assert [len(text) for text in texts["book"] + texts["book x 10"]] == [1000, 10000]


def test_too_little_text_is_refused(files):
    with pytest.raises(ValueError, match="1,560 characters of tweets.*--size"):
        draw(files, "utf-8", "tweets", 2000)


@pytest.mark.parametrize(
    ("interface", "n_calls"),
    [("split", 3), ("split_many", 0), ("nlp.pipe", 0), ("nlp.pipe, our tokenizer", 0)],
)
def test_only_calls_that_take_one_text_have_a_latency(interface, n_calls):
    times = time_interface(interface, [TWEET] * 3, "fast", 1, 0)
    assert (len(times["passes"]), len(times["calls"])) == (1, n_calls)


def test_a_row_is_timed_beside_its_peer(files):
    arguments = ["benchmark", str(files[0].parent), "--size", "1000", "--row", "cli", "--json"]
    peer, ours = json.loads(CliRunner().invoke(app, arguments).stdout)["results"]
    assert (peer["interface"], ours["against"], ours["characters"]) == ("crfcut", "crfcut", 50000)
    assert ours["ratio"] == ours["characters_per_second"] / peer["characters_per_second"]
    assert 10 < ours["peak_mb"] < 300  # not that of the test process


def test_training_is_timed_both_ways(files):
    arguments = ["benchmark-training", str(files[0].parent), "--size", "1000"]
    rows = CliRunner().invoke(app, arguments, catch_exceptions=False).stdout.splitlines()[2:]
    assert [row.split("|")[1].strip() for row in rows] == ["without CVT", "with CVT"]


def test_the_chart_is_drawn_from_the_recorded_figures(tmp_path):
    folder = Path(__file__).parents[2] / "benchmarks"
    paths = [folder / "pud_sat_protocol.json", folder / "speed.json", tmp_path / "chart.svg"]
    assert CliRunner().invoke(app, ["workflow", "chart", *map(str, paths)]).exit_code == 0
    assert all(name in paths[2].read_text() for name in ("fast", "accurate", "crfcut", "sat-12l"))


def test_failures_say_why(files):
    with pytest.raises(ValueError, match="--row must be one of"):
        run(files, ["quick"])
    with pytest.raises(ChildProcessError, match="split_many failed on paragraphs x 10: .*absent"):
        run(files, ["two-cores"], size=1000, model="absent")
