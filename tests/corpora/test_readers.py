import gzip
import json
import random
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_sentseg.corpora import InputError, Passage, Word, read, read_raw, write_jsonl
from spacy_sentseg.corpora.docbin import write_docbin
from spacy_sentseg.corpora.orchid import read_documents


def conllu_row(number, form, pos="X", misc="SpaceAfter=No"):
    return f"{number}\t{form}\t_\t{pos}\t_\t_\t0\tdep\t_\t{misc}\n"


SAMPLES = {
    "jsonl": '{"sentences": ["ฝนตก 2 วัน", "รถติด"]}\n{"text": "ไปไหน", "starts": []}\n',
    "lines": "ฝนตก 2 วัน\nรถติด\n\nไปไหน\n",
    "conllu": (
        "# newdoc id = rain\n# text = ฝนตก 2 วัน\n# text_en = Rain\n"
        + conllu_row(1, "ฝน", "NOUN")
        + conllu_row(2, "ตก", "VERB", "_")
        + conllu_row(3, "2", "NUM", "_")
        + conllu_row(4, "วัน", "NOUN")
        + "\n"
        + conllu_row("1-2", "รถติด", "_")
        + conllu_row(1, "รถ")
        + conllu_row(2, "ติด")
        + conllu_row("2.1", "มาก")
        + "\n# newpar\n"
        + conllu_row(1, "ไป")
        + conllu_row(2, "ไหน")
    ),
    "orchid": (
        "%TTitle: ฝน\n%Year: 2000\n#P1\n#1\nฝนตก\\\\\n 2 วัน//\nฝน/NCMN\nตก/VACT\n<space>/PUNC\n"
        "2 วัน/NCMN\n//\n#2\n%E An English\\\\\nline//\n#3\nรถติด//\nรถ/NCMN\nติด/VSTA\n//\n"
        "#P2\n#1\nไปไหน//\nไป/VACT\nไหน/PNTR\n//\n\x1a"
    ),
    "lst20": (
        "ฝน\tNN\tO\tB_CLS\nตก\tVV\tO\tI_CLS\n_\tPU\tO\tI_CLS\n2\tNU\tB_DTM\tI_CLS\n"
        "_\tPU\tI_DTM\tI_CLS\nวัน\tCL\tE_DTM\tE_CLS\n_\tPU\tO\tO\n\n"
        "รถ\tNN\tO\tB_CLS\nติด\tVV\tO\tE_CLS\n"
    ),
    "iwslt": "well\tCOMMA\nit\tO\n\tCOMMA\nrains\tPERIOD\nwhy\tQUESTION\n",
    "raw": "ฝนตก รถติด\n\nไปไหน\n",
}
THAI = [["ฝนตก 2 วัน ", "รถติด"], ["ไปไหน"]]
EXPECTED = dict.fromkeys(SAMPLES, THAI) | {
    "lst20": THAI[:1],
    "iwslt": [["well it rains ", "why"]],
    "raw": [["ฝนตก รถติด"], ["ไปไหน"]],
}
SAVED_AS = {
    "clean": lambda text: text.encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "no last newline": lambda text: text.rstrip("\n").encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n\n", "\n \n\n") + "\n\n").encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
}


