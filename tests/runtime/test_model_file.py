import io
import json
import zipfile
from pathlib import Path
from random import Random

import pytest

from spacy_sentseg import ModelFileError, Segmenter
from spacy_sentseg.runtime.model_file import FORMAT_VERSION, ModelFile
from spacy_sentseg.training.export import import_tagger

VERSION_1 = Path(__file__).parents[1] / "data" / "format_1.sentseg"


def rewritten(name, change):
    buffer = io.BytesIO()
    with zipfile.ZipFile(VERSION_1) as old, zipfile.ZipFile(buffer, "w") as new:
        for member in old.namelist():
            new.writestr(member, change(old.read(member)) if member == name else old.read(member))
    return buffer.getvalue()


def test_a_file_of_format_1_still_gives_its_sentences(toy_passages):
    segmenter = Segmenter(VERSION_1)
    assert all(segmenter.split(passage.text) == passage.sentences for passage in toy_passages)


def test_a_file_of_format_1_can_still_be_trained():
    model = ModelFile.load(VERSION_1)
    assert import_tagger(model).crf.transitions.tolist() == model.transitions.between.tolist()


def test_saving_again_changes_no_member():
    again = zipfile.ZipFile(io.BytesIO(ModelFile.load(VERSION_1).to_bytes()))
    with zipfile.ZipFile(VERSION_1) as original:
        assert again.read("checksums.json") == original.read("checksums.json")


@pytest.mark.parametrize(("name", "megabytes"), [("fast", 10), ("accurate", 45)])
def test_bundled_models_are_small(name, megabytes):
    path = Path(__file__).parents[2] / "spacy_sentseg" / "models" / f"{name}.sentseg"
    assert path.stat().st_size <= megabytes * 10**6


def test_a_newer_format_asks_for_an_upgrade():
    newer = rewritten("manifest.json", lambda _: json.dumps({"format_version": FORMAT_VERSION + 1}))
    with pytest.raises(ModelFileError, match="upgrade"):
        ModelFile.from_bytes(newer)


def test_altered_weights_are_refused():
    with pytest.raises(ModelFileError, match="checksums"):
        ModelFile.from_bytes(rewritten("network.onnx", lambda data: data[:-1] + b"!"))


def test_any_damage_gives_a_clear_error_or_the_same_model():
    data, rng = VERSION_1.read_bytes(), Random(0)
    expected, n_refused = ModelFile.from_bytes(data).to_bytes(), 0
    for _ in range(1500):
        # A zip's structure is at its two ends.
        at = rng.choice((rng.randrange(len(data)), rng.randrange(200), -rng.randint(2, 700)))
        damaged = data[:at] + rng.choice((b"", rng.randbytes(1) + data[at + 1 :]))
        try:
            assert ModelFile.from_bytes(damaged).to_bytes() == expected
        except ModelFileError:
            n_refused += 1
    assert n_refused > 1000
