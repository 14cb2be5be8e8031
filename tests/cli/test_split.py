import gzip
import json
import os
import pty
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from spacy_sentseg import Segmenter, split
from spacy_sentseg.files import one_line

TEXT = "วันนี้ฝนตกหนักมาก เราจึงอยู่บ้านทั้งวัน\n\nพรุ่งนี้คุณจะไปไหนครับ ผมจะไปตลาด\n"
COMMAND = [sys.executable, "-m", "spacy_sentseg.cli", "split"]


def records(output):
    return [json.loads(line) for line in output.splitlines()]


def as_lines(sentences):
    return "".join(f"{sentence.strip()}\n" for sentence in sentences)


@pytest.fixture
def file(sentseg):
    Path("in.txt").write_text(TEXT, "utf-8")
    return Path("in.txt")


def test_standard_input_and_files(sentseg, file):
    expected = as_lines(split(TEXT))
    assert sentseg("split", input=TEXT).stdout == expected
    assert sentseg("split", file, "-", input=TEXT).stdout == expected * 2
    assert sentseg("split", input="").stdout == sentseg("split", input=" \n").stdout == ""
    assert records(sentseg("split", file, file, "--format", "jsonl").stdout)[0]["file"] == "in.txt"


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from([*TEXT.split(), *" \n\r\t\u2028\x85\x00\u200b.😀", "Hi"])))
def test_agrees_with_the_segmenter(sentseg, parts):
    text = "".join(parts)
    found = records(sentseg("split", "--format", "jsonl", input=text.encode()).stdout)
    assert [r["text"] for r in found] == [text[r["start"] : r["end"]] for r in found] == split(text)
    expected = [span.probability for span in Segmenter().spans(text)]
    assert [r["probability"] for r in found] == pytest.approx(expected, abs=1e-4)
    lines = sentseg("split", input=text.encode()).stdout.splitlines()
    assert lines == [one_line(s) for s in split(text) if s.strip()]
    assert "".join("".join(lines).split()) == "".join(text.split())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "tis-620", "cp874", "utf-16"])
def test_windows_files(sentseg, file, encoding):
    file.write_bytes(TEXT.replace("\n", "\r\n").encode(encoding))
    option = encoding.removesuffix("-sig")
    assert sentseg("split", file, "--encoding", option).stdout == as_lines(split(TEXT))


def test_settings_reach_the_segmenter(sentseg):
    text = "ฉันชอบ\nกินข้าว\n\nมาก"
    assert sentseg("split", "--newlines", "split", "--threshold", 1, input=text).stdout == (
        "ฉันชอบ\nกินข้าว\nมาก\n"
    )
    assert sentseg("split", "--newlines", "ignore", "--threshold", 1, input=text).stdout == (
        "ฉันชอบกินข้าว มาก\n"
    )


@pytest.mark.parametrize("option", ["--abbreviation", "--abbreviations"])
def test_abbreviations(sentseg, option):
    text = "Ask the Brigdr. He knows."
    assert sentseg("split", input=text).stdout == "Ask the Brigdr.\nHe knows.\n"
    assert sentseg("split", option, "สนง., Brigdr.", input=text).stdout == f"{text}\n"


def test_a_saved_pipeline_keeps_its_settings_unless_an_option_is_given(sentseg):
    import spacy

    nlp = spacy.blank("th")
    nlp.add_pipe("thai_sentseg", config={"threshold": 1.0, "newlines": "split"})
    nlp.to_disk("saved")
    text = "ฉันชอบ\nกินข้าว"
    assert sentseg("split", "-m", "saved", input=text).stdout == f"{text}\n"
    ignoring = sentseg("split", "-m", "saved", "--newlines", "ignore", input=text)
    assert ignoring.stdout == "ฉันชอบกินข้าว\n"


def test_the_suffix_chooses_the_format(sentseg, file):
    sentseg("split", file, "-o", "out.jsonl")
    assert [r["text"] for r in records(Path("out.jsonl").read_text("utf-8"))] == split(TEXT)
    sentseg("split", file, "-o", "out.jsonl", "--format", "lines")
    assert Path("out.jsonl").read_text("utf-8") == as_lines(split(TEXT))
    assert "workbooks" in sentseg("split", file, "-o", "out.xlsx", status=1).stderr


def test_gzip_and_jobs_keep_the_order(sentseg):
    text = "".join(f"ข้อความที่ {i} {TEXT}" for i in range(2000))
    Path("a.gz").write_bytes(gzip.compress(text.encode()))
    sentseg("split", "a.gz", "-o", "b.gz", "--jobs", 2, "--format", "jsonl")
    found = records(gzip.decompress(Path("b.gz").read_bytes()).decode())
    assert [r["text"] for r in found] == split(text)


def test_max_length(sentseg):
    chunks = Segmenter().chunks(TEXT, max_length=20)
    found = records(sentseg("split", "--max-length", 20, "--format", "jsonl", input=TEXT).stdout)
    assert [r["text"] for r in found] == chunks
    line = json.dumps({"t": TEXT})
    (record,) = records(sentseg("split", "--max-length", 20, "--field", "t", input=line).stdout)
    assert record["sentences"] == chunks


def test_chunks_carry_their_headings(sentseg):
    page, options = "# =A\n## B\nGo now. Be quick.", ("split", "--max-length", 50)
    (found,) = records(sentseg(*options, "--format", "jsonl", input=page).stdout)
    assert found["headings"] == ["=A", "B"]
    (record,) = records(sentseg(*options, "--field", "t", input=json.dumps({"t": page})).stdout)
    assert record["sentences_spans"][0]["headings"] == ["=A", "B"]
    sheet = sentseg(*options, "--format", "csv", input=page).stdout.splitlines()
    assert (sheet[0], sheet[-1][-8:]) == ("text,start,end,probability,headings", ",'=A > B")


