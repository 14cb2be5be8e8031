from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Adam

from spacy_sentseg.pipeline.labels import aligned_labels, labels_of
from spacy_sentseg.pipeline.scorer import score_boundaries

TOY = str(Path(__file__).parents[1] / "data" / "format_1.sentseg")
OUR_TOKENIZER = {"nlp": {"tokenizer": {"@tokenizers": "spacy_sentseg.ThaiTokenizer.v1"}}}
WORDS = ["a", "b", "c", "d"]


@pytest.fixture
def nlp():
    nlp = spacy.blank("th", config=OUR_TOKENIZER)
    nlp.add_pipe("thai_sentseg", config={"pretrained": TOY})
    return nlp


def stored(doc, **options):
    return next(DocBin(docs=[doc], **options).get_docs(doc.vocab))


@pytest.mark.parametrize(
    ("annotation", "starts", "partial"),
    [
        ({}, {}, True),
        ({"sent_starts": [True, None, None, None]}, {}, True),
        ({"sent_starts": [True, False, True, None]}, {2: 0, 4: 1}, True),
        ({"sent_starts": [True, None, True, None]}, {4: 1}, False),
        ({"sent_starts": [True, False, False, False]}, {}, False),
        ({"heads": [0, 0, 3, 3], "deps": ["ROOT", "x", "x", "ROOT"]}, {4: 1}, False),
        ({"heads": [0, 0, None, 3], "deps": ["ROOT", "x", None, "ROOT"]}, {2: 0}, True),
        ({"heads": [0, 1, 2, 3], "deps": ["x", "ROOT", "x", "x"]}, {}, True),
        ({"words": ["a", "\n", "b", "c"], "sent_starts": [True, False, None, False]}, {6: 0}, True),
        ({"words": ["\n", "a", "b", "c"], "sent_starts": [True, True, None, None]}, {}, True),
        (
            {"words": ["a", "\n", "b"], "heads": [0, 2, 2], "deps": ["ROOT", "x", "ROOT"]},
            {4: 1},
            False,
        ),
        ({"words": ["abcd"]}, {}, True),
    ],
)
def test_only_what_a_doc_marks_is_known(annotation, starts, partial):
    doc = Doc(Vocab(), **{"words": WORDS} | annotation)
    for labels in map(labels_of, (doc, stored(doc))):
        assert (labels.starts, labels.partial) == (starts, partial)


def test_a_hook_gives_the_sentences():
    doc = Doc(Vocab(), WORDS)
    doc.user_hooks["sents"] = lambda doc: [doc[:1], doc[1:]]
    assert labels_of(doc).sentences == ["a ", "b c d "]


def test_labels_move_to_the_text_that_the_component_sees(nlp):
    reference = Doc(nlp.vocab, WORDS, sent_starts=[True, False, True, False])
    assert aligned_labels(Example(nlp.make_doc("Ab\ncd"), reference)).sentences == ["Ab\n", "cd"]


def test_documents_that_mark_nothing_leave_the_weights_exactly_as_they_are(nlp, toy_passages):
    text, optimizer = toy_passages[0].text, Adam(0.02, L2=0.1)
    doc, marked = nlp.make_doc(text), nlp(text)
    silent = [
        Example.from_dict(doc, {"cats": {"talk": 1.0}}),
        Example.from_dict(doc, {"sent_starts": [1] + [0] * (len(doc) - 1)}),
        Example.from_dict(doc, {"heads": [None] * len(doc), "deps": [None] * len(doc)}),
        Example(doc, stored(marked, attrs=["ORTH"])),
        Example.from_dict(nlp.make_doc(""), {}),
    ]
    component = nlp.get_pipe("thai_sentseg")
    for _ in ("as loaded", "with the momentum of a real step"):
        before = component.to_bytes()
        assert nlp.update(silent, sgd=optimizer) == {"thai_sentseg": 0}
        assert component.to_bytes() == before
        nlp.update([Example(doc, marked)], sgd=optimizer)
        assert component.to_bytes() != before


@pytest.mark.parametrize("mark", [True, False])
def test_a_few_marks_of_one_kind_do_not_ruin_the_model(mark, nlp, toy_passages):
    examples, optimizer = [], Adam(0.01)
    for passage in toy_passages[:20]:
        doc = nlp.make_doc(passage.text)
        at = next(t.i for t in doc[1:] if (t.idx in passage.starts) == mark)
        marks = [mark if token.i == at else None for token in doc]
        examples.append(Example.from_dict(doc, {"sent_starts": marks}))
    for _ in range(40):
        nlp.update(examples, sgd=optimizer)
    for passage in toy_passages[20:]:
        assert [sentence.text_with_ws for sentence in nlp(passage.text).sents] == passage.sentences


def test_marks_on_every_start_teach_the_other_places_too(nlp, toy_passages):
    doc = nlp(toy_passages[0].text)
    example = Example.from_dict(doc, {"sent_starts": [int(t.is_sent_start) for t in doc]})
    (passage,) = nlp.get_pipe("thai_sentseg")._passages([example])
    assert (passage.starts, passage.partial) == (toy_passages[0].starts, False)


def test_the_scorer_counts_only_marked_places():
    vocab = Vocab()
    found = Doc(vocab, WORDS, sent_starts=[True, True, True, False])
    silent = Example(found, Doc(vocab, WORDS))
    partial = Example(found, Doc(vocab, WORDS, sent_starts=[True, None, True, False]))
    assert set(score_boundaries([silent]).values()) == {None}
    scores = score_boundaries([silent, partial])
    assert (scores["boundary_f"], scores["sents_f"]) == (1, None)


def test_documents_that_mark_no_punctuation_teach_the_restorer_nothing():
    nlp = spacy.blank("xx")
    small = {"word_width": 4, "tag_width": 2, "n_upper_layers": 1}
    component = nlp.add_pipe("punct_restorer", config={"model": {"settings": small}})
    marked, silent = (Example.from_dict(nlp.make_doc("so we left"), {}) for _ in range(2))
    marked.reference[-1]._.punct = "PERIOD"
    nlp.initialize(lambda: [marked, silent])
    before = component.to_bytes()
    assert nlp.update([silent]) == {"punct_restorer": 0}
    assert component.to_bytes() == before
    assert nlp.update([marked])["punct_restorer"] > 0
