from importlib.util import find_spec
from pathlib import Path

import pytest

from spacy_sentseg import Segmenter
from spacy_sentseg.runtime import rules
from spacy_sentseg.runtime.abbreviations import is_title
from spacy_sentseg.runtime.engine import Engine
from spacy_sentseg.runtime.rules import RULES, Verdict
from spacy_sentseg.text.thai import POLITE_END


def verdict_on(marked):
    offsets, probabilities = Segmenter(abbreviations=["kilogr."]).scores(marked.replace("‖", ""))
    found = probabilities[offsets == marked.index("‖")]
    return Verdict.NEVER if not len(found) else Verdict.ALWAYS if found == 1 else Verdict.JUDGED


@pytest.fixture(scope="module")
def dictionary():
    path = Path(find_spec("pythainlp").origin).parent / "corpus" / "words_th.txt"
    return [word for word in path.read_text("utf-8").splitlines() if " " not in word]


@pytest.fixture
def unsure(monkeypatch):
    """A network that is never certain, so that only a rule can be."""
    monkeypatch.setattr(Engine, "probabilities", lambda _, tokens, *rest: tokens.ids * 0 + 0.5)


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_each_rule_decides_its_example(rule, unsure, monkeypatch):
    assert verdict_on(rule.example) == rule.verdict
    others = [step for step in rules._LAST_FIRST if step[0] is not rule.find]
    monkeypatch.setattr(rules, "_LAST_FIRST", others)
    assert verdict_on(rule.example) != rule.verdict


@pytest.mark.parametrize(
    "marked",
    [
        "เขาสอบเสร็จแล้วค่ะ ‖คะแนนจะประกาศพรุ่งนี้ค่ะ",
        "ห้องนี้เล็กมาก ‖คับแคบจนอยู่ไม่ได้",
        "งานจัดขึ้นในปี 2560 ‖ดร.สมมุติเป็นประธาน",
        "งานจัดขึ้นในปี 2560 ‖ครม. มีมติแล้ว",
        "ขอบคุณครับ ‖ว่างเมื่อไรก็มาได้",
        "เธอไปเรียนโยคะ\n‖ที่ศูนย์กีฬาใกล้บ้านทุกเย็น",
    ],
)
def test_a_word_that_only_looks_like_a_rule_is_left_to_the_network(marked, unsure):
    assert verdict_on(marked) == Verdict.JUDGED


def test_any_word_of_the_dictionary_but_a_particle_may_open_a_sentence(dictionary, unsure):
    lead = "ปี 2560 "
    scores = Segmenter().scores_many(lead + word for word in dictionary)
    pairs = zip(dictionary, scores, strict=True)
    barred = {word for word, found in pairs if len(lead) not in found.offsets}
    particles = "ครับ ครับผม ครับพ้ม คร้าบ ค่ะ คะ คับ คับบ จ้ะ จ๊ะ นะ นะคะ นะค้า นะจ๊ะ ฯลฯ"
    assert {word for word in barred if "." not in word} == set(particles.split())


def test_no_word_of_the_dictionary_ends_in_a_title(dictionary):
    assert {word for word in dictionary if "." not in word and is_title(word)} == {"ดร", "นพ"}


@pytest.mark.parametrize("word", ["โยคะ", "ราคะ", "ระแคะ", "โภคะ", "เอตทัคคะ"])
def test_a_word_may_end_as_a_polite_particle_does(word):
    assert not POLITE_END.search(word)


@pytest.mark.parametrize("text", ["ครับ", "It rained. We left.", "# หัวข้อ ใหญ่\n| ก ข | ค |", " "])
def test_text_with_nothing_to_judge_skips_the_network(text):
    def network(*_):
        raise AssertionError

    assert "".join(Segmenter(Engine(Segmenter().engine.model, network)).split(text)) == text
