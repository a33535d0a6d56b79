import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from umbrage.server import limits


@pytest.fixture
def held(serve):
    """A server, and a way to post to it without waiting. Its runtime is released at the end."""
    server = serve()
    with ThreadPoolExecutor(8) as pool:
        yield server, lambda path, **body: pool.submit(server.http.post, path, json=body)
        server.runtime.release.set()


def until_waiting(server, texts):
    deadline = time.monotonic() + 30
    while server.metric("umbrage_waiting_texts") < texts:
        assert time.monotonic() < deadline


def test_a_full_queue_says_when_to_come_back(held, monkeypatch):
    monkeypatch.setattr(limits, "WAITING_REQUESTS", 2)
    server, post = held
    accepted = [post("/v1/check", text="hold") for _ in range(2)]
    until_waiting(server, 2)
    native = server.http.post("/v1/check", json={"text": "hi"})
    body = {"comment": {"text": "hi"}, "requestedAttributes": {"TOXICITY": {}}}
    perspective = server.http.post("/v1alpha1/comments:analyze", json=body)
    for answer in (native, perspective):
        assert (answer.status_code, answer.headers["Retry-After"]) == (429, "1")
    assert perspective.json()["error"]["status"] == "RESOURCE_EXHAUSTED"
    server.runtime.release.set()
    assert [request.result().status_code for request in accepted] == [200, 200]
    assert server.http.post("/v1/check", json={"text": "hi"}).status_code == 200


def test_waiting_requests_share_a_call_and_each_gets_its_own_answer(held):
    server, post = held
    post("/v1/check", text="hold")
    assert server.runtime.holding.acquire(timeout=30)
    texts = ["you idiot", "hello", "a clown", "thanks"]
    requests = [post("/v1/check", text=text) for text in texts]
    until_waiting(server, 5)
    server.runtime.release.set()
    assert [r.result().json()["offensive"] for r in requests] == [True, False, True, False]
    assert sorted(server.runtime.calls[-1]) == sorted(texts)


def test_waiting_requests_keep_their_own_options(held):
    server, post = held
    post("/v1/check", text="hold")
    assert server.runtime.holding.acquire(timeout=30)
    options = [{}, {"spans": True}, {"threshold": 0.9}, {}]
    requests = [post("/v1/check", text="a clown", **option) for option in options]
    until_waiting(server, 5)
    server.runtime.release.set()
    answers = [(r.result().json()["offensive"], r.result().json()["spans"]) for r in requests]
    assert answers == [(True, None), (True, [[2, 7]]), (False, None), (True, None)]


def test_many_clients_on_several_threads_each_get_their_own_answer(serve, word_detector):
    http = serve(word_detector(runtime="encoder"), threads=3).http
    texts = [f"{'idiot' if n % 3 == 0 else 'friend'} {n}" for n in range(150)]
    with ThreadPoolExecutor(12) as pool:
        answers = pool.map(lambda text: http.post("/v1/check", json={"text": text}).json(), texts)
    assert [answer["offensive"] for answer in answers] == ["idiot" in text for text in texts]
    results = http.post("/v1/batch", json={"texts": texts}).json()["results"]
    assert [result["offensive"] for result in results] == ["idiot" in text for text in texts]


def test_a_batch_holds_up_no_single_text_and_batches_are_bounded(held, monkeypatch):
    monkeypatch.setattr(limits, "WAITING_BATCH_CHARACTERS", 100_000)
    server, post = held
    batch = post("/v1/batch", texts=["hold"] * 1000)
    assert server.runtime.holding.acquire(timeout=30)
    assert server.http.post("/v1/check", json={"text": "hi"}).status_code == 200
    assert server.http.post("/v1/batch", json={"texts": ["hi"] * 100}).status_code == 429
    server.runtime.release.set()
    assert len(batch.result().json()["results"]) == 1000
