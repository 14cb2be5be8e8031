from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from spacy_sentseg.cli.errors import PlainErrors
from spacy_sentseg.runtime.model_file import BUNDLED


@pytest.mark.parametrize(
    "command",
    [
        "split a.txt -m mine -o mine",
        "split a.txt -m pipe -o pipe/thai_sentseg/model.sentseg",
        "render a.txt -m mine -o mine",
        "render a.txt -m pipe -o pipe/config.cfg",
        "evaluate a.txt -m fast -m mine -o link",
        "evaluate gold -o gold/b.txt",
        "punctuate a.txt -m pipe -o pipe/config.cfg",
        "punctuate a.txt --pos-model pipe -o pipe/config.cfg",
        "benchmark a.txt --accurate-model mine -o mine",
        "adapt a.txt -m pipe -o pipe/thai_sentseg/model.sentseg",
        "papers report gold --json gold/b.txt",
        "papers report gold --page a.txt --plot a.txt",
        "workflow chart a.txt mine mine",
    ],
)
def test_no_command_overwrites_what_it_reads(sentseg, command):
    names = ["a.txt", "mine", "gold/b.txt", "pipe/config.cfg", "pipe/thai_sentseg/model.sentseg"]
    for path in map(Path, names):
        path.parent.mkdir(exist_ok=True)
        path.write_text("old")
    Path("link").symlink_to("mine")
    assert "would overwrite" in sentseg(*command.split(), status=1).stderr
    assert {Path(name).read_text() for name in names} == {"old"}


@pytest.mark.parametrize("name", BUNDLED)
def test_a_new_command_is_guarded_and_so_are_the_bundled_models(name):
    app = typer.Typer(cls=PlainErrors, callback=lambda: None)

    @app.command()
    def new(output: Path, base: str = name):
        pass

    bundled = Path(__file__).parents[2] / f"spacy_sentseg/models/{name}.sentseg"
    assert "would overwrite" in CliRunner().invoke(app, ["new", str(bundled)]).stderr


def test_a_file_that_is_not_read_may_be_written_again(sentseg):
    Path("a.txt").write_text("ฝนตก", "utf-8")
    for _ in range(2):
        sentseg("convert", ".", "--format", "lines", "-o", "all.jsonl")
        sentseg("split", "all.jsonl", "--field", "text", "-o", "text")
    assert "ฝนตก" in Path("text").read_text("utf-8")
