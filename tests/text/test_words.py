import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_sentseg.text.words import split_words


@pytest.mark.parametrize(
    "cut",
    [
        "ฉัน|ชอบ|กิน|มะม่วง|ที่|โรงเรียน",
        "ราคา| |1,250.50| |บาท|(|VAT|)",
        "เขา|มากกว่า|เรา",
        "ไป|ฃฅฃ|เมื่อวาน",
    ],
)
def test_text_is_cut_into_the_fewest_words(cut):
    assert split_words(cut.replace("|", "")) == cut.split("|")


def test_an_unknown_name_takes_no_letter_from_the_word_beside_it():
    assert split_words("เมืองบัซ")[0] == "เมือง"
    assert split_words("ซัสผสมกัน")[-2:] == ["ผสม", "กัน"]


@given(st.text("กนมรอยงเแไะาำัิีุ่้็์", min_size=1))
def test_no_vowel_or_mark_is_parted_from_its_consonant(text):
    words = split_words(text)
    assert "".join(words) == text
    assert not any(word[0] in "ะาำัิีุ่้็์" for word in words[1:])
    assert not any(word[-1] in "เแไั" for word in words[:-1])


def test_a_long_run_is_cut_like_a_short_one():
    assert split_words("ฉันชอบกินมะม่วง" * 5000) == ["ฉัน", "ชอบ", "กิน", "มะม่วง"] * 5000
