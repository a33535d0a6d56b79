import re
from dataclasses import asdict

import pytest

from umbrage.policy import Policy
from umbrage.results import MAX_TEXT_LENGTH, OUTPUTS
from umbrage.server import limits, native

GERMAN = "Ich weiß nicht, warum die Bahn heute schon wieder so spät ist"


def test_one_text_gets_what_the_library_gives(server, word_detector):
    text = "😀 you idiot"
    answer = server.http.post("/v1/check", json={"text": text, "spans": True}).json()
    native.CheckReply.model_validate(answer)
    expected = asdict(word_detector().check(text)) | {"categories": ["insult"]}
    assert answer == expected | {"spans": [[6, 11]], "model": {"name": "words", "version": "1"}}
    assert tuple(answer["scores"]) == OUTPUTS


def test_spans_need_no_second_scoring(serve):
    server = serve()
    body = {"texts": ["you idiot", "hello", "a clown"], "spans": True}
    results = server.http.post("/v1/batch", json=body).json()["results"]
    assert [result["spans"] for result in results] == [[[4, 9]], [], [[2, 7]]]
    assert server.runtime.calls == [body["texts"]]


@pytest.mark.parametrize("count", [0, 3, limits.BATCH_TEXTS])
def test_a_batch_keeps_its_order(server, count):
    texts = [f"{n} {'idiot' if n % 3 == 0 else 'friend'}" for n in range(count)]
    results = server.http.post("/v1/batch", json={"texts": texts}).json()["results"]
    assert [result["offensive"] for result in results] == [n % 3 == 0 for n in range(count)]


def test_a_text_that_is_not_judged_is_never_clean(server):
    body = {"texts": [GERMAN, "a" * (MAX_TEXT_LENGTH + 1), None], "spans": True}
    results = server.http.post("/v1/batch", json=body).json()["results"]
    assert [(r["status"], r["offensive"], r["spans"]) for r in results] == [
        ("unsupported_language", None, None),
        ("too_long", None, None),
        ("ok", False, []),
    ]


def test_a_threshold_lasts_for_its_own_request(server):
    moved = server.http.post("/v1/check", json={"text": "silly", "threshold": 0.1}).json()
    assert (moved["offensive"], moved["categories"]) == (True, [])
    assert not server.http.post("/v1/check", json={"text": "silly"}).json()["offensive"]


def test_the_model_is_described_with_a_policys_thresholds(serve, word_detector):
    detector = word_detector(Policy({"offensive": 0.7, "insult": 0.2, "profanity": "off"}))
    thresholds = serve(detector).http.get("/v1/model").json()["thresholds"]
    house = {"offensive": 0.7, "insult": 0.2, "profanity": 1}
    assert thresholds == detector.model.manifest.thresholds | house


def test_half_an_emoji_and_a_missing_content_type_are_fine(server):
    answer = server.http.post("/v1/check", content=rb'{"text": "\ud83d idiot", "spans": true}')
    assert answer.json()["spans"] == [[2, 7]]


@pytest.mark.parametrize(
    ("path", "body", "status", "reason"),
    [
        ("/v1/check", b"secret", 400, "invalid_request"),
        ("/v1/check", b'{"text": "secret\xff"}', 400, "invalid_request"),
        ("/v1/check", b"[" * 100_000, 400, "invalid_request"),
        ("/v1/check", b'{"text": ["secret"]}', 400, "invalid_request"),
        ("/v1/check", rb'{"text": "secret", "\ud83d": 1}', 400, "invalid_request"),
        ("/v1/check", b'{"text": "secret", "threshold": NaN}', 400, "invalid_request"),
        ("/v1/check", b'{"text": "%s"}' % (b"a" * (MAX_TEXT_LENGTH + 1)), 413, "too_large"),
        ("/v1/batch", b'{"texts": [%s""]}' % (b'"",' * limits.BATCH_TEXTS), 413, "too_large"),
        ("/v1/model", b"", 405, "wrong_method"),
        ("/v1/secret", b"", 404, "not_found"),
    ],
    ids=range(10),
)
def test_a_refusal_is_named_and_counted_and_quotes_nothing(server, path, body, status, reason):
    counter = f'umbrage_refusals_total{{reason="{reason}"}}'
    before = server.metric(counter)
    answer = server.http.post(path, content=body)
    assert (answer.status_code, answer.json()["error"]["reason"]) == (status, reason)
    assert server.metric(counter) == before + 1
    assert "secret" not in answer.text + server.http.get("/metrics").text


def test_requests_are_counted_by_route(serve):
    server = serve()
    server.http.post("/v1/batch", json={"texts": ["a", "b"]})
    assert server.metric('umbrage_requests_total{route="/v1/batch",status="200"}') == 1
    assert server.metric("umbrage_texts_total") == 2


def test_the_api_docs_load_only_from_this_server(server):
    page = server.http.get("/docs").text
    links = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert links and "://" not in page
    assert all(server.http.get(link).status_code == 200 for link in links)


def test_a_client_that_offers_http_2_as_java_does_is_answered(server):
    offer = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": ""}
    for _ in range(2):
        assert server.http.post("/v1/check", json={"text": "idiot"}, headers=offer).json()["score"]
