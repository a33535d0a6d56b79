"""`umbrage evaluate`, with a model whose scores are written in the texts."""

import json
import re
from html.parser import HTMLParser
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest

from umbrage.datasets import read_labelled
from umbrage.detector.verdicts import Verdicts
from umbrage.evaluation.predictions import read_predictions
from umbrage.models.manifest import Source
from umbrage.results import STATUSES

HOSTILE = "<script>alert(1)</script> <img src=x> \x1b[31m"
ROWS = [
    ("r1", "first secret 0.9", "OFF", "TIN", "IND", "games"),
    ("r2", "second secret 0.7", "OFF", "UNT", "", "games"),
    ("r3", "third secret 0.2", "OFF", "TIN", "GRP", "news"),
    ("r4", "fourth secret &lt;script&gt; 0.6", "NOT", "", "", HOSTILE),
    ("r5", "fifth secret 0.3", "NOT", "", "", "Ｎews."),
    ("-r6", "sixth secret 0.1", "NOT", "", "", ""),
    ("r7", "foreign secret nan", "NOT", "", "", "news"),
]


class ReadsTheScore:
    sources = ()
    policy = None

    def __init__(self, model, threshold=None, policy=None):
        outputs = {"b-only": ["targeted"], "sexual-only": ["sexual"]}.get(
            model, ["offensive", "targeted", "individual", "group", "other"]
        )
        self.flip = model == "backwards"
        self.thresholds = dict.fromkeys(outputs, threshold or 0.5)
        manifest = SimpleNamespace(outputs=outputs, sources=self.sources)
        self.model = SimpleNamespace(manifest=manifest, checksum="c0ffee")

    def score(self, texts, all_scores):
        score = np.array([float(text.split()[-1]) for text in texts])
        scores = dict.fromkeys(self.thresholds, 1 - score if self.flip else score)
        status = np.isnan(score) * STATUSES.index("unsupported_language")
        return Verdicts(scores, status, self.thresholds).table(all_scores)


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.setattr("umbrage.Detector", ReadsTheScore)
    monkeypatch.chdir(tmp_path)
    headings = ["id", "text", "label", "targeted", "target", "forum"]
    pl.DataFrame(ROWS, schema=headings, orient="row").write_csv("data.csv")
    return tmp_path / "data.csv"


@pytest.fixture
def evaluate(umbrage, data):
    def run(*arguments):
        done = umbrage("evaluate", data, "--json", *arguments)
        assert done.status == 0, done.err
        return json.loads(done.out)

    return run


def test_unjudged_rows_are_counted_and_never_scored_as_clean(evaluate):
    found = evaluate()
    assert found["levels"]["a"]["confusion"] == [[2, 1], [1, 2]]
    assert [found["levels"][level]["rows"] for level in "abc"] == [6, 3, 2]
    assert found["unjudged_by_status"] == {"unsupported_language": 1}
    assert evaluate("--threshold", 0.65)["levels"]["a"]["confusion"] == [[3, 0], [1, 2]]


def test_the_terminal_gets_figures_and_no_escape_codes(umbrage, data):
    out = umbrage("evaluate", data, "--group-by", "forum", "--recall", 1).out
    assert "6 of 7 rows: macro-F1 0.667" in out and "c0ffee" in out
    assert "--threshold 0.15" in out and "(blank)" in out
    assert "\x1b" not in out


def test_a_model_is_measured_on_the_outputs_that_it_has(evaluate, umbrage, data):
    assert list(evaluate("--model", "b-only")["levels"]) == ["b"]
    assert "Nothing to measure" in umbrage("evaluate", data, "--model", "sexual-only").err


def test_groups(evaluate):
    groups = evaluate("--group-by", "Forum")["groups"]["Forum"]["a"]
    assert (groups["games"]["accuracy"], groups["news"]["accuracy"]) == (1, 0.5)


def test_thresholds_for_a_precision_and_a_recall(evaluate):
    cuts = evaluate("--precision", 0.95, "--recall", 0.9)["threshold_for"]
    assert (cuts["precision"]["threshold"], cuts["recall"]["threshold"]) == (0.65, 0.15)


def test_two_models_are_compared(evaluate):
    (second,) = evaluate("--model", "default", "--model", "backwards")["compared_with"]
    assert second["against_first"]["a"]["macro_f1"] == pytest.approx(-1 / 3)


def test_it_says_when_the_model_learned_from_the_data(evaluate, umbrage, data, monkeypatch):
    assert not evaluate()["trained_on_data"]
    source = Source(**read_labelled(data).source() | {"name": "renamed.csv"})
    monkeypatch.setattr(ReadsTheScore, "sources", (source,))
    assert "among this model's training data" in umbrage("evaluate", data).out
    monkeypatch.setattr(ReadsTheScore, "sources", (Source(name=data.name, rows=5, sha256="0"),))
    assert "another version of data.csv" in umbrage("evaluate", data).out


