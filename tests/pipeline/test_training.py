from dataclasses import replace
from random import Random

import pytest
import spacy
import torch
from spacy.training import Example
from spacy.util import fix_random_seed
from thinc.api import Adam

from spacy_sentseg import Segmenter
from spacy_sentseg.corpora import Word, write_jsonl
from spacy_sentseg.pipeline.cross_view import make_cross_view
from spacy_sentseg.pipeline.readers import make_corpus
from spacy_sentseg.training.optimizers import make_adagrad
from spacy_sentseg.training.rowwise import Rowwise
from spacy_sentseg.training.supply import endless_unlabelled

OUR_TOKENIZER = {"nlp": {"tokenizer": {"@tokenizers": "spacy_sentseg.ThaiTokenizer.v1"}}}
SMALL = {"word_width": 16, "tag_width": 4, "n_upper_layers": 1, "local_dropout": 0.0}


def untrained(**settings):
    fix_random_seed(0)
    nlp = spacy.blank("th", config=OUR_TOKENIZER)
    config = {"pretrained": None, "model": {"settings": SMALL | settings}}
    nlp.add_pipe("thai_sentseg", config=config)
    return nlp


def examples_of(nlp, passages, tmp_path, **options):
    write_jsonl(passages, tmp_path / "corpus.jsonl")
    return list(make_corpus(tmp_path / "corpus.jsonl", **options)(nlp))


def fit(nlp, examples, optimizer=None, n_steps=40):
    optimizer = nlp.initialize(lambda: examples, sgd=optimizer or Adam(0.02))
    for _ in range(n_steps):
        nlp.update(examples, sgd=optimizer)


@pytest.mark.parametrize("optimizer", [Adam(0.02), make_adagrad()], ids=["Adam", "AdaGrad"])
def test_it_overfits_and_is_the_same_after_saving(optimizer, toy_passages, tmp_path):
    nlp = untrained()
    examples = examples_of(nlp, toy_passages[:20], tmp_path)
    fit(nlp, examples, optimizer)
    scores = nlp.evaluate(examples)
    assert scores["boundary_f"] == scores["sents_f"] == 1
    assert abs(nlp.get_pipe("thai_sentseg").engine.model.transitions.between).max() > 0.1
    nlp.to_disk(tmp_path / "model")
    texts = [passage.text for passage in toy_passages]
    batched = [[s.text_with_ws for s in doc.sents] for doc in nlp.pipe(texts)]
    loaded = spacy.load(tmp_path / "model")
    assert [[s.text_with_ws for s in loaded(text).sents] for text in texts] == batched
    assert list(Segmenter(tmp_path / "model").split_many(texts)) == batched


def test_soft_and_partial_labels_set_the_probabilities(toy_passages, tmp_path):
    nlp = untrained(dropout=0.0)
    soft = [replace(p, starts=dict.fromkeys(p.starts, 0.7)) for p in toy_passages[:10]]
    silent = [replace(p, starts={}, partial=True) for p in toy_passages[:10]]
    fit(nlp, examples_of(nlp, soft + silent, tmp_path), n_steps=80)
    found = [t._.sent_start_prob for p in soft for t in nlp(p.text) if t.idx in p.starts]
    assert sum(found) / len(found) == pytest.approx(0.7, abs=0.1)


def test_pos_tags_alone_can_carry_the_boundaries(toy_passages, tmp_path):
    def tagged(number):
        start = 1 + number % 5
        words = tuple(Word(n, n + 1, "FIRST" if n == start else "OTHER") for n in range(7))
        return replace(toy_passages[0], text="ก" * 7, starts={start: 1.0}, words=words)

    nlp = untrained(unit="given", use_pos=True)
    examples = examples_of(nlp, map(tagged, range(10)), tmp_path, gold_words=True)
    fit(nlp, examples)
    assert nlp.evaluate(examples)["boundary_f"] == 1


