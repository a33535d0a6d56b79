import json
import os
import signal
import socket
import threading
import time

import httpx
import pytest


def post(url, body):
    return httpx.post(url, json=body, trust_env=False, timeout=60)


@pytest.mark.skipif(os.name != "posix", reason="needs SIGTERM")
def test_sigterm_finishes_the_request_in_flight_and_nothing_is_logged(serve_command, monkeypatch):
    monkeypatch.setenv("UMBRAGE_API_KEYS", "secret-key")
    process, url = serve_command()
    assert post(f"{url}v1/check?key=secret-key", {"text": "secret"}).status_code == 200
    assert post(f"{url}v1/check?key=secret-key", {"text": ["secret"]}).status_code == 400
    assert post(f"{url}secret?key=secret", {}).status_code == 401

    address = ("127.0.0.1", httpx.URL(url).port)
    body = json.dumps({"texts": [f"secret number {n}" for n in range(40)]}).encode()
    with socket.create_connection(address, timeout=60) as connection:
        connection.sendall(
            b"POST /v1/batch?key=secret-key HTTP/1.1\r\nHost: localhost\r\n"
            b"Expect: 100-continue\r\nContent-Length: %d\r\n\r\n" % len(body)
        )
        assert b"100 Continue" in connection.recv(100)
        process.send_signal(signal.SIGTERM)
        with pytest.raises(ConnectionError):
            for _ in range(600):
                socket.create_connection(address).close()
                time.sleep(0.05)
        connection.sendall(body)
        answer = connection.makefile("rb").read()
    assert len(json.loads(answer.partition(b"\r\n\r\n")[2])["results"]) == 40
    assert process.wait(60) == 0
    assert "secret" not in process.stdout.read()


def test_an_acknowledged_suggestion_survives_a_kill(serve_command, tmp_path):
    file = tmp_path / "feedback.jsonl"
    process, url = serve_command("--feedback", file)
    body = {"comment": {"text": "hi"}, "attributeScores": {"TOXICITY": {"summaryScore": {}}}}
    assert post(f"{url}v1alpha1/comments:suggestscore", body).status_code == 200
    process.kill()
    process.wait()
    assert json.loads(file.read_bytes()).items() >= {"text": "hi", "offensive": 0}.items()


def test_the_policy_applies(serve_command, tmp_path):
    policy = tmp_path / "policy.toml"
    policy.write_text('block = ["turnip"]', encoding="utf-8")
    _, url = serve_command("--policy", policy)
    answer = post(f"{url}v1/check", {"text": "a turnip", "spans": True}).json()
    assert (answer["offensive"], answer["status"], answer["spans"]) == (True, "rule", [[2, 8]])


def test_a_port_in_use_is_one_line(umbrage, server):
    run = umbrage("serve", "--port", server.port)
    assert run.status == 1 and "--port" in run.err and len(run.err.splitlines()) == 1


def test_open_shows_the_page(umbrage, monkeypatch, free_port):
    opened, done = [], threading.Event()
    monkeypatch.setattr("webbrowser.open", lambda url: (opened.append(url), done.set()))
    monkeypatch.setattr("umbrage.server.run", lambda *_: done.wait(30))
    assert umbrage("serve", "--open", "--port", free_port).status == 0
    assert opened == [f"http://127.0.0.1:{free_port}/"]
