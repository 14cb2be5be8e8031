import csv
import io
import json
import tracemalloc
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

# Blank lines always cut, and with --threshold 1 little else does.
ROWS = [["id", "text", "note"], ["1", 'ฝนตก, "หนัก"…\n\nรถติด', "a;b"], ["2", "ไปไหน", ""]]
SENTENCES = ['ฝนตก, "หนัก"…\nรถติด', "ไปไหน"]
EXPECTED = [[*row, added] for row, added in zip(ROWS, ["sentences", *SENTENCES], strict=True)]


def saved(rows=ROWS, delimiter=",", **dialect):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter, **dialect).writerows(rows)
    return file.getvalue()


def parsed(content, delimiter=","):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), ""), delimiter=delimiter))


@pytest.fixture
def split(sentseg):
    def run(content, *options, name="in.csv", field="text", status=0):
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return sentseg("split", name, "--field", field, "--threshold", 1, *options, status=status)

    return run


@pytest.mark.parametrize(
    ("name", "content", "encoding"),
    [
        ("a.csv", saved(), "utf-8"),
        ("a.CSV", "\ufeff" + saved(), "utf-8"),
        ("a.csv", saved(lineterminator="\n"), "cp874"),
        ("a.csv", saved(quoting=csv.QUOTE_ALL).rstrip(), "utf-8"),
        ("a.csv", saved(delimiter=";"), "utf-8"),
        ("a.csv", "\ufeffsep=:\r\n" + saved(delimiter=":"), "utf-8"),
        ("a.tsv", saved(delimiter="\t"), "utf-8"),
        ("unicode.txt", saved(delimiter="\t"), "utf-16"),
        ("a.csv", saved([[], ROWS[0], ["", "", ""], ROWS[1], [], ROWS[2], [" "]]), "utf-8"),
        ("a.csv", saved([["Reviews", "", ""], ["Text"], [], *ROWS]), "utf-8"),
        ("a.csv", saved([ROWS[0], [*ROWS[1], ""], ROWS[2][:2]]), "utf-8"),
    ],
    ids=range(11),
)
def test_sheets_as_excel_saves_them(split, name, content, encoding):
    split(content.encode(encoding), "--encoding", encoding, "-o", "out.tsv", name=name)
    written = Path("out.tsv").read_bytes()
    assert written.startswith("\ufeffid\t".encode())
    assert parsed(written, "\t") == EXPECTED


@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_sheet_is_written_as_it_came(sentseg, delimiter):
    given = saved(delimiter=delimiter).encode()
    result = sentseg("split", "--field", "text", "--threshold", 1, input=given)
    assert result.stdout_bytes == saved(EXPECTED, delimiter).encode()


def test_padded_repeated_and_blank_headers(split):
    content = "note, Text ,note,,\r\na,ฝนตก,b,c,\r\n"
    header = parsed(split(content).stdout_bytes)[0]
    assert header == ["note", " Text ", "note", "", "", "sentences"]
    record = json.loads(split(content, "--format", "jsonl").stdout)
    del record["sentences_spans"]
    others = {"note": "a", "Text": "ฝนตก", "note_3": "b", "column_4": "c"}
    assert record == others | {"sentences": ["ฝนตก"]}


def test_typed_sheets_one_column_long_cells_and_no_rows(split):
    assert split('id, text\n1, "ก, ข"\n', "--format", "lines").stdout == "ก, ข\n"
    assert split("text\nก, ข; ค\n", "--format", "lines").stdout == "ก, ข; ค\n"
    assert split(f"text,x\nก,{'x' * 200_000}\n", "--format", "lines").stdout == "ก\n"
    assert split("id,text\n").stdout_bytes == b"id,text,sentences\r\n"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id;body\n1;text", 'line 1: the header has no "text", only id, body'),
        ("text,text\na,b", 'line 1: 2 columns are named "text"'),
        ('id,text\n1,"a\nb"\n2,c,d', "line 4: the row has 3 cells"),
        ('id,text\n1,"a\n2,b\n', 'line 2: a cell that opens with "'),
        ("text,sentences\na,b", "--output-field"),
        (saved().encode("utf-16"), "--encoding cp874 or utf-16"),
    ],
)
def test_errors_name_the_line_and_the_cause(split, content, message):
    assert message in split(content, status=1).stderr