def test_no_pack(sentseg):
    found = sentseg("split", "--max-length", 12, "--no-pack", input="Go. Run. Be very very quick.")
    assert found.stdout.splitlines() == ["Go.", "Run.", "Be very", "very quick."]
    assert "--max-length" in sentseg("split", "--no-pack", input="Go.", status=2).output


def test_other_fields_are_kept_as_written(sentseg):
    first = f'{{"n":1.10, "big": 1e400, "body": {json.dumps(TEXT)}}}'
    given = f'\ufeff{first} \r\n\n{{"body": null}}\n{{"body": ""}}\n{{"body": "\\ud800"}}'
    output = sentseg("split", "--field", "body", input=given).stdout
    assert output.startswith(first[:-1])
    found = records(output)
    assert [r["sentences"] for r in found] == [split(TEXT), None, [], ["\ud800"]]
    assert [TEXT[s["start"] : s["end"]] for s in found[0]["sentences_spans"]] == split(TEXT)
    lines = sentseg("split", "--field", "body", "--format", "lines", input=first).stdout
    assert lines == as_lines(split(TEXT))


@pytest.mark.parametrize(
    ("arguments", "given", "message"),
    [
        ([], TEXT.encode("cp874"), "standard input, line 1: not valid utf-8"),
        (["in.txt", "absent"], "", "absent: No such file"),
        (["."], "", "Is a directory"),
        (["--threshold", 2], "", "threshold"),
        (["--model", "in.txt"], "", "in.txt"),
        (["--field", "t"], '{"t": "a"}\n{"u": "a"}', 'line 2: the record has no "t"'),
        (["--field", "t"], '{"t": 1}', 'line 1: "t" must be a string'),
        (["--field", "t"], '{"t": "a", "sentences": []}', "--output-field"),
        (["out.txt"], "", "overwrite"),
    ],
)
def test_an_error_takes_one_line_and_keeps_the_old_output(sentseg, file, arguments, given, message):
    Path("out.txt").write_text("old")
    (line,) = sentseg(
        "split", *arguments, "-o", "out.txt", input=given, status=1
    ).stderr.splitlines()
    assert message in line
    assert Path("out.txt").read_text() == "old"
    assert len(list(Path().iterdir())) == 2


def test_json_lines_are_not_split_as_plain_text(sentseg):
    Path("a.jsonl").write_text('{"text": "a"}')
    assert "--field text" in sentseg("split", "a.jsonl", status=1).stderr


def test_nothing_heavy_is_imported(file):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], file], capture_output=True, check=True
    )
    modules = {line.split("|")[-1].strip() for line in done.stderr.decode().splitlines()}
    assert "onnxruntime" in modules
    assert not modules & {"spacy", "thinc", "torch", "pythainlp", "rich"}


def test_dev_stdout_appends_where_the_shell_does_in_any_locale(file):
    Path("log").write_text("old\n")
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    with Path("log").open("ab") as log, file.open("rb") as given:
        command = [*COMMAND, "-o", "/dev/stdout"]
        subprocess.run(command, stdin=given, stdout=log, env=ascii_only, check=True)
    assert Path("log").read_text("utf-8") == "old\n" + as_lines(split(TEXT))


def test_dev_stderr_appends_too(file):
    Path("log").write_text("old\n")
    with Path("log").open("ab") as log:
        subprocess.run([*COMMAND, file, "-o", "/dev/stderr"], stderr=log, check=True)
    assert Path("log").read_text("utf-8") == "old\n" + as_lines(split(TEXT))


def test_a_redirection_onto_the_input_is_refused(file):
    with file.open("ab") as output, file.open("rb") as given:
        done = subprocess.run(COMMAND, stdin=given, stdout=output, stderr=subprocess.PIPE)
    assert b"overwrite" in done.stderr
    assert file.read_text("utf-8") == TEXT


def test_a_closed_pipe_ends_quietly(file):
    read_end, write_end = os.pipe()
    os.close(read_end)
    done = subprocess.run([*COMMAND, file], stdout=write_end, stderr=subprocess.PIPE)
    os.close(write_end)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("arguments", [[], ["-o", "/dev/full"]])
def test_a_full_disk_is_one_line(file, arguments):
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run([*COMMAND, file, *arguments], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (1, b"Error: No space left on device\n")


def test_being_stopped_leaves_the_old_output(file):
    with subprocess.Popen([*COMMAND, "-o", file], stdin=subprocess.PIPE) as process:
        while process.poll() is None and len(list(Path().iterdir())) == 1:
            time.sleep(0.01)
        process.send_signal(signal.SIGTERM)
    assert process.returncode == 143
    assert list(Path().iterdir()) == [file]
    assert file.read_text("utf-8") == TEXT


def test_the_progress_bar_goes_to_a_terminal_and_not_into_the_output(file):
    script = "from spacy_sentseg.cli import main, progress; progress.QUIET_SECONDS = 0; main()"
    screen, terminal = pty.openpty()
    done = subprocess.run(
        [sys.executable, "-c", script, "split", file],
        stdout=subprocess.PIPE,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"},
    )
    os.close(terminal)
    shown = b""
    with suppress(OSError), os.fdopen(screen, "rb", 0) as display:
        while block := display.read(4096):
            shown += block
    assert f"/{file.stat().st_size} bytes".encode() in shown
    assert done.stdout.decode() == as_lines(split(TEXT))
