from pathlib import Path

from spacy_sentseg.render import render

TEXT = "ร้านเปิดทุกวัน\n\nคุณจะมาไหม"


def test_standard_input_gives_the_page(sentseg):
    assert sentseg("render", input=TEXT).stdout == render(TEXT).html + "\n"


def test_gold_files_are_judged_and_their_names_escaped(sentseg):
    Path("a&b.txt").write_bytes("\ufeffIs it late?\r\nYes! Go\r\n".encode())
    sentseg("render", "--gold", "a&b.txt", "-o", "page.html")
    page = Path("page.html").read_text("utf-8")
    assert "Right cuts: 1." in page
    assert "a&amp;b" in page


def test_mistakes_are_named(sentseg):
    Path("a.txt").write_text(TEXT, "utf-8")
    assert "needs --gold" in sentseg("render", "a.txt", "--format", "lines", status=1).stderr
    assert "overwrite" in sentseg("render", "a.txt", "-o", "a.txt", status=1).stderr
