from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest

from umbrage.models.perspective_scale import on_scale
from umbrage.training.perspective import fit_scale, scale_through

EVEN = np.linspace(0.001, 0.999, 999)


def model(scores, scale=None):
    manifest = SimpleNamespace(outputs=("offensive",), perspective_scale=scale or {})
    return SimpleNamespace(manifest=manifest, score=lambda _: scores[:, None])


def test_each_threshold_flags_as_many_as_it_did_with_perspective(monkeypatch):
    theirs = (EVEN**2).round(2)
    rows = pl.DataFrame({"text": "", "TOXICITY@6": pl.Series(theirs, dtype=pl.Float32)})
    monkeypatch.setattr("umbrage.datasets.load", lambda _, split: {"fit": rows}[split])
    ours = np.clip(EVEN**6 * np.random.default_rng(0).uniform(0.5, 1, 999), 0, 1)
    scale = fit_scale(model(ours))
    assert list(scale) == ["TOXICITY"]
    assert (np.diff(scale["TOXICITY"], axis=0) > 0).all()
    for level in (0.7, 0.8, 0.9):
        flagged = (on_scale(ours, scale["TOXICITY"]) >= level).sum()
        assert flagged == pytest.approx((theirs >= level).sum(), abs=1)


def test_a_retrained_model_keeps_its_parents_scores_for_the_same_ranking():
    points = [(0, 0), (0.2, 0.5), (0.6, 0.8), (1, 1)]
    scale = scale_through(model(EVEN, {"TOXICITY": points}), model(EVEN**2), [])
    assert on_scale([0.2**2, 0.6**2], scale["TOXICITY"]) == pytest.approx([0.5, 0.8], abs=0.005)


def test_the_parents_points_stay_where_the_texts_say_nothing():
    inherited = {"TOXICITY": [(0, 0), (0.6, 0.8), (1, 1)]}
    assert scale_through(model(EVEN / 10, inherited), model(EVEN / 20), []) == inherited
    assert scale_through(model(EVEN), model(EVEN), []) == {}
