"""Installs a copy of the project outside the checkout, as users do."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PROGRAM = """
import sys
sys.modules["torch"] = None
import spacy_sentseg
assert spacy_sentseg.__file__.startswith(sys.argv[1])
for name in ("fast", "accurate"):
    print(len(spacy_sentseg.Segmenter(name).split("ฉันถึงบ้านแล้วค่ะ คุณถึงหรือยังคะ")))
"""


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_splits_text_and_writes_nothing_at_home(source, tmp_path):
    copy, site, home = tmp_path / "copy", tmp_path / "site", tmp_path / "home"
    shutil.copytree(ROOT / "spacy_sentseg", copy / "spacy_sentseg")
    for name in ("setup.cfg", "pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, copy)
    pip, offline = (
        [sys.executable, "-m", "pip"],
        ["--no-deps", "--no-build-isolation", "--no-index"],
    )
    if source == "wheel":
        run(*pip, "wheel", *offline, "-w", tmp_path, copy)
        (target,) = tmp_path.glob("*.whl")
    else:
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        for arguments in (["init"], ["add", "."], [*identity, "commit", "-m", "Copy"]):
            run("git", *arguments, cwd=copy)
        target = f"git+{copy.as_uri()}"
    run(*pip, "install", *offline, "--target", site, target)

    home.mkdir()
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "PYTHONPATH": str(site)}
    assert run(sys.executable, "-c", PROGRAM, site, cwd=home, env=environment) == "2\n2\n"
    assert list(home.iterdir()) == []
