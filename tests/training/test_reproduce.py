import json
from dataclasses import replace
from itertools import count

import pytest

from umbrage import datasets
from umbrage.datasets import labelled
from umbrage.errors import DownloadError
from umbrage.training.reproduce import runs, thesis


@pytest.fixture
def tiny_olid(monkeypatch, tiny_examples):
    def load(name, split="train"):
        return tiny_examples[:60] if split == "test" else tiny_examples[60:]

    monkeypatch.setattr(datasets, "load", load)
    monkeypatch.setattr(labelled, "load", load)


def test_runs_are_made_once_and_shown_beside_the_thesis(umbrage, tiny_olid, tmp_path):
    arguments = ["reproduce", "thesis", "-o", tmp_path, "--only", "svm", "--only", "major*"]
    first = umbrage(*arguments, "--device", "cpu")
    result = json.loads((tmp_path / "svm.json").read_bytes())
    assert first.status == 0
    assert f"| {result['test']['a']['macro_f1']:.3f} | 0.69 |" in first.out
    assert "| majority class |  |  |  | 0.333 |" in first.out
    assert "Not run: mlp, " in first.out
    assert (tmp_path / "report.md").read_text(encoding="utf-8") == first.out

    second = umbrage(*arguments)
    assert "Running" in first.err
    assert "Running" not in second.err
    assert second.out == first.out
    assert "svm  (finished)" in umbrage("reproduce", "thesis", "-o", tmp_path, "--list").out


def test_an_interrupted_run_keeps_its_time(tiny_olid, monkeypatch, tmp_path):
    def interrupted(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setitem(runs._CLOCKS, "cpu_seconds", count(step=10).__next__)
    run, lab = runs.trained("svm", "svm"), runs.Lab(tmp_path, quiet=True)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(runs, "train", interrupted)
        run.make(lab)
    assert run.make(lab)["cpu_seconds"] == 20
    assert run.make(lab)["cpu_seconds"] == 10


def test_seeds_are_summed_up(tmp_path):
    def result(score):
        classes = {name: dict.fromkeys(("precision", "recall", "f1"), score) for name in "ny"}
        figures = {"a": {"macro_f1": score, "classes": classes}}
        costs = {"device": "cpu", "cpu_seconds": 12, "texts_a_second": 3456}
        return {"validation": figures, "test": figures, **costs}

    text = thesis.report({f"cnn.{n}": result(0.7 + n / 10) for n in range(3)}, tmp_path)
    assert "| 0.800 ± 0.100 | 0.81 | 12 s, cpu | 3,500 |" in text
    assert "| cnn | 0.80 (0.91) |" in text


def test_a_failure_stops_no_other_run(umbrage, monkeypatch, tmp_path):
    def fail(_):
        raise DownloadError("no network")

    plain = runs.Run("plain", lambda _: {})
    far = replace(plain, name="far", at_hand=lambda: False)
    monkeypatch.setattr(thesis, "RUNS", [runs.Run("broken", fail), plain, far])
    run = umbrage("reproduce", "thesis", "-o", tmp_path)
    assert run.status == 1
    assert "broken failed: no network" in run.err
    assert [path.name for path in tmp_path.glob("*.json")] == ["plain.json"]
    assert umbrage("reproduce", "thesis", "-o", tmp_path, "--only", "far").status == 0
    assert (tmp_path / "far.json").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["bible"], "thesis, hhu"), (["thesis", "--only", "cnm*"], "No run matches")],
)
def test_a_wrong_name_is_refused(arguments, message, umbrage, tmp_path):
    run = umbrage("reproduce", *arguments, "-o", tmp_path)
    assert run.status == 1
    assert message in run.err
