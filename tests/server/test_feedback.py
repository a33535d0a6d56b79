import json
import os

import pytest

from umbrage import InputError
from umbrage.datasets import read_labelled
from umbrage.server.perspective.feedback import Feedback

SUGGEST = "/v1alpha1/comments:suggestscore"


def suggestion(text, **values):
    scores = {name: {"summaryScore": {"value": value}} for name, value in values.items()}
    return {"comment": {"text": text}, "attributeScores": scores}


def test_without_a_file_feedback_is_off(server):
    answer = server.http.post(SUGGEST, json=suggestion("hello", TOXICITY=0))
    assert answer.status_code == 400 and "Feedback is off" in answer.json()["error"]["message"]


def test_suggestions_are_training_data(serve, tmp_path):
    file = tmp_path / "feedback.jsonl"
    http = serve(feedback=file).http
    for body in [
        suggestion('=two\nlines, "quoted" 😀', TOXICITY=1, INSULT=0.75),
        suggestion("thanks", TOXICITY=0),
        suggestion("only a threat", THREAT_EXPERIMENTAL=1),
    ]:
        assert http.post(SUGGEST, json=body).status_code == 200
    for body in [suggestion("a"), suggestion("a", SPAM=1), suggestion("a", TOXICITY=2)]:
        assert http.post(SUGGEST, json=body).status_code == 400
    examples = read_labelled(file).examples
    assert examples.select("text", "offensive", "insult", "threat").rows() == [
        ('=two\nlines, "quoted" 😀', 1, 0.75, None),
        ("thanks", 0, None, None),
        ("only a threat", None, None, 1),
    ]


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_only_the_owner_can_read_it_even_if_it_was_there_or_is_moved(tmp_path):
    file = tmp_path / "feedback.jsonl"
    file.touch(0o644)
    feedback = Feedback(file)
    moved = file.rename(tmp_path / "old.jsonl")
    feedback.append("hello", {"offensive": 0})
    assert [path.stat().st_mode & 0o777 for path in (file, moved)] == [0o600, 0o600]


@pytest.mark.parametrize(
    ("last", "texts"),
    [('{"text": "cut sh', ["a", "c"]), ('{"te', ["a", "c"]), ('{"text": "b"}', ["a", "b", "c"])],
)
def test_a_row_that_was_cut_short_spoils_no_other(tmp_path, last, texts):
    file = tmp_path / "feedback.jsonl"
    file.write_bytes(f'{{"text": "a"}}\n{last}'.encode())
    Feedback(file).append("c", {"offensive": 1})
    assert [json.loads(line)["text"] for line in file.read_bytes().splitlines()] == texts


def test_a_name_that_train_would_misread_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"feedback\.jsonl"):
        Feedback(tmp_path / "feedback.csv")