@pytest.fixture
def save(tmp_path):
    def save(content, name="sample.txt"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


def words(passage):
    return [(passage.text[w.start : w.end], w.pos or w.label) for w in passage.words]


@pytest.mark.parametrize("style", SAVED_AS)
@pytest.mark.parametrize("format", SAMPLES)
def test_files_as_people_save_them(save, format, style):
    passages = read(save(SAVED_AS[style](SAMPLES[format])), format)
    assert [p.sentences for p in passages] == EXPECTED[format]


@pytest.mark.parametrize("encoding", ["tis-620", "cp874", "utf-16"])
@pytest.mark.parametrize("format", ["jsonl", "lines", "conllu", "orchid", "lst20", "raw"])
def test_other_encodings_need_the_option(save, format, encoding):
    path = save(SAMPLES[format].encode(encoding))
    assert [p.sentences for p in read(path, format, encoding)] == EXPECTED[format]
    with pytest.raises(InputError, match=r"sample.txt, line \d+: .*--encoding"):
        list(read(path, format))


@pytest.mark.parametrize(
    ("format", "suffix"),
    [("jsonl", "JSONL"), ("lines", "txt"), ("conllu", "conllu"), ("orchid", "crp.utf")],
)
def test_the_suffix_gives_the_format_and_gzip(save, format, suffix):
    path = save(gzip.compress(SAMPLES[format].encode()), f"a.{suffix}.gz")
    assert [p.sentences for p in read(str(path))] == THAI


def test_words_and_tags(save):
    conllu, orchid, lst20, iwslt = (
        next(read(save(SAMPLES[f]), f)) for f in ("conllu", "orchid", "lst20", "iwslt")
    )
    assert conllu.source == "rain"
    assert words(conllu)[-3:] == [("2", "NUM"), ("วัน", "NOUN"), ("รถติด", "")]
    assert words(orchid)[2:5] == [(" ", "PUNC"), ("2 วัน", "NCMN"), ("รถ", "NCMN")]
    assert words(lst20)[4:7] == [(" ", "PU"), ("วัน", "CL"), ("รถ", "NN")]
    assert words(iwslt)[1:4] == [("it", "O"), ("", "COMMA"), ("rains", "PERIOD")]


def test_padded_columns(save):
    padded = SAMPLES["lst20"].replace("\t", " \t ")
    assert [p.sentences for p in read(save(padded), "lst20")] == EXPECTED["lst20"]


def test_orchid_structure_and_escapes(save):
    text = SAMPLES["orchid"].replace(
        "ไหน/PNTR", "ไม่/NEG\n<slash>'/PUNC\n%@PUNC\n%/CMTR@PUNC\n<b>/NCMN"
    )
    (document,) = read_documents(save(text))
    assert document.headers == {"TTitle": "ฝน", "Year": "2000"}
    assert [[s.raw for s in p] for p in document.paragraphs] == [["ฝนตก 2 วัน", "รถติด"], ["ไปไหน"]]
    assert document.paragraphs[1][0].words[1:] == [
        ("ไม่", "NEG"),
        ("/'", "PUNC"),
        ("%", "PUNC"),
        ("%", "CMTR"),
        ("<b>", "NCMN"),
    ]


def test_the_whole_of_orchid(shared_data):
    documents = list(read_documents(shared_data / "orchid/orchid97.crp.gz", "cp874"))
    sentences = [s for d in documents for paragraph in d.paragraphs for s in paragraph]
    assert (len(documents), len(sentences)) == (164, 23125)
    assert sum(len(s.words) for s in sentences) == 342719


@pytest.mark.parametrize(
    ("record", "starts", "partial"),
    [
        ({"starts": [[3, 0.25]]}, {3: 0.25}, True),
        ({"starts": [[3, 1]], "partial": False}, {3: 1.0}, False),
        ({"starts": [0, 2, 5]}, {3: 1.0}, False),
        ({"sentences": ["ab", "cd"]}, {3: 1.0}, False),
        ({"sentences": ["a", "b  c", "d"]}, {1: 1.0, 4: 1.0}, False),
    ],
)
def test_jsonl_records(save, record, starts, partial):
    (passage,) = read(save("\n" + json.dumps({"text": "ab cd", **record}), "a.jsonl"))
    assert passage == Passage("ab cd", starts, partial, source="a/2")


@pytest.mark.parametrize(
    ("format", "content", "message"),
    [
        ("jsonl", '{"sentences": []}\n{"sentences": [', "line 2: not JSON"),
        ("jsonl", "[" * 100000, "line 1: not JSON"),
        ("jsonl", '["a"]', "line 1: each line must hold one JSON object"),
        ("jsonl", '[\n{"sentences": []}\n]', "line 1: .*JSON array"),
        ("jsonl", '{"text": "a"}', "line 1: .*--format raw"),
        ("jsonl", '{"sentences": "a"}', 'line 1: "sentences" must be a list'),
        ("jsonl", '{"sentences": [1]}', "line 1: .*only strings"),
        ("jsonl", '{"text": "a b", "sentences": ["a"]}', "line 1: .*left over"),
        ("jsonl", '{"text": "a", "starts": [2]}', "line 1: .*offsets run from 0 to 1"),
        ("jsonl", '{"text": "ab", "starts": [[1, NaN]]}', "line 1: .*probabilities"),
        ("jsonl", '{"text": "a", "starts": [], "words": [[0, 2]]}', 'line 1: "words"'),
        ("jsonl", '{"text": "a", "starts": [], "partial": "no"}', "line 1: .*true or false"),
        ("lines", SAMPLES["lst20"], "line 1: .*--format lst20"),
        ("conllu", "# text = a\n1 a _ X", "line 2: expected 10 columns"),
        ("conllu", conllu_row(1, "a") + conllu_row(1, "b"), "line 2: expected word 2"),
        ("conllu", "# text = b\n" + conllu_row(1, "a"), "line 2: the words differ"),
        ("conllu", "# text = b\n", "line 1: the sentence has no word lines"),
        ("orchid", "#P1", "line 1: expected %TTitle"),
        ("orchid", "%TTitle:\n#P1\n#1\na//\na/NCMN", "line 3: the file ends inside"),
        ("orchid", "%TTitle:\n#P1\n#1\na//\na\n//", "line 5: expected word/TAG"),
        ("lst20", "a\tNN\tO\tO\nb NN O O", "line 2: expected a word"),
        ("iwslt", "a\tO\nb\tCOLON", "line 2: .*O, COMMA"),
        ("docbin", "text", "not a whole DocBin"),
    ],
    ids=lambda value: value[:20],
)
def test_errors_name_file_line_and_cause(save, format, content, message):
    with pytest.raises(InputError, match=f"sample.txt[,:] {message}"):
        list(read(save(content), format))


def test_reading_is_lazy(save):
    passages = read(save(SAMPLES["jsonl"] + "broken", "a.jsonl"))
    assert next(passages).sentences == THAI[0]


def test_folders(save, tmp_path):
    save("ข\n", "b/two.txt")
    save("ก\n", "a.txt")
    save(b"\xff", ".DS_Store")
    assert [p.text for p in read(tmp_path)] == ["ก", "ข"]
    save('\n{"text": "ค\\nง"}', "c.jsonl")
    with pytest.raises(InputError, match="mixes jsonl with lines"):
        read(tmp_path)
    assert [p.text for p in read(tmp_path, "lines")] == ["ก", "ข"]
    assert list(read_raw(tmp_path)) == [
        Passage(text, partial=True, source=source)
        for text, source in [("ก", "a/1"), ("ข", "two/1"), ("ค\nง", "c/2")]
    ]
    with pytest.raises(InputError, match="no .conllu files"):
        read(tmp_path, "conllu")
    with pytest.raises(InputError, match="--format"):
        read(save("", "a.pdf"))
    with pytest.raises(InputError, match="not raw text"):
        list(read_raw(save("id,text", "a.csv")))
    with pytest.raises(FileNotFoundError):
        read_raw(tmp_path / "absent")


@st.composite
def passages(draw):
    text = "ก" + draw(st.text(st.sampled_from('ขa \n\u2028"\\\x00\ud800')))
    places = [i for i in range(1, len(text)) if not text[i].isspace()]
    starts = {i: draw(st.floats(0, 1)) for i in places if draw(st.booleans())}
    tagged = (Word(0, 1, "NOUN", "O"),) * draw(st.booleans())
    return Passage(text, starts, draw(st.booleans()), tagged, draw(st.text(max_size=3)))


@given(st.lists(passages(), max_size=3))
def test_jsonl_keeps_everything(tmp_path_factory, written):
    path = tmp_path_factory.getbasetemp() / "round-trip.jsonl.gz"
    write_jsonl(written, path)
    assert list(read(path)) == written


def test_docbin_keeps_text_tags_and_boundaries(save, tmp_path):
    written = [
        next(read(save(SAMPLES["conllu"]), "conllu")),
        Passage("ฝนตกรถติด\n ไปไหน", {4: 1.0, 11: 1.0}),
        Passage("ฝนตก รถติด ไปไหน", {5: 0.0, 11: 1.0}, partial=True),
    ]
    write_docbin(written, tmp_path / "a.spacy")
    found = list(read(tmp_path / "a.spacy"))
    assert [(p.text, p.starts, p.partial) for p in found] == [
        (p.text, p.starts, p.partial) for p in written
    ]
    assert words(found[0])[:2] == [("ฝน", "NOUN"), ("ตก", "VERB")]


def test_docbin_without_boundaries_is_refused(tmp_path):
    from spacy.tokens import Doc, DocBin
    from spacy.vocab import Vocab

    DocBin(docs=[Doc(Vocab(), words=["a", "b"])]).to_disk(tmp_path / "a.spacy")
    with pytest.raises(InputError, match="document 1 has no sentence boundaries"):
        list(read(tmp_path / "a.spacy"))


def damaged(content, rng):
    content = bytearray(content)
    for _ in range(rng.randint(1, 3)):
        at, other = rng.randrange(len(content) + 1), rng.randrange(len(content) + 1)
        marks = [b"\n", b"\t", b" ", b"//", b"#", b'"', b"[", b"-1", b"null", b"1e999", b"\0"]
        patch = rng.choice([b"", rng.randbytes(1), content[other : other + 20], rng.choice(marks)])
        content[at : at + rng.choice([0, 1, 3, 30])] = patch
    return bytes(content)


@pytest.mark.parametrize("format", [*SAMPLES, "full jsonl", "gzip", "docbin"])
def test_damaged_files_give_sound_passages_or_an_input_error(save, tmp_path, format):
    rng, name, pack = random.Random(0), "fuzz.txt", bytes
    tagged = list(read(save(SAMPLES["conllu"]), "conllu"))
    if format == "docbin":
        write_docbin(tagged, tmp_path / name)
        content, pack = zlib.decompress((tmp_path / name).read_bytes()), zlib.compress
    elif format == "full jsonl":
        write_jsonl(tagged, tmp_path / name)
        content, format = (tmp_path / name).read_bytes(), "jsonl"
    elif format == "gzip":
        content, name, format = gzip.compress(SAMPLES["lines"].encode(), mtime=0), "f.gz", "lines"
    else:
        content = SAMPLES[format].encode()
    refused = 0
    for _ in range(300):
        try:
            found = list(read(save(pack(damaged(content, rng)), name), format))
        except InputError as error:
            assert name in str(error) and "\n" not in str(error)
            refused += 1
            continue
        for passage in found:
            assert all(0 < at < len(passage.text) for at in passage.starts)
            assert not any(passage.text[at].isspace() for at in passage.starts)
            assert all(0 <= w.start <= w.end <= len(passage.text) for w in passage.words)
    assert refused
