import pickle
import shutil
import subprocess
import sys
from importlib.metadata import distribution
from multiprocessing import get_all_start_methods
from pathlib import Path

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin
from spacy.util import registry

from spacy_sentseg import Segmenter, split
from spacy_sentseg.pipeline import annotations
from spacy_sentseg.runtime.engine import Scores
from spacy_sentseg.runtime.model_file import ModelFile

SENTENCES = ["ฉันถึงบ้านแล้วค่ะ", "คุณถึงหรือยังคะ"]
TEXT = " ".join(SENTENCES)
OUR_TOKENIZER = {"nlp": {"tokenizer": {"@tokenizers": "spacy_sentseg.ThaiTokenizer.v1"}}}


def pipeline(language="th", nlp_config=OUR_TOKENIZER, **config):
    nlp = spacy.blank(language, config=nlp_config)
    nlp.add_pipe("thai_sentseg", config=config)
    return nlp


def sentences(doc):
    return [sentence.text.strip() for sentence in doc.sents]


@pytest.fixture(scope="module")
def nlp():
    return pipeline()


@pytest.mark.parametrize(("language", "config"), [("th", {}), ("th", OUR_TOKENIZER), ("xx", {})])
def test_it_works_after_any_tokenizer(language, config):
    doc = pipeline(language, config)(TEXT)
    assert sentences(doc) == SENTENCES
    expected = [span.probability for span in Segmenter().spans(TEXT)]
    assert [sentence[0]._.sent_start_prob for sentence in doc.sents] == expected


def test_accurate_is_chosen_by_name():
    doc = pipeline(pretrained="accurate")(TEXT)
    expected = [span.probability for span in Segmenter("accurate").spans(TEXT)]
    assert [sentence[0]._.sent_start_prob for sentence in doc.sents] == expected


@given(st.lists(st.sampled_from([*SENTENCES, " ", "  ", "\n\n", "\r\n", "\u200b", "Yes. ", "?"])))
def test_it_agrees_with_split(nlp, parts):
    text = "".join(parts)
    assert [sentence.text_with_ws for sentence in nlp(text).sents] == split(text)


@given(st.text())
def test_the_tokenizer_loses_nothing(nlp, text):
    assert nlp.make_doc(text).text == text


@pytest.mark.parametrize(("overwrite", "starts"), [(False, [0, 1]), (True, [0, 2])])
def test_boundaries_already_set_are_respected(overwrite, starts):
    nlp = pipeline(overwrite=overwrite)
    words, spaces = ["ฉันถึงบ้าน", "แล้วค่ะ", SENTENCES[1]], [False, True, False]
    doc = nlp(Doc(nlp.vocab, words, spaces, sent_starts=[None, True, False]))
    assert [sentence.start for sentence in doc.sents] == starts


def test_a_parser_keeps_our_boundaries_and_may_not_come_first():
    nlp = pipeline()
    nlp.add_pipe("parser").add_label("dep")
    nlp.initialize()
    doc = nlp(TEXT)
    assert sentences(doc) == SENTENCES
    with pytest.raises(ValueError, match='before="parser"'):
        nlp.get_pipe("thai_sentseg")(doc)


def test_probabilities_travel_with_the_doc(nlp):
    stored = DocBin(store_user_data=True, docs=[nlp(TEXT)]).to_bytes()
    (doc,) = DocBin().from_bytes(stored).get_docs(nlp.vocab)
    assert list(doc.sents)[1].as_doc(copy_user_data=True)[0]._.sent_start_prob > 0.5


def test_a_saved_pipeline_needs_no_other_file(tmp_path):
    ModelFile.load("fast").save(tmp_path / "source" / "mine.sentseg")
    nlp = pipeline(pretrained=str(tmp_path / "source" / "mine.sentseg"))
    nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(tmp_path / "source")
    loaded = spacy.load(tmp_path / "saved")
    sourced = spacy.blank("th", config=OUR_TOKENIZER)
    sourced.add_pipe("thai_sentseg", source=loaded)
    from_bytes = pipeline(pretrained=None).from_bytes(loaded.to_bytes())
    for copy in (loaded, sourced, from_bytes, pickle.loads(pickle.dumps(loaded))):
        assert sentences(copy(TEXT)) == SENTENCES
    assert Segmenter(tmp_path / "saved").split(TEXT) == split(TEXT)