def test_examples_written_for_spacys_senter_train_it_too():
    nlp = untrained(min_word_count=1)
    doc = nlp.make_doc("แมวกินปลา หมากัดหนู")
    example = Example.from_dict(doc, {"sent_starts": [1, 0, 0, 1, 0, 0]})
    fit(nlp, [example])
    assert [sentence.text for sentence in nlp(doc.text).sents] == ["แมวกินปลา", "หมากัดหนู"]


def test_cross_view_steps_change_the_weights_once_there_is_an_optimizer(toy_passages, tmp_path):
    nlp = untrained()
    examples = examples_of(nlp, toy_passages, tmp_path)
    optimizer = nlp.initialize(lambda: examples)
    (tmp_path / "raw.txt").write_text("\n\n".join(p.text for p in toy_passages), "utf-8")
    before_update = make_cross_view(tmp_path / "raw.txt", n_batches=2, batch_length=300)
    component = nlp.get_pipe("thai_sentseg")
    for changes in (False, True):
        before = component.to_bytes()
        before_update(nlp, {})
        assert (component.to_bytes() != before) == changes
        nlp.update(examples, sgd=optimizer)


def test_the_words_of_the_raw_text_join_the_vocabulary(toy_passages, tmp_path):
    nlp = untrained()
    examples, component = examples_of(nlp, toy_passages, tmp_path), nlp.get_pipe("thai_sentseg")
    (tmp_path / "raw.txt").write_text("แมวกินปลา\nแมวชอบช้าง\n", "utf-8")
    component.initialize(lambda: examples, nlp=nlp, raw=tmp_path / "raw.txt")
    words = component.engine.model.featurizer.words.entries
    assert "แมว" in words and "ช้าง" not in words  # which comes only once


def test_joined_documents_have_their_known_boundaries(tmp_path):
    (tmp_path / "raw.txt").write_text("ฝนตก หนัก\nรถติด\nมาสาย\n", "utf-8")
    piece = next(endless_unlabelled(tmp_path / "raw.txt", Random(0), n_joined=2))
    assert (piece.sentences, piece.partial) == (["ฝนตก หนัก ", "รถติด"], True)


def test_an_unlabelled_step_does_not_shorten_the_labelled_ones():
    weights = torch.nn.Parameter(torch.zeros(1))
    optimizer = Rowwise([weights], lr=0.1)
    weights.grad = torch.tensor([1000.0])
    optimizer.step_unlabelled(0.5)
    assert weights.item() == pytest.approx(-0.05)
    weights.grad = torch.tensor([1.0])
    optimizer.step()
    assert weights.item() == pytest.approx(-0.15)


def test_the_dropout_of_training_reaches_the_network(toy_passages, tmp_path):
    nlp = untrained(dropout=0.0)
    examples = examples_of(nlp, toy_passages[:4], tmp_path)
    nlp.initialize(lambda: examples)
    losses = [nlp.update(examples, drop=p, sgd=False)["thai_sentseg"] for p in (0.0, 0.5, 0.0)]
    assert losses[0] == losses[2] != losses[1]


def test_averaged_weights_are_thincs_and_are_served_only_while_in_use(toy_passages, tmp_path):
    nlp, optimizer = untrained(), Adam(0.02, use_averages=True)
    examples = examples_of(nlp, toy_passages[:4], tmp_path)
    nlp.initialize(lambda: examples)
    component, steps = nlp.get_pipe("thai_sentseg"), []
    for _ in range(2):
        nlp.update(examples, sgd=optimizer)
        steps.append(component.engine.model.transitions.between)
    last = component.to_bytes()
    with nlp.use_params(optimizer.averages):
        averaged = component.engine.model.transitions.between
    assert averaged == pytest.approx(steps[0] / 4 + 3 * steps[1] / 4, abs=1e-6)
    assert component.to_bytes() == last == component._trainer.export().to_bytes()


def test_accurate_cannot_be_trained_further(toy_passages, tmp_path):
    nlp = spacy.blank("th", config=OUR_TOKENIZER)
    nlp.add_pipe("thai_sentseg", config={"pretrained": "accurate"})
    with pytest.raises(ValueError, match='start from "fast"'):
        nlp.update(examples_of(nlp, toy_passages[:1], tmp_path))
