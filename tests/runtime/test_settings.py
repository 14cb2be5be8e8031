import pickle

import pytest

from spacy_sentseg import ModelFileError, Segmenter, split

TEXT = "It weighs ten kilogr. Nobody can lift it.\nฝนตก\nรถติด "


@pytest.fixture
def pipeline(tmp_path):
    """A folder as `nlp.to_disk` writes it, with a variable that is left to be filled in."""
    Segmenter().engine.model.save(tmp_path / "cutter" / "model.sentseg")
    (tmp_path / "config.cfg").write_text(
        '[vars]\nlevel = 0.9\n\n[components]\n\n[components.cutter]\nfactory = "thai_sentseg"\n'
        'threshold = ${vars.level}\nnewlines = "split"\nabbreviations = ["kilogr.", "สนง."]\n',
        "utf-8",
    )
    return tmp_path


def settings_of(segmenter):
    return segmenter.threshold, segmenter.newlines, segmenter.abbreviations


@pytest.mark.parametrize("part", ["", "cutter", "cutter/model.sentseg"])
def test_a_saved_pipeline_brings_its_settings(pipeline, part):
    segmenter = Segmenter(pipeline / part)
    assert settings_of(segmenter) == (0.9, "split", ("kilogr.", "สนง."))
    assert settings_of(pickle.loads(pickle.dumps(segmenter))) == settings_of(segmenter)
    assert split(TEXT, model=pipeline / part) == segmenter.split(TEXT)


def test_arguments_win_over_saved_settings(pipeline):
    assert settings_of(Segmenter(pipeline, 0.2, "auto", abbreviations=[])) == (0.2, "auto", ())


def test_a_damaged_config_is_named(pipeline):
    (pipeline / "config.cfg").write_text("threshold")
    with pytest.raises(ModelFileError, match="config.cfg is damaged"):
        Segmenter(pipeline)


def test_split_takes_settings():
    assert split(TEXT, threshold=1, newlines="split", strip=True) == [
        *("It weighs ten kilogr.", "Nobody can lift it.", "ฝนตก", "รถติด")
    ]
    assert split(" \n", strip=True) == []


@pytest.mark.parametrize(
    ("word", "marked"),
    [
        ("kilogr.", "Ten kilogr. ‖Nobody can"),
        ("kilogr", "Kilogr. ‖Nobody can"),
        ("สนง.", "ติดต่อที่สนง. ‖เขาจะช่วยคุณ"),
    ],
)
def test_no_cut_follows_a_given_abbreviation(word, marked):
    text, place = marked.replace("‖", ""), marked.index("‖")
    assert place in Segmenter().scores(text).offsets
    assert place not in Segmenter(abbreviations=[word]).scores(text).offsets


def test_a_given_abbreviation_is_a_whole_word():
    assert len(Segmenter(abbreviations=["ft."]).split("He left. We stayed.")) == 2


@pytest.mark.parametrize("abbreviations", ["สนง.", [3], [""], ["."]])
def test_bad_abbreviations_are_named(abbreviations):
    with pytest.raises((TypeError, ValueError), match="abbreviations"):
        Segmenter(abbreviations=abbreviations)
