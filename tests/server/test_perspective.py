import json

import pytest
from googleapiclient import discovery
from googleapiclient.errors import HttpError
from hypothesis import given
from hypothesis import strategies as st

from umbrage.policy import Policy
from umbrage.server import Access, limits
from umbrage.server.perspective.messages import NAMES
from umbrage.server.perspective.sentences import sentences

ANALYZE = "/v1alpha1/comments:analyze"
GERMAN = "Ich weiß nicht, warum die Bahn heute schon wieder so spät ist"
LANGUAGE_ERROR = "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE"


def request(text="you idiot", attribute="TOXICITY", **more):
    return {"comment": {"text": text}, "requestedAttributes": {attribute: {}}} | more


def google_client(server, key):
    address = f"{server.url}$discovery/rest?version=v1alpha1"
    return discovery.build(
        "commentanalyzer", "v1alpha1", developerKey=key, discoveryServiceUrl=address
    )


def test_the_reply_is_on_perspectives_scale(server, word_detector):
    ours = word_detector().check("a clown").score
    score = {"value": pytest.approx(0.8 + (ours - 0.5) * 0.4), "type": "PROBABILITY"}
    assert server.http.post(ANALYZE, json=request("a clown", clientToken="t")).json() == {
        "attributeScores": {
            "TOXICITY": {
                "spanScores": [{"begin": 0, "end": 7, "score": score}],
                "summaryScore": score,
            }
        },
        "languages": ["en"],
        "detectedLanguages": ["en"],
        "clientToken": "t",
    }


def test_every_attribute_answers_under_the_name_asked_for(server):
    body = request(requestedAttributes={name: {} for name in NAMES})
    scores = server.http.post(ANALYZE, json=body).json()["attributeScores"]
    assert list(scores) == list(NAMES) and len(scores) == 14
    high = {NAMES[name] for name in scores if scores[name]["summaryScore"]["value"] > 0.8}
    assert high == {"TOXICITY", "INSULT"}


@pytest.mark.parametrize(
    "body",
    [
        {"comment": {"text": "you idiot"}, "requested_attributes": {"TOXICITY": None}},
        request(requestedAttributes={"TOXICITY": {"score_type": "PROBABILITY"}}),
        request(doNotStore="true", sessionId="s", communityId="c", context={"entries": []}),
        request(languages="en", spanAnnotations="true", clientToken=None),
        request(languages=["en-GB"], comment={"text": "you idiot", "type": "PLAIN_TEXT"}),
        request(languages=[], requestedAttributes={"TOXICITY": []}),
    ],
)
def test_requests_as_real_clients_write_them(server, body):
    expected = server.http.post(ANALYZE, json=request()).json()["attributeScores"]
    answer = server.http.post(f"{ANALYZE}?key=any&alt=json", content=json.dumps(body))
    assert answer.json()["attributeScores"] == expected


def test_half_an_emoji_is_scored_as_nothing_and_echoed_as_it_came(server):
    body = request("you idiot\ud83d", clientToken="é\ud83d")
    answer = server.http.post(ANALYZE, content=json.dumps(body)).json()
    assert answer["clientToken"] == body["clientToken"]
    assert answer["attributeScores"]["TOXICITY"]["spanScores"][0]["end"] == 10
    assert "?" not in server.runtime.calls[-1][0]


def test_sentences_are_counted_in_utf_16_and_low_scores_withheld(server):
    def scores(**parameters):
        body = request(
            "Hi 😀, Mr. Lee. You idiot!",
            spanAnnotations=True,
            requestedAttributes={"TOXICITY": parameters},
        )
        return server.http.post(ANALYZE, json=body).json()["attributeScores"]

    def places(found):
        return [(span["begin"], span["end"]) for span in found["TOXICITY"]["spanScores"]]

    assert places(scores()) == [(0, 16), (16, 26)]
    assert places(scores(scoreThreshold=0.5)) == [(16, 26)]
    assert scores(scoreThreshold=0.9999) == {}


@given(st.text('ab .!?\n"😀。', min_size=1))
def test_sentences_cover_the_text(text):
    units, pieces = text.encode("utf-16-le"), sentences(text)
    assert "".join(piece.text for piece in pieces) == text
    for piece, begin, end in pieces:
        assert piece and units[2 * begin : 2 * end].decode("utf-16-le") == piece


@pytest.mark.parametrize(
    ("body", "error_type", "message"),
    [
        (request(""), "COMMENT_EMPTY", "Comment must be non-empty."),
        ({}, "COMMENT_EMPTY", "Comment must be non-empty."),
        (request("é" * 10_241), "COMMENT_TOO_LONG", "Comment text too long."),
        ({"comment": {"text": "a"}}, "NO_REQUESTED_ATTRIBUTES", "Missing requested_attributes"),
        (request(attribute="SPAM"), "INVALID_REQUEST", "Unknown requested attribute: SPAM"),
        (request(comment={"text": "a", "type": "HTML"}), "INVALID_REQUEST", "PLAIN_TEXT"),
        (request(requestedAttributes={"INSULT": {"scoreType": "RAW"}}), "INVALID_REQUEST", "PROB"),
        (request(GERMAN), LANGUAGE_ERROR, "TOXICITY does not support request languages: de"),
    ],
)
def test_errors_are_perspectives(server, body, error_type, message):
    answer = server.http.post(ANALYZE, json=body)
    error = answer.json()["error"]
    assert (answer.status_code, error["code"], error["status"]) == (400, 400, "INVALID_ARGUMENT")
    assert error["details"][0]["errorType"] == error_type
    assert message in error["message"]


