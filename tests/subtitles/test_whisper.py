import pytest

from spacy_sentseg.files import InputError

TEXT = "ไปโรงเรียน good morning"
PIECES = [("ไป", 1, 1.4), ("โรง", 1.4, 1.8), ("เร", 1.8, 2), ("ียน", 2, 2.5)]
PIECES += [(" good", 6, 6.5), (" morning", 6.5, 7)]
WORDS = [{"word": word, "start": start, "end": end} for word, start, end in PIECES]
BARE = [{**word, "word": word["word"].strip()} for word in WORDS]


def segment(words, text=TEXT, **others):
    return {"start": 0.5, "end": 8, "text": text, "words": words, **others}


@pytest.mark.parametrize(
    "transcript",
    [
        {"text": TEXT, "segments": [segment(WORDS)]},
        [segment([[start, end, word, 0.9] for word, start, end in PIECES])],
        {"segments": [segment(BARE)], "word_segments": BARE},
        {"text": TEXT, "words": BARE, "segments": [segment(None)]},
        [{"words": WORDS}],
        [segment([*WORDS[:2], {"word": "เร"}, *WORDS[3:]])],
        [segment([*WORDS[:2], {"word": "เร", "start": float("nan"), "end": None}, *WORDS[3:]])],
        [segment([*WORDS[:2], {**WORDS[2], "word": "เ\ufffd"}, *WORDS[3:]])],
    ],
)
def test_cues_take_their_times_from_the_words(bench, transcript):
    assert bench.cues(transcript) == [(1000, 2500, "ไปโรงเรียน"), (6000, 7000, "good morning")]


@pytest.mark.parametrize(
    "transcript",
    [
        {
            "transcription": [
                {"offsets": {"from": 1000, "to": 2500}, "text": "ไปโรงเรียน"},
                {"offsets": {"from": 6000, "to": 6800}, "text": " good morning everybody"},
            ]
        },
        {
            "text": "ไปโรงเรียน good morning everybody",
            "chunks": [
                {"timestamp": [1, 2.5], "text": "ไปโรงเรียน"},
                {"timestamp": [6, None], "text": " good morning everybody"},
            ],
        },
    ],
)
def test_whisper_cpp_and_transformers_are_read(bench, transcript):
    expected = [(1000, 2500, "ไปโรงเรียน"), (6000, 6800, "good morning everybody")]
    assert bench.cues(transcript) == expected


def test_a_word_with_no_time_does_not_fill_a_silence(bench):
    words = [{"word": "in", "start": 1, "end": 2}, {"word": "2024"}, *WORDS[4:]]
    cues = bench.cues([segment(words, "in 2024 good morning")])
    assert cues == [(1000, 3000, "in 2024"), (6000, 7000, "good morning")]


def test_a_silence_between_the_pieces_of_a_word_does_not_break_it(bench):
    words = [WORDS[0], {"word": "โร", "start": 1.4, "end": 1.6}]
    words.append({"word": "งเรียน", "start": 6, "end": 7})
    cues = bench.cues([segment(words, "ไปโรงเรียน")])
    assert cues == [(1000, 1500, "ไป"), (6000, 7000, "โรงเรียน")]


def test_each_speaker_gets_a_cue(bench):
    segments = [
        {"start": 1, "end": 2, "text": " ไป", "speaker": "A"},
        {"start": 2, "end": 3, "text": " ไหน", "speaker": "B"},
    ]
    assert bench.write(segments, "vtt").splitlines()[3::3] == ["<v A>ไป", "<v B>ไหน"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"segments": [\n{"start": 1,,}]}', "line 2: not JSON"),
        ({"text": TEXT}, 'a list of "segments"'),
        ([segment([]), 7], "segment 2: it must be an object"),
        ([segment([], None)], '"text" must be a string'),
        ([segment([], end=None)], 'it has no "end" time'),
        ([segment([], end=0.1)], "it ends at 0.1, before it starts at 0.5"),
        ([segment([], end="8")], '"end" must be a number'),
        ([segment([], end=float("inf"))], '"end" must be a number'),
        ([segment(["ไป"])], 'an object with a "word"'),
    ],
)
def test_faults_are_named(bench, content, message):
    with pytest.raises(InputError, match=message):
        bench.read(content)
