from dataclasses import asdict

from umbrage.evaluation.metrics import TASK_CLASSES, measure
from umbrage.training.reproduce.hhu import RUNS, report
from umbrage.training.reproduce.hhu_report import FIGURE


def result():
    """A run that is right on every row, with OLID's test shares at level A."""
    rows = {"a": [0] * 620 + [1] * 240, "b": [0, 1], "c": [0, 0, 1, 2]}
    figures = {level: asdict(measure(r, r, TASK_CLASSES[level])) for level, r in rows.items()}
    training = {"device": "cpu", "candidates": {"a": [("one", 0.5), ("two", 0.6)]}}
    return {"validation": figures, "test": figures, "training": training}


def test_the_report_has_every_table_beside_the_papers(tmp_path):
    text = report(dict.fromkeys((run.name for run in RUNS), result()), tmp_path)
    assert "Not run" not in text
    assert "| all NOT | 0.419 (0.419) | 0.721 (0.721) |" in text
    assert "| `hhu-vote-b` | 1.000 (0.719) | 1.000 (0.850) |" in text
    assert "| OTH | lstm + spnr | 1.000 (0.317) | 1.000 (0.434) | 1.000 (0.367) |" in text
    assert "| individual | 2 | 0 | 0 |" in text
    assert "| `two` |" in text
    assert (tmp_path / FIGURE).read_bytes().startswith(b"\x89PNG")


def test_unfinished_runs_are_left_out(tmp_path):
    text = report({"hhu-a1": result()}, tmp_path)
    assert "`hhu-a1`" in text and "`hhu-a2`" not in text and "Not run" in text
