from itertools import accumulate, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_sentseg.subtitles.recut import visible_width
from spacy_sentseg.subtitles.word_breaks import word_starts

YOUTUBE = "\n\n".join(
    [
        "WEBVTT\nKind: captions",
        "00:01.000 --> 00:02.990\n \nno<00:02.000><c> way</c>",
        "00:02.990 --> 00:03.000\nno way\n ",
        "00:03.000 --> 00:08.990\nno way\nno<00:03.500><c> way</c>",
        "00:08.990 --> 00:09.000\nno way\n ",
        "00:09.000 --> 00:11.000\nno way\nthank<00:10.250><c> you</c>",
    ]
)


def texts(cues):
    return [text for _, _, text in cues]


def test_marks_take_no_width():
    assert list(map(visible_width, ["ที่นี่ ", "น้ำ", "a\u200bb", "中😊"])) == [2, 2, 2, 4]


@pytest.mark.parametrize(
    "marked",
    [
        "เด็ก ๆ |ซื้อ|ปลา |3,500 |ตัว",
        "- ใช้|iPhone|ถ่าย",
        "don't |e-mail |me, |OK?",
        "เขา|(ครู)|มา",
        "เเมว|กิน|ปลา",
    ],
)
def test_where_words_start(marked):
    parts = marked.split("|")
    assert word_starts("".join(parts)) == list(accumulate(map(len, parts)))[:-1]


def test_cues_follow_sentences_and_mend_broken_words(bench):
    srt = bench.srt((0, 1200, "ฉันถึงโรงเรี"), (1200, 3000, "ยนแล้วค่ะ คุณถึงหรื"), (3000, 3700, "อยังคะ"))
    (start, middle, first), (again, end, second) = bench.cues(srt)
    assert (first, second) == ("ฉันถึงโรงเรียนแล้วค่ะ", "คุณถึงหรือยังคะ")
    assert (start, middle, again, end) == (0, 2100, 2100, 3700)


def test_a_sentence_may_end_between_two_words_that_also_make_one(bench):
    srt = bench.srt((0, 2000, "ขอบคุณทุกคนที่มาวันนี้นะครับ"), (2000, 4000, "ผมจะเริ่มประชุมเลยนะครับ"))
    assert [start for start, _, _ in bench.cues(srt)] == [0, 2000]


@pytest.mark.parametrize("word", ["ระยะ", "โดย", "ต่างประเทศ", "ทุเรียน"])
def test_a_word_is_mended_wherever_it_was_broken(bench, word):
    for cut in range(1, len(word)):
        srt = bench.srt((0, 1500, f"เขาพูดถึง{word[:cut]}"), (1500, 3000, f"{word[cut:]}ของเรา"))
        assert texts(bench.cues(srt)) == [f"เขาพูดถึง{word}ของเรา"]


def test_english_and_spaced_words_keep_their_spaces(bench):
    assert texts(bench.cues(bench.srt((0, 900, "we went"), (900, 2000, "to\nschool")))) == [
        "we went to school"
    ]
    srt = bench.srt((0, 900, "แม่ ไป ซื้อ ปลา"), (900, 2000, "ที่ ตลาด"))
    assert " ".join(texts(bench.cues(srt))) == "แม่ ไป ซื้อ ปลา ที่ ตลาด"


def test_a_sentence_that_fits_two_lines_is_one_cue(bench):
    text = "รัฐบาลประกาศมาตรการช่วยเหลือเกษตรกรที่ได้รับผลกระทบจากภัยแล้งในภาคเหนือ"
    (cue,) = texts(bench.cues(bench.srt((0, 5000, text))))
    assert cue.count("\n") == 1 and cue.replace("\n", "") == text


@pytest.mark.parametrize(
    "cues",
    [
        [(0, 1000, "ดี"), (9000, 10000, "ใจ")],
        [(0, 1000, "- ไป"), (1000, 2000, "- มา"), (2000, 3000, ">> กิน"), (3000, 4000, "แม่: นอน")],
        [(0, 1000, "ไป"), (1000, 2000, "[ดนตรี]"), (2000, 3000, "มา")],
        [(0, 1000, "ไป"), (1000, 2000, "\u200e[ดนตรี]"), (2000, 3000, "มา")],
        [(0, 1000, "\u200e- ไป"), (1000, 2000, "\u200e- มา")],
        [(0, 1000, "SPEAKER_00: เราจะคุยเรื่อง"), (1000, 2000, "SPEAKER_01: งบประมาณ")],
        [(0, 1000, "ผู้พูด 1: เราจะคุยเรื่อง"), (1000, 2000, "ผู้พูด 2: งบประมาณ")],
        [(0, 1000, "ครู ภาษาไทย: ส่งงาน"), (1000, 2000, "หัวหน้า ห้อง: วันนี้")],
        [(0, 1000, "แม่: ขอบใจนะคุณ"), (1000, 2000, "แม่: กินข้าว")],
        [(0, 2000, "ฉันไม่ไป"), (30000, 32000, "!!!"), (50000, 51000, "ๆ")],
    ],
)
def test_silences_speakers_and_sounds_part_cues(bench, cues):
    assert bench.cues(bench.srt(*cues)) == cues
    assert bench.cues(bench.srt(*reversed(cues))) == cues


