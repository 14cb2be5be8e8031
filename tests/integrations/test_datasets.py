import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from datasets.fingerprint import Hasher

import spacy_sentseg
from spacy_sentseg import Segmenter
from spacy_sentseg.runtime.model_file import ModelFile

TOY = Path(__file__).parents[1] / "data" / "format_1.sentseg"


def test_the_fingerprint_follows_the_settings_and_not_the_use():
    used = Segmenter()
    used.split("ฉันถึงบ้านแล้วค่ะ คุณถึงหรือยังคะ")
    others = [Segmenter(threshold=0.01), Segmenter(abbreviations=["ft."]), Segmenter(TOY)]
    assert Hasher.hash(used) == Hasher.hash(Segmenter())
    assert Hasher.hash(others[-1]) == Hasher.hash(Segmenter(TOY))
    assert len(set(map(Hasher.hash, [used, *others]))) == 4


def test_a_pickle_changes_with_the_bundled_weights_and_the_rules_and_with_nothing_else(tmp_path):
    package, toy = tmp_path / "spacy_sentseg", ModelFile.load(TOY)
    source, skipped = Path(spacy_sentseg.__file__).parent, shutil.ignore_patterns("*.sentseg")
    shutil.copytree(source, package, ignore=skipped)
    program = "import pickle, spacy_sentseg as s; print(pickle.dumps(s.Segmenter()))"

    def pickled():
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        command = [sys.executable, "-c", program]
        return subprocess.check_output(command, cwd=tmp_path, env=environment)

    def edit(name):
        with (package / name).open("a") as file:
            file.write("CHANGED = True\n")

    toy.save(package / "models" / "fast.sentseg")
    first = pickled()
    edit("cli/__init__.py")
    assert pickled() == first
    replace(toy, margin=8).save(package / "models" / "fast.sentseg")
    second = pickled()
    edit("runtime/engine.py")
    assert len({first, second, pickled()}) == 3
