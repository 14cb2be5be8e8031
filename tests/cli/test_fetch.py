import gzip
import hashlib
import json
import re
import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from spacy_sentseg.research.datasets.assets import fetch, read_manifest

MANIFEST = Path(__file__).parents[2] / "assets/manifest.json"
CONTENT = "ฝนตก\n".encode()
DATA = Path("work/data")


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.path != "/cut-short":
            return super().do_GET()
        self.send_response(200)
        self.send_header("Content-Length", len(CONTENT))
        self.end_headers()
        return self.wfile.write(CONTENT[:3])

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (tmp_path / "good").write_bytes(CONTENT)
    (tmp_path / "altered").write_bytes(CONTENT + b"!")
    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as http:
        threading.Thread(target=http.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{http.server_port}"
        http.shutdown()


def manifest(*entries):
    Path("assets").mkdir(exist_ok=True)
    checksum = {"sha256": hashlib.sha256(CONTENT).hexdigest()}
    Path("assets/manifest.json").write_text(json.dumps([checksum | entry for entry in entries]))


def kept():
    return [path.name for path in DATA.rglob("*") if path.is_file()]


def test_download_verify_and_mend(sentseg, server):
    url = f"{server}/good"
    manifest(
        {"path": "a/a.txt", "url": url},
        {"path": "b.gz", "url": url, "pack": True},
        {"path": "c", "file": "c.tsv"},
    )
    Path("assets/c.tsv").write_bytes(CONTENT)
    assert sentseg("fetch").stdout == "fetched a/a.txt\nfetched b.gz\nfetched c\n"
    assert gzip.decompress((DATA / "b.gz").read_bytes()) == CONTENT
    (DATA / "a/a.txt").write_text("damaged")
    assert sentseg("fetch").stdout == "fetched a/a.txt\nverified b.gz\nverified c\n"
    assert (DATA / "a/a.txt").read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("name", "cause"), [("altered", "wrong checksum"), ("absent", "404"), ("cut-short", "checksum")]
)
def test_a_bad_download_fails_and_keeps_nothing(sentseg, server, name, cause):
    manifest({"path": "a.txt", "url": f"{server}/{name}"})
    DATA.mkdir(parents=True)
    (DATA / "a.txt").write_text("damaged")
    assert cause in sentseg("fetch", status=1).stderr
    assert kept() == []


def test_derived_samples_come_only_from_a_source_folder(sentseg):
    manifest({"path": "raw/a.txt"})
    assert "only from --source FOLDER): raw/a.txt" in sentseg("fetch").stderr
    assert "--source FOLDER" in sentseg("fetch", "raw", status=1).stderr
    assert "it has raw" in sentseg("fetch", "row", status=1).stderr
    Path("local/raw").mkdir(parents=True)
    assert "(not in local): raw/a.txt" in sentseg("fetch", "--source", "local").stderr
    Path("local/raw/a.txt").write_text("altered")
    assert "wrong checksum" in sentseg("fetch", "--source", "local", status=1).stderr
    assert kept() == []
    sentseg("fetch", "--source", "local", "-o", "local", status=1)
    assert Path("local/raw/a.txt").read_text() == "altered"
    Path("local/raw/a.txt").write_bytes(CONTENT)
    sentseg("fetch", "--source", "local")
    assert (DATA / "raw/a.txt").read_bytes() == CONTENT


def test_what_cannot_be_had_is_left_out_and_the_rest_is_fetched(sentseg, server):
    manifest(
        {"path": "a/derived.txt"},
        {"path": "a/public.txt", "url": f"{server}/good"},
        {"path": "benchmark/tud.jsonl", "benchmark": "tud"},
        {"path": "c", "file": "c.tsv"},
    )
    Path("assets/c.tsv").write_bytes(CONTENT)
    Path("local").mkdir()
    copied = sentseg("fetch", "--source", "local")
    assert copied.stdout == "fetched c\n"
    assert copied.stderr.splitlines() == [
        "Left out (not in local): a/derived.txt, a/public.txt",
        "Left out (built from a corpus that has not been fetched): benchmark/tud.jsonl",
    ]
    assert sentseg("fetch", "a").stdout == "fetched a/public.txt\n"


@pytest.mark.parametrize("entry", [{"path": "../a"}, {"path": "a", "colour": "red"}])
def test_a_bad_manifest(sentseg, entry):
    manifest(entry)
    assert "manifest.json: not a list of assets" in sentseg("fetch", status=1).stderr


def test_every_url_is_pinned_to_a_commit():
    urls = [asset.url for asset in read_manifest(MANIFEST) if asset.url]
    pinned = r"https://raw\.githubusercontent\.com/[^/]+/[^/]+/[0-9a-f]{40}/.+"
    assert urls and all(re.fullmatch(pinned, url) for url in urls)


def test_the_manifest_matches_the_corpora_and_the_benchmark_is_rebuilt(sentseg, shared_data):
    sentseg("fetch", "--manifest", MANIFEST, "--source", shared_data)
    local = [asset for asset in read_manifest(MANIFEST) if asset.file or asset.benchmark]
    for asset in local:
        (DATA / asset.path).unlink()
    assert [fetch(asset, DATA, manifest=MANIFEST) for asset in local] == [True] * 7
    shutil.rmtree(DATA)
