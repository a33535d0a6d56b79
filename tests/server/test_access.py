import socket

import pytest

from umbrage import InputError
from umbrage.server import Access, limits, read_keys
from umbrage.server.refusals import Refusal

TEXT = {"text": "hello"}


@pytest.mark.parametrize(
    ("headers", "reason"),
    [
        ({"Host": "elsewhere.example"}, "foreign_host"),
        ({"Host": "localhost.elsewhere.example"}, "foreign_host"),
        ({"Host": "localhost@elsewhere.example"}, "foreign_host"),
        ({"Origin": "https://elsewhere.example"}, "foreign_origin"),
        ({"Origin": "http://127.0.0.1:1"}, "foreign_origin"),
        ({"Origin": "null"}, "foreign_origin"),
    ],
)
def test_another_site_is_refused(server, headers, reason):
    answer = server.http.post("/v1/check", json=TEXT, headers=headers)
    assert (answer.status_code, answer.json()["error"]["reason"]) == (403, reason)


@pytest.mark.parametrize("host", ["localhost:8000", "LOCALHOST", "[::1]:8000", "127.0.0.1:9"])
def test_the_servers_own_page_is_let_in(server, host):
    headers = {"Host": host, "Origin": f"http://{host}"}
    assert server.http.post("/v1/check", json=TEXT, headers=headers).status_code == 200


@pytest.mark.parametrize("typed", ["mod.example", "Mod.Example:8443", "https://mod.example/"])
def test_a_proxys_name_can_be_allowed(typed):
    access = Access(allowed_hosts=[typed], keys=["k"])
    access.check_site({"host": "mod.example", "origin": "https://mod.example"})
    access.check_site({"host": "127.0.0.1:8000", "origin": "https://mod.example"})
    with pytest.raises(Refusal):
        access.check_site({"host": "other.example"})


def test_a_public_server_answers_to_any_name_until_it_is_told_its_own():
    Access("0.0.0.0", keys=["k"]).check_site({"host": "umbrage:8000"})
    with pytest.raises(Refusal):
        Access("0.0.0.0", ["mod.example"], ["k"]).check_site({"host": "umbrage:8000"})


@pytest.mark.parametrize("option", ["--host=0.0.0.0", "--host=", "--allow-host=mod.example"])
def test_opening_up_needs_keys(umbrage, monkeypatch, option):
    monkeypatch.setenv("UMBRAGE_API_KEYS", " , ")
    monkeypatch.setattr("umbrage.server.listen", lambda *_: pytest.fail("it went on to listen"))
    run = umbrage("serve", option)
    assert run.status == 1 and "UMBRAGE_API_KEYS" in run.err


def test_keys_come_from_the_environment_and_a_file(tmp_path, monkeypatch):
    monkeypatch.setenv("UMBRAGE_API_KEYS", "one, two")
    file = tmp_path / "keys"
    file.write_bytes("\ufeff# the forum\r\n three \r\n\r\n".encode())
    assert read_keys(file) == ["one", "two", "three"]
    file.write_bytes(b"# none yet")
    with pytest.raises(InputError, match="no key"):
        read_keys(file)


def test_keys_apply_on_loopback_too(serve):
    http = serve(access=Access(keys=["one", "two"])).http
    for path in ("/v1/check", "/v1/batch", "/review/rows", "/metrics", "/v1/model"):
        assert http.post(path).json()["error"]["reason"] == "missing_key"
    assert http.post("/v1/check?key=three", json=TEXT).json()["error"]["reason"] == "wrong_key"
    assert http.post("/v1/check?key=one", json=TEXT).status_code == 200
    for header in [
        ("Authorization", "Bearer two"),
        ("X-API-Key", "one"),
        ("x-goog-api-key", "one"),
    ]:
        assert http.post("/v1/check", json=TEXT, headers=[header]).status_code == 200
    for path in ("/", "/page/main.js", "/health", "/docs", "/openapi.json"):
        assert http.get(path).status_code == 200


@pytest.mark.parametrize(
    ("path", "limit"),
    [
        ("/v1/batch", limits.BODY_BYTES),
        ("/batch", limits.BODY_BYTES),
        ("/review/rows", limits.UPLOAD_BYTES),
    ],
)
def test_a_large_body_is_refused_before_any_of_it_is_sent(server, path, limit):
    head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {limit + 1}\r\n\r\n"
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as connection:
        connection.sendall(head.encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_a_body_of_unstated_length_is_refused_before_it_ends(server, monkeypatch):
    monkeypatch.setattr(limits, "BODY_BYTES", 100)
    head = b"POST /v1/check HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n"
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as connection:
        connection.sendall(head + b"ff\r\n" + b" " * 255 + b"\r\n")
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_a_failure_is_logged_without_the_text(server, caplog):
    text = "crash " + "confidential"
    assert server.http.post("/v1/check", json={"text": text}).status_code == 500
    assert "RuntimeError" in caplog.text and "confidential" not in caplog.text
    assert server.http.post("/v1/check", json=TEXT).status_code == 200


def test_headers_that_never_end_are_refused(server):
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as connection:
        connection.sendall(b"GET / HTTP/1.1\r\nCookie: ".ljust(limits.HEAD_BYTES + 1, b"a"))
        assert connection.recv(100).startswith(b"HTTP/1.1 400")
