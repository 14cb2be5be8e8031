"""Rewrite labelled text the ways people write it. Most corpora keep no layout."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate
from random import Random

from ..corpora.passage import Passage
from .damage import interrupt, is_thai, wrap

NO_SPACE_RATE = 0.11
"""The share of real boundaries that have no space, counted on TUD's source essays."""

_NO_SPACE_AFTER_PARTICLE = 0.35
"""Chat runs on after a polite particle. Our sources have few of them, so each must teach more."""
_PARTICLES = (("ครับ", "ครับ", "นะครับ"), ("ค่ะ", "ค่ะ", "คะ", "นะคะ"), ("ค่ะ", "ครับ", "นะ", "จ้ะ"))
_POLITE = re.compile(r"(?:ครับ|ค่ะ|คะ|จ้ะ|จ๊ะ|(?<!ช)นะ)\Z")
_EMOJI = "😊😂😍😭🙏👍❤🔥😅🥰"
_BULLETS = ("- ", "• ", "* ", "{}. ", "{}) ", "({}) ")
_ENGLISH = (
    ("We", "They", "Our team", "The shop", "Dr. Lee", "My sister", "Nobody", "The U.S. office"),
    ("opened", "found", "will send", "never liked", "has checked", "can change", "paid for"),
    ("the new report", "a small room", "it", "your order", "version 2.1", "all of them"),
    (".", ".", " today.", " last week.", " again!", " in Bangkok.", ", right?", " at 9.30."),
)


def excerpts(passage: Passage, rng: Random, *, max_length: int) -> Iterator[Passage]:
    """Cut at boundaries into runs of whole sentences; one in four is as short as can be."""
    start, wanted = 0, 0
    for end in (*passage.boundaries, len(passage.text)):
        wanted = wanted or (rng.randint(1, 120) if rng.random() < 0.25 else max_length)
        if end - start >= wanted or end == len(passage.text):
            yield passage.slice(start, end)
            start, wanted = end, 0


def small_talk(sentences: Sequence[Passage], rng: Random) -> Passage:
    """A few unrelated short sentences in a row, mostly without their question marks."""
    chosen = [rng.choice(sentences).text for _ in range(rng.choice((1, 2, 2, 3, 4, 6)))]
    if rng.random() < 0.85:
        chosen = [text.rstrip("? ") for text in chosen]
    return Passage.from_sentences(_politely(chosen, rng) if rng.random() < 0.25 else chosen)


def _politely(sentences: Sequence[str], rng: Random) -> list[str]:
    """End most sentences with one speaker's particles."""
    particles = rng.choice(_PARTICLES)
    return [
        s + rng.choice(particles)
        if is_thai(s[-1:]) and not _POLITE.search(s) and rng.random() < 0.8
        else s
        for s in sentences
    ]


def _restyle(sentences: list[str], rng: Random) -> list[str]:
    """Punctuate, decorate or lay out sentences that each end in a space."""
    bare = [sentence.rstrip() for sentence in sentences]
    style = rng.random()
    if style < 0.05:
        return [s + (rng.choice("....!") if s[-1:].isalpha() else "") + " " for s in bare]
    if style < 0.08:
        marks = [rng.choice(("", " ")) + rng.choice(_EMOJI) * rng.randint(1, 3) for _ in bare]
        return [f"{s}{m if rng.random() < 0.5 else ''} " for s, m in zip(bare, marks, strict=True)]
    if style < 0.10:
        bullet, gap = rng.choice(_BULLETS), rng.choice("\n\n ")
        return [bullet.format(n) + s + gap for n, s in enumerate(bare, 1)]
    if style < 0.12:
        left, right = rng.choice(('""', "“”"))
        return [f"{left}{s}{right} " if rng.random() < 0.6 else f"{s} " for s in bare]
    if style < 0.24:
        return [s + rng.choice("\n\n\n ") for s in bare]
    if style < 0.26:
        bare = _politely(bare, rng)
        sentences = [f"{s} " for s in bare]
    return [
        s if _runs_on(s, after, rng) else written
        for s, written, after in zip(bare, sentences, [*bare[1:], ""], strict=True)
    ]


def _runs_on(sentence: str, after: str, rng: Random) -> bool:
    """Only Thai letters run together. The rate allows for other letters and the other styles."""
    rate = _NO_SPACE_AFTER_PARTICLE if _POLITE.search(sentence) else NO_SPACE_RATE * 1.4
    return is_thai(sentence[-1:] + after[:1]) and rng.random() < rate


def augment(passage: Passage, rng: Random) -> Passage:
    """The same sentences, written another way. Labels move with their characters."""
    if rng.random() < 0.03:
        english = [
            "{} {} {}{}".format(*map(rng.choice, _ENGLISH)) for _ in range(rng.randint(1, 3))
        ]
        passage = Passage.join(rng.sample([passage, Passage.from_sentences(english)], 2))
    old = passage.sentences
    new = _restyle(old, rng)
    old_starts, new_starts = (list(accumulate(map(len, s), initial=0)) for s in (old, new))
    starts = {}
    for at, p in passage.starts.items():
        n = bisect_left(old_starts, at + 1) - 1
        inside = at - old_starts[n]
        starts[new_starts[n] + inside + (new[n].find(old[n].rstrip()) if inside else 0)] = p
    passage = Passage("".join(new).rstrip(), starts, passage.partial)
    if "\n" not in passage.text and rng.random() < 0.1:
        passage = wrap(passage, rng)
    elif rng.random() < 0.06:
        passage = interrupt(passage, rng)
    if rng.random() < 0.05:  # an unfinished last sentence
        passage = passage.slice(0, rng.randint(len(passage.text) // 2, len(passage.text)))
    return passage
