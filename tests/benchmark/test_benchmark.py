import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_sentseg.cli import app
from spacy_sentseg.research.speed import plan
from spacy_sentseg.research.speed.commands import prepare
from spacy_sentseg.research.speed.machine import describe_processor
from spacy_sentseg.research.speed.plan import ROWS, Job
from spacy_sentseg.research.speed.run import Timing, run
from spacy_sentseg.research.speed.texts import draw
from spacy_sentseg.research.speed.worker import time_interface

TWEET = "วันนี้ฝนตกหนักมาก เราจึงอยู่บ้านทั้งวัน"
MARKDOWN = "# ข่าว\n\n" + f"- {TWEET}\n" * 30


@pytest.fixture
def files(tmp_path):
    (tmp_path / "short.txt").write_text(f"{TWEET}\n" * 40, "utf-8")
    (tmp_path / "long.txt").write_text(f"{f'{TWEET} ' * 10}\n" * 4, "utf-8")
    return sorted(tmp_path.iterdir())


def test_each_text_of_the_plan_is_drawn(files, tmp_path):
    names = {job.text for pairs in ROWS.values() for pair in pairs for job in pair}
    page = tmp_path / "page.jsonl"
    page.write_text(json.dumps({"text": MARKDOWN}), "utf-8")
    texts = {name: draw([*files, page], "utf-8", name, 1000) for name in names}
    assert texts["markdown"] == [MARKDOWN]
    assert texts["messages / 10"] == [TWEET[:25]] * 4
    assert [len(text) for text in texts["book / 5"]] == [200]
    assert texts["one line"] == [TWEET]
    assert texts["tweets"] == [TWEET] * 26
    assert [len(text) for text in texts["paragraphs"]] == [399] * 3
    assert [len(text) for text in texts["book"] + texts["book x 10"]] == [1000, 10000]


def test_too_little_text_is_refused(files):
    with pytest.raises(ValueError, match="1,560 characters of tweets.*--size"):
        draw(files, "utf-8", "tweets", 2000)


@pytest.mark.parametrize(
    ("interface", "n_calls"),
    [
        *((name, 3) for name in ("split", "chunks", "stream")),
        *((name, 0) for name in ("LangChain", "LlamaIndex")),
        *((name, 0) for name in ("split_many", "nlp.pipe", "nlp.pipe, our tokenizer")),
    ],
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


def test_rounds_take_turns_and_each_job_keeps_its_best(files, monkeypatch):
    speeds, order = iter([2, 6, 4, 5, 3, 10]), []

    def measure(job, *_):
        order.append(job.interface)
        return Timing("", job.label, job.text, 1, next(speeds), None, None, 1)

    monkeypatch.setattr("spacy_sentseg.research.speed.run._measure", measure)
    peer, ours = run(files, ["message"], size=1000, n_rounds=3)
    assert order == ["crfcut", "split"] * 3
    assert (peer.characters_per_second, ours.ratio) == (4, 2.5)


@pytest.mark.parametrize("interface", [plan.COMMAND, plan.CSV, plan.JSON_LINES, plan.SUBTITLES])
def test_a_command_reads_all_of_the_input_that_is_written_for_it(interface, tmp_path):
    arguments = prepare(Job(interface, "tweets"), [f'{TWEET}, "9"'] * 5, "fast", tmp_path)
    result = CliRunner().invoke(app, list(map(str, arguments[2:])))
    assert result.exit_code == 0
    assert result.stdout.count("ฝน") == (10 if interface in (plan.CSV, plan.JSON_LINES) else 5)


def test_another_checkout_is_timed_on_the_jobs_that_it_can_do(files, tmp_path, monkeypatch):
    package = tmp_path / "other" / "spacy_sentseg"
    package.mkdir(parents=True)
    (package / "__init__.py").write_text(
        "class Segmenter:\n"
        "    def __init__(self, model, threads): pass\n"
        "    def split(self, text): return [text]\n"
    )
    monkeypatch.setitem(ROWS, "chunks", ROWS["chunks"][:1])
    said = []
    split, chunks = run(files, ["chunks"], size=1000, checkout=package.parent, say=said.append)
    assert split.checkout_peak_mb < split.peak_mb / 2  # that package loads no model
    assert split.checkout_ratio > 0
    assert chunks.checkout_ratio is None
    assert "has no attribute 'chunks'" in said[-1]


def test_the_default_run_names_the_rows_that_it_leaves_out(files, monkeypatch):
    for row in set(ROWS) - {"markdown", "langchain"}:
        monkeypatch.delitem(ROWS, row)
    monkeypatch.setitem(plan.MODULES, "LangChain", ["absent"])
    said = []
    assert run(files, size=1000, say=said.append) == []
    assert "0 characters of markdown" in " ".join(said)
    assert "langchain: No module named 'absent'" in " ".join(said)


def test_the_vector_instructions_are_named():
    info = "model name\t: Chip 9\nflags\t\t: fpu avx2 avx512f avx512_bf16\n"
    assert describe_processor(info) == "Chip 9 (AVX2, AVX-512)"
    assert describe_processor("Features\t: fp asimd\n").endswith("(NEON)")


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
    with pytest.raises(ValueError, match="is not a checkout"):
        run(files, ["split"], checkout=files[0].parent)
    with pytest.raises(ChildProcessError, match="split_many failed on paragraphs x 10: .*absent"):
        run(files, ["two-cores"], size=1000, model="absent")