def test_a_pipeline_saved_by_the_first_release_opens_whole(toy_passages, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # where its `pretrained` path leads nowhere
    loaded = spacy.load(Path(__file__).parent / "released_pipeline")
    assert loaded.get_pipe("thai_sentseg").threshold == 0.4
    assert sentences(loaded("ผมซื้อ\nข้าวครับ")) == ["ผมซื้อ", "ข้าวครับ"]
    for passage in toy_passages:
        assert [
            sentence.text_with_ws for sentence in loaded(passage.text).sents
        ] == passage.sentences


def test_settings_are_saved_and_pass_to_a_pipeline_that_starts_from_the_folder(tmp_path):
    text = "It weighs ten kilogr. Nobody can\nlift it."
    expected = ["It weighs ten kilogr. Nobody can", "lift it."]
    first = pipeline(threshold=0.9, newlines="split", abbreviations=["kilogr."])
    first.to_disk(tmp_path / "first")
    second = pipeline(pretrained=str(tmp_path / "first"))
    second.to_disk(tmp_path / "second")
    plain = pipeline(pretrained=str(tmp_path / "first"), newlines="ignore", abbreviations=[])
    assert sentences(plain(text)) == ["It weighs ten kilogr.", "Nobody can\nlift it."]
    copies = [spacy.load(tmp_path / "first"), pickle.loads(pickle.dumps(second))]
    shutil.rmtree(tmp_path / "first")
    for copy in (first, second, *copies, spacy.load(tmp_path / "second")):
        assert sentences(copy(text)) == expected
        assert copy.get_pipe("thai_sentseg").threshold == 0.9


def test_a_long_token_is_read_once_however_many_boundaries_it_holds(nlp, monkeypatch):
    doc, read, clean = Doc(nlp.vocab, ["ก", " " + "ข" * 999]), [], annotations.clean
    monkeypatch.setattr(annotations, "clean", lambda texts: read.extend(texts) or clean(texts))
    scores = Scores(np.arange(3, 1000), np.ones(997))
    annotations.set_starts(doc, scores, threshold=0.5, overwrite=False)
    assert doc[1].is_sent_start
    assert read == [" ", " ข"]


def test_a_configured_architecture_must_match_the_weights():
    with pytest.raises(ValueError, match="lstm_width = 7"):
        pipeline(model={"settings": {"lstm_width": 7}})(TEXT)


def test_no_weights_is_an_error_that_names_the_remedy():
    with pytest.raises(ValueError, match="nlp.initialize"):
        pipeline(pretrained=None)(TEXT)


@pytest.mark.parametrize(
    "setting", [{"threshold": 2.0}, {"newlines": "keep"}, {"abbreviations": ["."]}]
)
def test_a_bad_setting_fails_at_once(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        pipeline(**setting)


def test_every_registered_name_resolves():
    points = [p for p in distribution("spacy-sentseg").entry_points if p.name.endswith(".v1")]
    assert points
    for point in points:
        assert registry.get(point.group.partition("_")[2], point.name) is point.load()


@pytest.mark.parametrize("mode", ["serve", "train"])
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_it_needs_no_import_and_no_torch_and_runs_in_processes_even_after_training(mode, method):
    if method not in get_all_start_methods():
        pytest.skip(f"this system cannot {method}")
    if mode == "train":
        pytest.importorskip("torch")
    program = f"""
import multiprocessing, sys
multiprocessing.set_start_method({method!r})
sys.modules["torch"] = None if sys.argv[1] == "serve" else __import__("torch")
import spacy
from spacy.training import Example
nlp = spacy.blank("th")
nlp.add_pipe("thai_sentseg")
if sys.argv[1] == "train":
    sys.modules["torch"].set_num_threads(2)
    text = {TEXT!r} * 50
    nlp.update([Example(nlp.make_doc(text), nlp(text))], sgd=nlp.resume_training())
for doc in nlp.pipe([{TEXT!r}] * 6, n_process=2, batch_size=2):
    assert [sentence.text.strip() for sentence in doc.sents] == {SENTENCES!r}
    assert list(doc.sents)[1][0]._.sent_start_prob > 0.5
"""
    subprocess.run([sys.executable, "-c", program, mode], check=True, timeout=180)


def test_a_boundary_between_two_tags_of_one_token_moves_to_the_next_token():
    nlp, words = pipeline(), ["<h1>", "ประกาศ", "</h1><p>", "ร้าน", "ปิด", "</p><p>", "ขออภัย", "</p>"]
    doc = nlp(Doc(nlp.vocab, words, [False] * len(words)))
    assert [sentence.start for sentence in doc.sents] == [0, 3, 6]
