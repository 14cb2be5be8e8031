"""A text is cut the same wherever its blocks fall. Here they are small, to be many."""

import pytest

from spacy_sentseg import Segmenter
from spacy_sentseg.runtime import blocks, text_scorer

LENGTH = 3000


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    for module in (blocks, text_scorer):
        monkeypatch.setattr(module, "BLOCK_LENGTH", LENGTH)


@pytest.fixture(scope="module")
def prose(toy_passages):
    return " ".join(passage.text for passage in toy_passages * 3)


def scores_of(text, start=0, end=None):
    offsets, probabilities = Segmenter().scores(text)
    own = (offsets > start) & (offsets < (end or len(text)))
    return dict(zip((offsets[own] - start).tolist(), probabilities[own].tolist(), strict=True))


def same(found, expected):
    return found == pytest.approx(expected, abs=2e-4)


@pytest.mark.parametrize("gap", ["\n\n", "\r\n\r\n", "\n"])
@pytest.mark.parametrize("size", [1500, LENGTH - 10, LENGTH + 200, 3 * LENGTH])
def test_a_paragraph_is_the_same_alone_and_in_a_book(prose, gap, size):
    paragraph = prose[:size].rpartition(" ")[0] + " จบ"
    alone = scores_of(paragraph)
    for before in (700, 2500, 4100):
        front = prose[100:before] + " จบ" + gap
        book = front + paragraph + gap + prose[:2000]
        assert same(scores_of(book, len(front), len(front) + len(paragraph)), alone)


@pytest.mark.parametrize("size", [2000, LENGTH - 100, 2 * LENGTH + 700])
def test_more_text_changes_only_the_end(prose, size):
    settled = size - 1000
    assert same(scores_of(prose[: size + 1500], 0, settled), scores_of(prose[:size], 0, settled))


@pytest.mark.parametrize(
    ("lines", "count"), [("Go. Now\n\nไป\n", 100), ("Go. Now\n\n# ไป\n", 1500)]
)
@pytest.mark.parametrize("before", [10, 2500, 2990])
def test_code_stays_whole_across_blocks(prose, lines, count, before):
    code = "```\n" + lines * count + "```\n"
    pieces = Segmenter().split(f"{prose[:before]}\n{code}จริงหรือ? ใช่\n\n{prose[:4000]}")
    assert pieces[pieces.index(code) + 1] == "จริงหรือ? "