def test_no_cell_becomes_a_formula(split, sentseg):
    rows = [["text", "=a"], ["=1+1", "-1.5"], ["@SUM(1)", "-"], ["- ฝนตก", " +a"]]
    assert parsed(split(saved(rows)).stdout_bytes) == [
        ["text", "'=a", "sentences"],
        ["'=1+1", "-1.5", "'=1+1"],
        ["'@SUM(1)", "-", "'@SUM(1)"],
        ["'- ฝนตก", "' +a", "'- ฝนตก"],
    ]
    sentseg("split", "-o", "prose.csv", input="=A1")
    assert parsed(Path("prose.csv").read_bytes())[1] == ["'=A1", "0", "3", "1.0"]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.tuples(*[st.text('ก ,;\t"\r\n\u2028', max_size=6)] * 2), max_size=3),
    st.sampled_from(",;\t"),
)
def test_every_cell_is_read_as_it_was_saved(split, rows, delimiter):
    output = split(saved([["text", "b"], *rows], delimiter), "--format", "jsonl").stdout
    found = [json.loads(line) for line in output.splitlines()]
    assert [(r["text"], r["b"]) for r in found] == [row for row in rows if "".join(row).strip()]
    assert all("".join(r["sentences"]) == r["text"] for r in found)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from([saved(), "sep=;\n" + saved(delimiter=";"), '{"a": [1], "text": "ฝนตก"}\n']),
    st.lists(
        st.tuples(st.integers(0, 70), st.integers(0, 5), st.text('",;\t\n\r\0{[ ')), max_size=3
    ),
    st.sampled_from(["csv", "jsonl"]),
)
def test_damaged_records_give_a_result_or_one_line(sentseg, content, changes, format):
    for at, length, patch in changes:
        content = content[:at] + patch + content[at + length :]
    arguments = ["split", "--field", "text", "--format", format]
    result = sentseg(*arguments, input=content.encode(), status=None)
    assert len(result.stderr.splitlines()) == result.exit_code
    assert result.stderr.startswith("Error: standard input") == bool(result.exit_code)


def test_a_missing_field_is_asked_for(sentseg):
    Path("a.csv").write_text(saved(), "utf-8")
    assert "a.csv: name the field" in sentseg("split", "a.csv", status=1).stderr
    for text in ("a", "a" * 100_000):
        given = json.dumps({"text": text}) + "\n"
        assert "standard input: name the field" in sentseg("split", input=given, status=1).stderr
    assert sentseg("split", input='{"a": 1} คือ JSON\n').stdout


def test_nested_fields(split):
    content = '{"a": {"b": ["ก"]}}\n{"a.b.0": "ข"}\n{"a": null}\n'
    output = split(content, name="a.jsonl", field="a.b.0").stdout
    assert [json.loads(line)["sentences"] for line in output.splitlines()] == [["ก"], ["ข"], None]
    assert 'no "a.c", only b' in split(content, name="a.jsonl", field="a.c", status=1).stderr


def test_json_lines_become_a_sheet_unless_a_field_would_be_lost(split):
    content = '{"text": "ก", "tags": [1]}\n{"text": null}\n'
    split(content, "-o", "out.csv", name="a.jsonl")
    expected = [["text", "tags", "sentences"], ["ก", "[1]", "ก"], ["", "", ""]]
    assert parsed(Path("out.csv").read_bytes()) == expected
    result = split(content + '{"text": "", "new": 1}', "-o", "out.csv", name="a.jsonl", status=1)
    assert 'line 3: the output has no column for "new"' in result.stderr


def test_only_a_few_large_records_are_held(split, sentseg):
    split((json.dumps({"text": "ฝนตก", "html": "x" * 200_000}) + "\n") * 100, "-o", "b", name="a")
    tracemalloc.start()
    sentseg("split", "a", "--field", "text", "-o", "b")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < Path("a").stat().st_size / 2


@pytest.mark.parametrize("title", ["ความคิดเห็น\nเพิ่มเติม", "ความคิดเห็นเพิ่มเติม\u200b"])
def test_a_column_is_found_by_its_name_as_it_is_shown(split, title):
    content = saved([["id", title], ["1", "ไปไหน"]])
    assert split(content, "--format", "lines", field="ความคิดเห็นเพิ่มเติม").stdout == "ไปไหน\n"


def test_a_chunk_on_one_line_keeps_its_sentences_apart_and_its_words_whole(split):
    content = saved([["text"], ["ขอบคุณค่ะ\nส่งให้แ\nก่ลูกค้า"]])
    found = split(content, "--format", "lines", "--max-length", 99).stdout
    assert found == "ขอบคุณค่ะ ส่งให้แก่ลูกค้า\n"
