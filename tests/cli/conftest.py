import pytest
from typer.testing import CliRunner

from spacy_sentseg.cli import app


@pytest.fixture
def sentseg(tmp_path, monkeypatch):
    """Runs a command in an empty folder, and checks its exit status unless that is None."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, input=None, status=0):
        result = CliRunner().invoke(app, list(map(str, arguments)), input, catch_exceptions=False)
        assert status in (None, result.exit_code), result.output
        return result

    return run