@pytest.mark.parametrize(
    ("body", "languages"),
    [
        (request(languages=["en", "fr"]), {"requestedLanguages": ["fr"]}),
        (request(GERMAN), {"detectedLanguages": ["de"]}),
        (request(GERMAN, languages=["en"]), {"detectedLanguages": ["de"]}),
    ],
)
def test_an_unknown_language_never_gets_a_score(server, body, languages):
    [detail] = server.http.post(ANALYZE, json=body).json()["error"]["details"]
    assert detail["languageNotSupportedByAttributeError"] == {"attribute": "TOXICITY"} | languages
    dropped = server.http.post(ANALYZE, json=body | {"dropUnsupportedAttributes": True})
    assert dropped.json()["attributeScores"] == {}


def test_a_model_without_the_output_or_the_scale_gives_no_score(serve, word_detector):
    http = serve(word_detector(outputs=["offensive"], perspective_scale={})).http
    for attribute, cause in [("TOXICITY", "no Perspective scale"), ("INSULT", "Unknown")]:
        error = http.post(ANALYZE, json=request(attribute=attribute)).json()["error"]
        assert error["code"] == 400 and cause in error["message"]


def test_a_policys_words_move_the_scores(serve, word_detector):
    http = serve(word_detector(Policy(allow=["clown"], block=["bahn"]))).http

    def values(text):
        body = request(text, requestedAttributes={"TOXICITY": {}, "INSULT": {}})
        scores = http.post(ANALYZE, json=body).json()["attributeScores"]
        return {name: scores[name]["summaryScore"]["value"] for name in scores}

    assert max(values("a clown").values()) < 0.1
    assert values(GERMAN) == {"TOXICITY": 1}


def test_googles_client_with_only_its_address_changed(serve, tmp_path):
    server = serve(access=Access(keys=["key"]), feedback=tmp_path / "feedback.jsonl")
    with google_client(server, "key") as client:
        scores = client.comments().analyze(body=request()).execute()["attributeScores"]
        assert scores["TOXICITY"]["summaryScore"]["value"] > 0.8
        suggestion = {"comment": {"text": "a"}, "attributeScores": scores, "clientToken": "t"}
        assert client.comments().suggestscore(body=suggestion).execute()["clientToken"] == "t"
        with pytest.raises(HttpError, match="Comment must be non-empty"):
            client.comments().analyze(body=request("")).execute()
    with pytest.raises(HttpError, match="API key not valid") as wrong:
        google_client(server, "other")
    assert wrong.value.status_code == 400
    assert server.http.post(ANALYZE).json()["error"]["status"] == "PERMISSION_DENIED"


def test_each_call_of_a_batch_has_its_own_key_and_answer(serve):
    server = serve(access=Access(keys=["key"]))
    answers = {}

    def note(name, reply, error):
        answers[name] = error.status_code if error else reply["attributeScores"]["TOXICITY"]

    with google_client(server, "key") as client:
        batch = client.new_batch_http_request(note)
        long_name = "an id that is long enough for its header to be folded " * 2
        for name, text in {"rude": "ça va? idiot 😀", long_name: "hello", "empty": ""}.items():
            batch.add(client.comments().analyze(body=request(text)), request_id=name)
        keyless = client.comments().analyze(body=request())
        keyless.uri = keyless.uri.replace("key=key", "")
        batch.add(keyless, request_id="keyless")
        batch.execute()
    assert answers["rude"]["summaryScore"]["value"] > answers[long_name]["summaryScore"]["value"]
    assert (answers["empty"], answers["keyless"]) == (400, 403)


def test_a_batch_by_hand(server):
    def post(parts, content_type="multipart/mixed; boundary=b"):
        body = "".join(f"--b\r\nContent-Type: application/http\r\n\r\n{p}\r\n" for p in parts)
        headers = {"Content-Type": content_type}
        return server.http.post("/batch", content=f"{body}--b--", headers=headers)

    call = f"POST {ANALYZE} HTTP/1.1\r\n\r\n{json.dumps(request('😀'), ensure_ascii=False)}"
    answer = post([call, "nonsense", "POST /batch HTTP/1.1\r\n\r\n"]).text
    assert '"end":2' in answer and answer.count("HTTP/1.1 404") == 2
    assert post([call], "application/json").status_code == 400
    assert post([""] * (limits.BATCH_TEXTS + 1)).status_code == 413