@pytest.mark.parametrize("ending", ["csv", "jsonl", "parquet"])
def test_saved_predictions_give_the_same_figures(evaluate, ending):
    ours = evaluate("--save-predictions", f"ours.{ending}", "--threshold", 0.65)
    assert evaluate("--predictions", f"ours.{ending}")["levels"] == ours["levels"]


@pytest.mark.parametrize(
    "content",
    [
        "id,prediction\nr4,NOT\nr3,OFF\nr1,NOT\nr9,OFF\n",
        "ID;Label\nr4;0\nr3;1\nr1;0\n",
        "id,score\nr4,0.1\nr3,0.8\nr1,0.4\n",
        "id,prediction\nr4,0.1\nr3,0.8\nr1,0.4\n",
        "id,label,prediction\nr4,NOT,NOT\nr3,OFF,OFF\nr1,OFF,NOT\n",
        "id,offensive,umbrage_offensive\nr4,1,false\nr3,0,true\nr1,1,false\n",
    ],
)
def test_outside_answers_are_matched_by_id(evaluate, tmp_path, content):
    (tmp_path / "theirs.csv").write_text(content, encoding="utf-8")
    found = evaluate("--predictions", "theirs.csv")
    assert found["levels"]["a"]["confusion"] == [[1, 0], [1, 1]]
    assert found["unjudged"] == 4


def test_ids_that_pandas_wrote_as_floats_still_match(tmp_path):
    (tmp_path / "theirs.csv").write_text("id,prediction\n2.0,OFF\n1.0,NOT\n", encoding="utf-8")
    answers = read_predictions(tmp_path / "theirs.csv", pl.Series(["1", "2"]))
    assert answers.classes["a"].tolist() == [0, 1]


def test_a_page_is_not_written_under_another_formats_name(umbrage, data):
    assert ".html" in umbrage("evaluate", data, "--report", "report.pdf").err


def test_confidence_in_a_label_is_not_taken_for_a_score(umbrage, data, tmp_path):
    content = "id,label,score\nr1,toxic,0.8\nr4,ok,0.99\nr5,ok,0.6\n"
    (tmp_path / "theirs.csv").write_text(content, encoding="utf-8")
    assert "'score' was not used" in umbrage("evaluate", data, "--predictions", "theirs.csv").out


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,prediction\nr1,OFF\nr1,NOT\n", "more than once"),
        ("id,prediction\nx,OFF\ny,NOT\n", "No id in"),
        ("name,prediction\nr1,OFF\nr2,NOT\n", "needs a column 'id'"),
        ("prediction\ntrue\nfalse\ntrue\n", "needs a column 'id'"),
        ("id,score\nr1,87\nr2,3\n", "from 0 to 1"),
    ],
)
def test_bad_predictions_are_refused(umbrage, data, tmp_path, content, message):
    (tmp_path / "theirs.csv").write_text(content, encoding="utf-8")
    assert message in umbrage("evaluate", data, "--predictions", "theirs.csv").err


def tags_in(page):
    found = set()
    parser = HTMLParser()
    parser.handle_starttag = lambda name, _: found.add(name)
    parser.feed(page)
    return found


def test_the_report_is_self_contained_and_keeps_text_as_text(evaluate, tmp_path):
    evaluate("--report", "r.html", "--group-by", "forum", "--model", "a", "--model", "backwards")
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "svg" in tags_in(page) and not tags_in(page) & {"script", "img", "link", "a"}
    assert not re.search(r"https?:|url\(", page) and str(tmp_path) not in page
    for expected in ("third secret", "&lt;script&gt;", "Calibration", "paired bootstrap", "c0ffee"):
        assert expected in page


def test_no_text_leaves_the_texts_out(evaluate, tmp_path):
    evaluate("--report", "r.html", "--no-text")
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "r3" in page and "secret" not in page


@pytest.mark.parametrize(
    ("option", "name"), [("--report", "a.html"), ("--save-predictions", "a.csv")]
)
def test_outputs_replace_a_file_only_by_force_and_never_the_data(umbrage, data, option, name):
    before, old = data.read_bytes(), data.with_name(name)
    old.write_bytes(b"mine")
    assert "--force" in umbrage("evaluate", data, option, old).err
    assert "is an input" in umbrage("evaluate", data, option, "data.csv", "--force").err
    assert (data.read_bytes(), old.read_bytes()) == (before, b"mine")
    assert umbrage("evaluate", data, option, old, "--force").status == 0
