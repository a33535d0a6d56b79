"""Downloads, against a server on this machine."""

import hashlib
import os
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from umbrage.datasets import CATALOGUE, load, store
from umbrage.downloads import download
from umbrage.errors import DownloadError

FILES = {
    "/train.csv": b"text,category\nWhere is my card?,card\nMY  pin is lost,pin\n",
    "/test.csv": b"text,category\nmy pin is lost,pin\n",
}


def checksum(path):
    return hashlib.sha256(FILES[path]).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        body = FILES.get(self.path.removesuffix("-cut"))
        if body is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:10] if self.path.endswith("-cut") else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.asked = []
        running.url = f"http://127.0.0.1:{running.server_port}"
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


@pytest.fixture
def folder(server, tmp_path, monkeypatch):
    """An empty data folder, with banking77 published on the local server."""
    pins = {f"banking77{p}": store.Pin(sha256=checksum(p), url=server.url + p) for p in FILES}
    pins["dynahate/union.csv"] = store.pins()["dynahate/union.csv"]
    monkeypatch.setattr(store, "pins", lambda: pins)
    monkeypatch.setenv("UMBRAGE_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("UMBRAGE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "data"


@pytest.mark.parametrize(
    ("path", "sha256", "message"),
    [
        ("/train.csv", checksum("/test.csv"), "not the expected file"),
        ("/train.csv-cut", None, "stopped after 10"),
        ("/missing.csv", None, "Not Found"),
    ],
)
def test_a_failed_download_leaves_nothing(server, tmp_path, path, sha256, message):
    with pytest.raises(DownloadError, match=message):
        download(server.url + path, tmp_path / "file", sha256)
    assert not list(tmp_path.iterdir())


def test_a_set_is_fetched_once(umbrage, server, folder):
    run = umbrage("data", "banking77")
    assert "train 1, test 1" in run.out and "Casanueva" in run.out
    assert (folder / "banking77/train.csv").read_bytes() == FILES["/train.csv"]
    load("banking77")
    assert sorted(server.asked) == sorted(FILES)


def test_training_rows_never_hold_a_test_text(folder):
    assert load("banking77")["text"].to_list() == ["Where is my card?"]


def test_a_changed_file_is_refused_and_left_alone(folder):
    load("banking77", "test")
    (folder / "banking77/test.csv").write_text("text,category\n", encoding="utf-8")
    with pytest.raises(DownloadError, match="damaged or changed"):
        load("banking77", "test")
    assert (folder / "banking77/test.csv").read_text(encoding="utf-8") == "text,category\n"


def test_what_a_read_only_folder_lacks_goes_to_the_cache(folder, server, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)
    load("banking77", "test")
    load("banking77", "test")
    assert not folder.exists()
    assert server.asked == ["/test.csv"]


def test_a_file_with_no_url_says_where_to_put_it(umbrage, folder):
    run = umbrage("data", "dynahate")
    assert run.status == 1
    assert str(folder / "dynahate/union.csv") in run.err


def test_an_unknown_name_stops_before_any_download(umbrage, server, folder):
    run = umbrage("data", "banking77", "olde")
    assert run.status == 1 and "olid" in run.err
    assert not server.asked


def test_the_list_gives_credit_and_licence(umbrage):
    out = umbrage("data").out
    assert all(f"{s.credit}. Licence: {s.licence}" in out for s in CATALOGUE.values())
    assert "[not fetched]" in out and "[no download]" in out


def test_every_file_is_pinned_to_a_commit_and_belongs_to_a_set():
    assert {file.split("/")[0] for file in store.pins()} == set(CATALOGUE)
    for pin in store.pins().values():
        assert pin.url is None or re.match(r"https://.*/[0-9a-f]{40}/", pin.url)
