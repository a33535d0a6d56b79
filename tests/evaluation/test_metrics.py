import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as reference

from umbrage.evaluation.curves import Curve, calibration
from umbrage.evaluation.metrics import compare, level_metrics, macro_f1, measure

CLASS = st.integers(0, 2)
SCORED = st.lists(st.tuples(st.integers(0, 1), st.floats(0, 1, width=32)), max_size=30).map(
    lambda rows: tuple(map(np.array, zip(*rows, (1, 0.5), strict=True)))
)


@given(st.lists(st.tuples(CLASS, CLASS), min_size=1, max_size=40))
def test_metrics_agree_with_scikit_learn(rows):
    gold, said = zip(*rows, strict=True)
    found = measure(gold, said, "xyz")
    expected = reference.precision_recall_fscore_support(
        gold, said, labels=[0, 1, 2], zero_division=0
    )
    ours = [(c.precision, c.recall, c.f1, c.support) for c in found.classes.values()]
    assert np.allclose(ours, np.transpose(expected))
    assert found.macro_f1 == pytest.approx(reference.f1_score(gold, said, average="macro"))


def noisy(gold, share, seed):
    return gold ^ (np.random.default_rng(seed).random(len(gold)) < share)


def test_the_interval_is_that_of_resampling_rows():
    random = np.random.default_rng(0)
    gold = random.random(300) < 0.3
    said = noisy(gold, 0.2, 1)
    slow = [macro_f1(gold[rows], said[rows]) for rows in random.integers(300, size=(2000, 300))]
    found = measure(gold, said, "ny")
    assert found.macro_f1_interval == pytest.approx(np.percentile(slow, [2.5, 97.5]), abs=0.01)
    assert found == measure(gold, said, "ny")


def test_a_few_right_answers_leave_doubt():
    assert measure([1] * 10, [1] * 10, "ny").accuracy_interval == pytest.approx((0.7225, 1), 1e-3)


def test_pairing_finds_a_small_but_steady_gain():
    gold = np.arange(400) % 2 == 0
    first = noisy(gold, 0.3, 1)
    second = np.where(np.arange(400) < 40, gold, first)
    gain = compare(gold, first, second)
    assert gain.macro_f1 == pytest.approx(macro_f1(gold, second) - macro_f1(gold, first))
    assert gain.interval[0] > 0 and gain.p_value < 0.01
    assert compare(gold, first, first).p_value == 1


def test_lower_levels_are_scored_on_their_gold_rows_whatever_level_a_said():
    examples = pl.DataFrame(
        {
            "offensive": [1, 1, 0, 1],
            "targeted": [1, 0, None, 1],
            "individual": [0, None, None, 1],
            "group": [0, None, None, 0],
            "other": [1, None, None, 0],
        }
    )
    said = {"offensive": 0.1, "targeted": 0.9, "individual": 0.5, "group": 0.2, "other": 0.3}
    scores = {name: np.array([score] * 3 + [np.nan]) for name, score in said.items()}
    found = level_metrics(examples, scores, dict.fromkeys(said, 0.5) | {"other": 0.2})
    assert {task: m.confusion for task, m in found.items()} == {
        "a": [[1, 0], [2, 0]],
        "b": [[0, 1], [0, 1]],
        "c": [[0, 0, 0], [0, 0, 0], [0, 0, 1]],
    }


@given(SCORED, st.floats(0.05, 1))
def test_an_advised_threshold_gives_what_it_promises(scored, wanted):
    gold, scores = scored
    curve = Curve.of(gold, scores)
    flagged = scores >= curve.for_recall(wanted).threshold
    assert gold[flagged].sum() / gold.sum() >= wanted
    if cut := curve.for_precision(wanted):
        assert gold[scores >= cut.threshold].mean() == cut.precision >= wanted
    else:
        assert all(gold[scores >= score].mean() < wanted for score in scores)
    assert curve.average_precision == pytest.approx(reference.average_precision_score(gold, scores))


def test_calibration_compares_scores_with_shares():
    said, true, gap = calibration(np.array([0, 1, 1, 1]), np.array([0.25, 0.25, 1.0, 1.0]))
    assert (said.tolist(), true.tolist(), gap) == ([0.25, 1], [0.5, 1], 0.125)
