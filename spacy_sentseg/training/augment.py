"""Rewrite labelled text the ways people write it. No corpus keeps its original layout."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from random import Random

from ..corpora.passage import Passage
from ..text.words import split_words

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


def join(passages: Iterable[Passage]) -> Passage:
    """One passage, with a space and a boundary between the parts."""
    parts = list(passages)
    starts: dict[int, float] = {}
    offset = 0
    for part in parts:
        if offset:
            starts[offset] = 1.0
        starts.update({offset + start: p for start, p in part.starts.items()})
        offset += len(part.text) + 1
    text = " ".join(part.text for part in parts)
    return Passage(text, starts, partial=any(part.partial for part in parts))


def crop(passage: Passage, start: int, end: int) -> Passage:
    starts = {at - start: p for at, p in passage.starts.items() if start < at < end}
    return Passage(passage.text[start:end].rstrip(), starts, passage.partial)


def excerpts(passage: Passage, rng: Random, *, max_length: int) -> Iterator[Passage]:
    """Cut at boundaries into runs of whole sentences; one in four is as short as can be."""
    start, wanted = 0, 0
    for end in (*passage.boundaries, len(passage.text)):
        wanted = wanted or (rng.randint(1, 120) if rng.random() < 0.25 else max_length)
        if end - start >= wanted or end == len(passage.text):
            yield crop(passage, start, end)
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
        if _is_thai(s[-1:]) and not _POLITE.search(s) and rng.random() < 0.8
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
    return _is_thai(sentence[-1:] + after[:1]) and rng.random() < rate


def _is_thai(text: str) -> bool:
    return all("ก" <= character <= "๎" for character in text)


def _insert(passage: Passage, cuts: Sequence[int], gap: str) -> Passage:
    """Put `gap` at each cut, before any sentence that starts there."""
    parts = (passage.text[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True))
    starts = {at + len(gap) * bisect_left(cuts, at + 1): p for at, p in passage.starts.items()}
    if passage.partial:
        for n, cut in enumerate(cuts, 1):
            starts.setdefault(cut + len(gap) * n, 0.0)
    return replace(passage, text=gap.join(parts), starts=starts)


def _word_ends(text: str) -> list[int]:
    return list(accumulate(map(len, split_words(text))))[:-1]


def _wrap(passage: Passage, width: int) -> Passage:
    """Break lines between words, as an editor or a PDF does."""
    cuts = [0]
    for end in _word_ends(passage.text):
        if end - cuts[-1] >= width:
            cuts.append(end)
    return _insert(passage, cuts[1:], "\n")


def _interrupt(passage: Passage, rng: Random) -> Passage:
    """A stray space or an "etc." between Thai words, so that only what follows can decide."""
    text = passage.text
    edges = [at for at in _word_ends(text) if _is_thai(text[at - 1 : at + 1])]
    cuts = sorted(rng.sample(edges, min(len(edges), 2)))
    return _insert(passage, cuts, rng.choice((" ", " ", " ฯลฯ ")))


def augment(passage: Passage, rng: Random) -> Passage:
    """The same sentences, written another way. Labels move with their characters."""
    if rng.random() < 0.03:
        english = [
            "{} {} {}{}".format(*map(rng.choice, _ENGLISH)) for _ in range(rng.randint(1, 3))
        ]
        passage = join(rng.sample([passage, Passage.from_sentences(english)], 2))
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
        passage = _wrap(passage, rng.randint(30, 100))
    elif rng.random() < 0.06:
        passage = _interrupt(passage, rng)
    if rng.random() < 0.05:  # an unfinished last sentence
        passage = crop(passage, 0, rng.randint(len(passage.text) // 2, len(passage.text)))
    return passage
