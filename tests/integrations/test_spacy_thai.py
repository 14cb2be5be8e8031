import spacy_thai
from hypothesis import example, given
from hypothesis import strategies as st

from spacy_sentseg import split
from spacy_sentseg.integrations.spacy_thai import parse

PARTS = ["ฉันกินข้าว", "เขาอ่านหนังสือ", "ต่าง ๆ", "พ.ศ. 2540", "it's", "<space>", "#", "_", "? "]
BLANKS = [" ", "  ", "\t", "\r", "\r\n", "\n\n", "\u200b", "\xa0", "\0"]


@given(st.lists(st.sampled_from(PARTS + BLANKS), max_size=12).map("".join))
@example("")
@example(" \n ")
def test_the_text_and_our_sentences_are_kept(text):
    doc = parse(text)
    assert doc.text == text
    assert [sentence.text_with_ws for sentence in doc.sents] == split(text)
    assert all(token.tag_ and token.pos_ and token.dep_ for token in doc)


def test_abbreviations_are_honoured():
    assert len(list(parse("Ten kilogr. Nobody can.", abbreviations=["kilogr."]).sents)) == 1


def test_each_sentence_has_the_parse_that_it_gets_alone():
    def tree(tokens):
        return [(t.text, t.pos_, t.tag_, t.dep_, t.head.text) for t in tokens if not t.is_space]

    nlp, sentences = spacy_thai.load(), ["ฉันเลี้ยงแมวสองตัว", "เขาชอบวาดรูปดอกไม้"]
    doc = parse("\n\n".join(sentences))
    assert [tree(sentence) for sentence in doc.sents] == [tree(nlp(s)) for s in sentences]
