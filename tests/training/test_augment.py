import re
from copy import copy
from itertools import islice
from random import Random

import pytest

from spacy_sentseg.corpora import Passage
from spacy_sentseg.research.datasets.raw_text import varied_passages
from spacy_sentseg.training import damage
from spacy_sentseg.training.augment import augment, excerpts
from spacy_sentseg.training.supply import endless_unlabelled, with_terse_runs


def letters(text):
    return re.sub("[^ก-๎]|ครับ|ค่ะ|คะ|นะ|จ้ะ|ฯลฯ", "", text)


def without_particles(passage):
    return Passage.from_sentences(re.sub("ครับ|ค่ะ", "", s) for s in passage.sentences)


@pytest.mark.parametrize(("change", "rate"), [(without_particles, 0.11), (copy, 0.26)])
def test_labels_move_with_their_sentences(toy_passages, change, rate):
    rng, gaps = Random(0), []
    for passage in map(change, toy_passages * 20):
        changed = augment(passage, rng)
        found = [letters(sentence) for sentence in changed.sentences if letters(sentence)]
        expected = [letters(sentence) for sentence in passage.sentences]
        assert found[:-1] == expected[: max(0, len(found) - 1)]  # the last may be unfinished
        assert not any(changed.text[at].isspace() for at in changed.boundaries)
        gaps += [changed.text[at - 1].isspace() for at in changed.boundaries]
    assert 1 - sum(gaps) / len(gaps) == pytest.approx(rate, abs=0.03)


def test_excerpts_keep_every_sentence(toy_passages):
    for passage in toy_passages:
        parts = excerpts(passage, Random(1), max_length=50)
        found = [sentence.strip() for part in parts for sentence in part.sentences]
        assert found == [sentence.strip() for sentence in passage.sentences]


def test_raw_text_keeps_its_lines_loses_repeats_and_comes_by_weight():
    footer = "ท้ายกระดาษที่พิมพ์ซ้ำทุกหน้า"
    documents = [
        Passage(f"{name}เรื่องที่ {n}\n\nNot Thai\n{footer}", source=f"{source}/{n}")
        for name, source in (("ข่าว", "news"), ("นิทาน", "tales"))
        for n in range(200)
    ]
    passages = varied_passages(documents, {"news": 0.1})
    text = " ".join(passage.text for passage in passages)
    assert (len(passages), text.count(footer), text.count("\n\nNot Thai")) == (400, 1, 400)
    assert sum(passage.source.startswith("news") for passage in passages[:100]) < 20


def test_raw_text_shares_nothing_with_held_out_text(toy_passages):
    secret = Passage.join(toy_passages[:3]).text
    document = Passage(f"บรรทัดแรกใช้ได้\nก่อนหน้า{secret[7:70]}ตามหลัง\nบรรทัดท้ายใช้ได้")
    (passage,) = varied_passages([document], {}, held_out=[secret])
    assert passage.text == "บรรทัดแรกใช้ได้\nบรรทัดท้ายใช้ได้"


@pytest.mark.parametrize(
    ("change", "n_gaps"),
    [
        (damage.unspace, lambda old, new: new == 0),
        (damage.space_words, lambda old, new: new > 2 * old),
        (damage.wrap, lambda old, new: new > old),
        (damage.break_words, lambda old, new: new > old),
    ],
)
def test_damage_changes_only_the_spacing(toy_passages, change, n_gaps):
    rng = Random(0)
    for start in range(0, 60, 6):
        passage = Passage.join(toy_passages[start : start + 6])
        changed = change(passage, rng)
        assert n_gaps(*(len(re.findall(r"\s", p.text)) for p in (passage, changed)))
        old, new = (["".join(s.split()) for s in p.sentences] for p in (passage, changed))
        assert new == old
        assert not any(changed.text[at].isspace() for at in changed.boundaries)


def test_cut_off_text_is_marked_and_keeps_its_labels(toy_passages):
    rng = Random(0)
    for passage in toy_passages:
        part = damage.cut_off(passage, rng)
        text = part.text.removesuffix(damage.UNFINISHED)
        assert text != part.text and passage.text.startswith(text)
        assert part.boundaries == [at for at in passage.boundaries if at < len(text)]


def test_only_sure_short_sentences_make_terse_runs():
    text = " ".join(
        letter * length for letter, length in zip("กขคงจ", (30, 30, 30, 90, 30), strict=True)
    )
    passage = Passage(text, {31: 0.9, 62: 0.9, 70: 0.3, 93: 0.9, 184: 0.9})
    found = list(with_terse_runs([passage] * 20, Random(0)))
    assert found.count(passage) == 20
    assert {s.strip() for run in found if run != passage for s in run.sentences} == {"ข" * 30}


def test_unlabelled_text_never_runs_out(tmp_path):
    (tmp_path / "raw.txt").write_text("ก" * 1000 + " ข", "utf-8")
    pieces = [p.text for p in islice(endless_unlabelled(tmp_path, Random(0)), 4)]
    assert pieces == ["ก" * 600, "ก" * 400 + " ข"] * 2
