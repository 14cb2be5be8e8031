"""Runs the ```python blocks of each page in order, in one namespace and a new folder.

The folder holds `my_sentences.txt`.
A line `<!-- not run: the reason -->` just above a block leaves it out.
"""

import re
import shutil
import socket
import sys
import textwrap
from pathlib import Path
from types import ModuleType

import pytest

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"(<!-- not run: .+? -->\n)?^( *)```python\n((?s:.*?))^\2```", re.MULTILINE)


def blocks(page):
    """Padded, so that a traceback gives the line of the page."""
    text = page.read_text("utf-8")
    return [
        "\n" * text.count("\n", 0, found.start(3)) + textwrap.dedent(found[3])
        for found in BLOCK.finditer(text)
        if not found[1]
    ]


PAGES = [page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))) if blocks(page)]


@pytest.fixture
def outside_hosts(monkeypatch):
    """Refuses and records each look-up of another host, since a library may swallow the error."""
    hosts, look_up = [], socket.getaddrinfo

    def local_only(host, *args, **kwargs):
        if host not in (None, "localhost", "127.0.0.1", "::1"):
            hosts.append(host)
            raise OSError(f"the docs must run offline, but {host} was looked up")
        return look_up(host, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", local_only)
    return hosts


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_code_runs_offline(page, tmp_path, monkeypatch, outside_hosts):
    monkeypatch.chdir(tmp_path)
    Path("my_sentences.txt").write_text("ฉันถึงบ้านแล้วค่ะ\nคุณถึงหรือยังคะ\n", "utf-8")
    script = ModuleType("__main__")
    monkeypatch.setitem(sys.modules, "__main__", script)
    for block in blocks(page):
        if "pyspark" in block:
            if not shutil.which("java"):
                pytest.skip("the blocks before Spark's ran, but Spark needs Java")
            from spacy_sentseg.research.speed.spark_job import local_session

            local_session()
        exec(compile(block, page, "exec"), vars(script))
    assert outside_hosts == []