@pytest.mark.parametrize(
    ("given_times", "expected"),
    [
        ([(0, 3000), (2000, 5000)], [(0, 2000), (2000, 5000)]),
        ([(0, 6000), (2000, 3000)], [(0, 2000), (2000, 3000)]),
        ([(0, 2000), (0, 2000)], [(0, 1000), (1000, 2000)]),
        ([(1000, 1000), (5000, 6000)], [(1000, 2000), (5000, 6000)]),
    ],
)
def test_overlapping_and_instant_cues_get_time_of_their_own(bench, given_times, expected):
    text = "- we all went over to the school"
    cues = bench.cues(bench.srt(*((start, end, text) for start, end in given_times)))
    assert cues == [(start, end, text) for start, end in expected]


@pytest.mark.parametrize("text", ["ขอบคุณที่รับชมครับ", "[เสียงดนตรีบรรเลง]"])
def test_a_few_words_in_a_long_cue_stay_together_and_leave_early(bench, text):
    assert bench.cues(bench.srt((0, 30000, text))) == [(0, 7000, text)]


@pytest.mark.parametrize(
    "cues",
    [
        [(0, 2000, "สิ่งที่สำ"), (2000, 4000, "คัญคือ: การนอน")],
        [(0, 4000, "ฉันถึงโรงเรี"), (2000, 4000, "ยนแล้วค่ะ")],
    ],
)
def test_a_broken_word_is_no_new_speaker(bench, cues):
    assert bench.cues(bench.srt(*cues)) == [(0, 4000, "".join(texts(cues)))]


def test_a_dialogue_ends_with_its_cue(bench):
    srt = bench.srt((0, 3000, "- กินข้าวหรือยัง\n- ยังเลย"), (3000, 5000, "ไปกินด้วยกัน"))
    assert texts(bench.cues(srt)) == ["- กินข้าวหรือยัง", "- ยังเลย", "ไปกินด้วยกัน"]


def test_a_very_brief_sentence_joins_its_neighbour(bench):
    srt = bench.srt((0, 200, "Really?"), (200, 2000, "We went home."))
    assert bench.cues(srt) == [(0, 2000, "Really? We went home.")]


def test_rolling_captions_give_each_line_once(bench):
    assert bench.cues(YOUTUBE) == [(1000, 4250, "no way no way"), (9000, 11000, "thank you")]


def test_what_is_really_said_again_is_kept(bench):
    srt = bench.srt((0, 900, "no"), (900, 1800, "no"), (1800, 2700, "no\nway"))
    assert texts(bench.cues(srt)) == ["no no no way"]


def test_a_word_longer_than_a_line_stays_whole_and_alone(bench):
    link = "https://example.org/" + "a" * 40
    assert texts(bench.cues(bench.srt((0, 7000, f"please open {link} right now")))) == [
        "please open",
        link,
        "right now",
    ]


WORDS = ["ทุเรียน", "ตลาด", "กระดิ่ง", "เพื่อน", "ซื้อ", "กาแฟ", "ค่ะ ", " iPhone ", " 3,500 ", " don't "]


@st.composite
def limits(draw):
    return {
        "line_length": draw(st.integers(8, 45)),
        "n_lines": draw(st.integers(1, 3)),
        "duration": draw(st.integers(500, 7000)),
    }


def check(cues, text, line_length, n_lines, duration):
    assert "".join("".join(texts(cues)).split()) == "".join(text.split())
    assert all(before[1] <= after[0] for before, after in pairwise(cues))
    for start, end, cue in cues:
        assert 0 <= start < end <= start + duration
        lines = cue.split("\n")
        assert len(lines) <= n_lines
        assert all(visible_width(line) <= line_length or not word_starts(line) for line in lines)


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=40), st.data(), limits())
def test_pieces_of_words_become_whole_words_on_time(bench, words, data, limits):
    pieces, time, spoken = [], 0, []
    for word in words:
        time += data.draw(st.sampled_from([0, 0, 0, 300, 5000]))
        cut = data.draw(st.integers(1, len(word) - 1))
        spoken.append((time, time + 400))
        for piece in (word[:cut], word[cut:]):
            pieces.append({"word": piece, "start": time / 1000, "end": (time + 200) / 1000})
            time += 200
    cues = bench.cues([{"words": pieces}], **limits)
    check(cues, "".join(words), **limits)
    ends = list(accumulate(len(word.strip()) for word in words))
    done, first = 0, 0
    for start, _, text in cues:
        for line in text.split("\n"):
            assert visible_width(line) <= limits["line_length"]
            done += len(line.replace(" ", ""))
            assert done in ends
        last = ends.index(done)
        assert abs(start - spoken[first][0]) <= 200
        assert all(b[0] - a[1] <= 1000 for a, b in pairwise(spoken[first : last + 1]))
        first = last + 1


@given(
    st.lists(
        st.tuples(
            st.integers(0, 20).map(lambda n: 500 * n),
            st.sampled_from([0, 1, 300, 2000, 30000]),
            st.lists(st.sampled_from([*WORDS, *"่เๆ-?(♪😊中\n\u200b\u2028"]), max_size=15).map(
                "".join
            ),
        ),
        max_size=8,
    ),
    limits(),
)
def test_any_cues_come_out_whole_in_order_and_within_the_limits(bench, cues, limits):
    # Each line begins differently, or it could be a rolling caption.
    cues = [(start, length, f"{n}{text}") for n, (start, length, text) in enumerate(cues)]
    segments = [{"start": a / 1000, "end": (a + n) / 1000, "text": text} for a, n, text in cues]
    in_order = "".join(texts(sorted(cues, key=lambda cue: cue[0])))
    check(bench.cues(segments, **limits), in_order, **limits)
