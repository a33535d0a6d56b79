import numpy as np
import polars as pl
import pytest
import torch
from torch import nn

from umbrage.errors import InputError
from umbrage.training import loop
from umbrage.training.batches import Rows
from umbrage.training.calibration import calibrate
from umbrage.training.devices import choose_device
from umbrage.training.job import Job
from umbrage.training.losses import label_losses
from umbrage.training.splits import folds, hold_out

POINTS = np.random.default_rng(0).normal(size=(200, 4)).astype(np.float32)
LABELS = (POINTS[:, :1] > 0).astype(np.float32)


def rows(labels=LABELS, fail_after=None):
    calls = iter(range(fail_after or 10**6))

    def inputs(batch):
        if next(calls, None) is None:
            raise KeyboardInterrupt
        return (torch.from_numpy(POINTS[batch]),)

    return Rows(inputs, np.ones(len(POINTS)), labels)


def fit(work, train, validation=None, device="auto", **schedule):
    torch.manual_seed(0)
    network = nn.Sequential(nn.Linear(4, 8), nn.Dropout(0.2), nn.Linear(8, 1))
    job = Job("test", pl.DataFrame(), pl.DataFrame(), work, work, choose_device(device), quiet=True)
    schedule = loop.Schedule(**{"epochs": 4, "batch_size": 20, "learning_rate": 0.05} | schedule)
    state = loop.fit(network, ["offensive"], train, validation, schedule, job)
    return state, loop.predict(network, rows(), job)


def test_a_resumed_run_ends_where_an_unbroken_one_does(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_SECONDS_BETWEEN_CHECKPOINTS", -1)
    _, unbroken = fit(tmp_path / "one", rows(), decay=True)
    with pytest.raises(KeyboardInterrupt):
        fit(tmp_path / "two", rows(fail_after=25), decay=True)
    # Fifteen steps are left, so starting over would be interrupted again.
    _, resumed = fit(tmp_path / "two", rows(fail_after=15), decay=True)
    assert np.array_equal(resumed, unbroken)
    assert ((unbroken > 0) == LABELS).mean() > 0.95


def test_early_stopping_goes_back_to_the_best_epoch(tmp_path):
    state, stopped = fit(tmp_path / "one", rows(), rows(1 - LABELS), epochs=30, patience=2)
    assert (state.best_epoch, len(state.losses)) == (1, 3)
    assert np.array_equal(stopped, fit(tmp_path / "two", rows(), epochs=1)[1])


def test_unknown_labels_teach_nothing_and_targets_compete():
    logits = torch.zeros(2, 4, requires_grad=True)
    labels = torch.tensor([[1, 0, 1, 0], [0, np.nan, np.nan, np.nan]])
    label_losses(logits, labels, ["targeted", "individual", "group", "other"]).sum().backward()
    assert logits.grad[0].tolist() == pytest.approx([-1 / 2, 1 / 3, -2 / 3, 1 / 3])
    assert logits.grad[1].tolist() == [0.5, 0, 0, 0]


def test_an_absent_device_is_named():
    with pytest.raises(InputError, match=r"no device 'tpu'.*cpu"):
        choose_device("tpu")


def test_calibration_undoes_overconfidence():
    random = np.random.default_rng(0)
    true_logits = random.normal(-2, 2, size=(20_000, 1))
    labels = (random.random(true_logits.shape) < 1 / (1 + np.exp(-true_logits))).astype(float)
    fits, thresholds = calibrate(true_logits * 2 + 1, labels, ("offensive",))
    assert (fits["offensive"].scale, fits["offensive"].shift) == pytest.approx(
        (0.5, -0.5), abs=0.06
    )
    assert 0.3 < thresholds["offensive"] < 0.5  # a rare class is worth flagging earlier


def test_holding_out_keeps_the_classes_in_proportion_and_copies_together(tiny_examples):
    doubled = pl.concat(
        [tiny_examples, tiny_examples.with_columns(pl.col("text").str.to_uppercase())]
    )
    training, validation = hold_out(doubled, 0.25)
    assert len(validation) == len(doubled) / 4
    assert validation["offensive"].mean() == 0.5
    assert not set(training["text"].str.to_lowercase()) & set(validation["text"])
    assert np.bincount(folds(tiny_examples, 3)).tolist() == [120, 120, 120]


def test_a_run_that_diverges_says_so(tmp_path):
    with pytest.raises(InputError, match="diverged"):
        fit(tmp_path, rows(), learning_rate=1e30)
