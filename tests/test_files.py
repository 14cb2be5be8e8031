import gzip
import os
import stat
import threading
from pathlib import Path

import pytest

from spacy_sentseg.files import (
    InputError,
    atomic_write,
    list_files,
    one_line,
    read_fragments,
    read_lines,
    refuse_overwrite,
    to_json,
    write_lines,
)


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "out.txt"
    path.write_text("old")
    return path


@pytest.mark.parametrize("error", [KeyboardInterrupt, OSError])
def test_a_failed_write_leaves_the_old_file_and_no_other(old, error):
    with pytest.raises(error), atomic_write(old) as file:
        file.write(b"new")
        raise error
    assert old.read_text() == "old"
    assert list(old.parent.iterdir()) == [old]


def test_permissions_and_links_are_kept(old):
    old.chmod(0o640)
    link = old.with_name("link")
    link.symlink_to(old)
    write_lines(["new"], link)
    assert link.is_symlink()
    assert old.read_text() == "new\n"
    assert stat.S_IMODE(old.stat().st_mode) == 0o640


def test_a_named_pipe_is_written_and_not_replaced(tmp_path):
    pipe, received = tmp_path / "pipe", []
    os.mkfifo(pipe)
    reader = threading.Thread(target=lambda: received.append(pipe.read_text()), daemon=True)
    reader.start()
    write_lines(["a"], pipe)
    reader.join(10)
    assert received == ["a\n"]
    assert pipe.is_fifo()


def test_an_input_is_protected_under_any_name(old):
    alias = old.with_name("alias")
    alias.hardlink_to(old)
    with pytest.raises(InputError, match="overwrite"):
        refuse_overwrite(alias, [old])
    refuse_overwrite(Path(os.devnull), [Path(os.devnull)])


@pytest.mark.parametrize("read", [read_lines, read_fragments])
@pytest.mark.parametrize(
    ("encoding", "bad"), [("utf-8", b"\xff"), ("cp874", b"\xfc"), ("utf-16", b"\x00\xdc")]
)
def test_undecodable_bytes_are_reported_by_line(old, read, encoding, bad):
    old.write_bytes(("สวัสดีครับ\n" * 20000).encode(encoding) + bad)
    with pytest.raises(InputError, match=r"out.txt, line 20001: .*--encoding"):
        list(read(old, encoding))


@pytest.mark.parametrize("encoding", ["siamese", "hex"])
def test_an_unknown_encoding_names_the_option(old, encoding):
    with pytest.raises(ValueError, match="--encoding"):
        list(read_lines(old, encoding))


def test_fragments_keep_line_ends_and_lose_the_byte_order_mark(old):
    text = "ฝนตก\r\nรถติด\r" * 20000
    old.write_bytes(text.encode("utf-8-sig"))
    fragments = list(read_fragments(old))
    assert len(fragments) > 1
    assert "".join(fragments) == text


def test_gzip_goes_by_the_suffix_and_damage_is_reported(tmp_path):
    path, counted = tmp_path / "a.txt.gz", []
    write_lines(["ก", "ข"], path)
    assert gzip.decompress(path.read_bytes()).decode() == "ก\nข\n"
    assert list(read_lines(path, progress=counted.append)) == [(1, "ก"), (2, "ข")]
    assert sum(counted) == path.stat().st_size
    path.write_bytes(path.read_bytes()[:-5])
    with pytest.raises(InputError, match="a.txt.gz: not a whole gzip file"):
        list(read_lines(path))


def test_json_stays_on_one_line():
    assert to_json("ก\n\x85\u2028\u2029\x1c").splitlines() == [r'"ก\n\u0085\u2028\u2029\u001c"']


def test_an_empty_file_is_no_gzip_file(tmp_path):
    (tmp_path / "a.gz").touch()
    with pytest.raises(InputError, match="not a whole gzip file"):
        list(read_lines(tmp_path / "a.gz"))


@pytest.mark.parametrize("encoding", ["tis-620", "TIS620", "iso-8859-11", "windows-874"])
def test_thai_encodings_keep_windows_punctuation(old, encoding):
    old.write_bytes("“ฝนตก”…".encode("cp874"))
    assert list(read_lines(old, encoding)) == [(1, "“ฝนตก”…")]


def test_linked_folders_are_read_once(old):
    corpus = old.with_name("corpus")
    corpus.mkdir()
    (corpus / "linked").symlink_to(old.parent)  # which holds `corpus` again
    assert list_files(corpus) == [corpus / "linked/out.txt"]


def test_a_descriptor_is_written_where_it_stands(old):
    with old.open("ab") as log:
        write_lines(["new"], Path(f"/dev/fd/{log.fileno()}"))
    assert old.read_text() == "oldnew\n"


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("แม่\nสาย\n", "แม่สาย"),
        ("แม่\r\n    สาย", "แม่สาย"),
        ("แม่ \nสาย", "แม่ สาย"),
        ("แม่\n\nสาย", "แม่ สาย"),
        ("ต่างๆ\nมาก", "ต่างๆ มาก"),
        ("ปี\n๒๕๖๐\nMae\nSai", "ปี ๒๕๖๐ Mae Sai"),
    ],
)
def test_a_wrap_between_thai_letters_is_no_space(text, line):
    assert one_line(text) == line
