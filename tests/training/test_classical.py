import numpy as np
import pytest
from scipy import sparse
from sklearn.svm import SVC

from umbrage.errors import InputError
from umbrage.models.runtimes.classical import Classical
from umbrage.training import classical, train
from umbrage.training.classical import ClassicalSettings, fit_classifier
from umbrage.training.tuning.grid import grid_and_greedy
from umbrage.training.tuning.search import Trial


def points(count):
    """Classes of unlike sizes, which only the first two columns tell apart."""
    random = np.random.default_rng(0)
    classes = np.minimum(random.geometric(0.6, 200) - 1, count - 1)
    features = random.normal(size=(200, 6))
    features[:, :2] += 2 * np.eye(3)[classes, 1:]
    return sparse.csr_matrix(features), classes


@pytest.mark.parametrize("kernel", ["rbf", "linear", "poly", "sigmoid"])
@pytest.mark.parametrize(("level", "count"), [("a", 2), ("c", 3)])
@pytest.mark.parametrize("most_precomputed", [0, 200])
def test_the_saved_svm_decides_as_scikit_learns(
    kernel, level, count, most_precomputed, monkeypatch
):
    monkeypatch.setattr(classical, "_MOST_ROWS_PRECOMPUTED", most_precomputed)
    features, classes = points(count)
    settings = ClassicalSettings(level=level, classifier="svm", kernel=kernel, c=2)
    logits = fit_classifier(features, classes, settings).logits(features)
    svm = SVC(C=2, kernel=kernel, class_weight="balanced").fit(features, classes)
    assert logits.squeeze() == pytest.approx(svm.decision_function(features), abs=1e-6)


def test_class_weights_give_rare_classes_more_verdicts():
    features, classes = points(3)

    def rare_verdicts(balance):
        settings = ClassicalSettings(level="c", c=0.01, balance=balance)
        chosen = fit_classifier(features, classes, settings).logits(features).argmax(axis=1)
        assert (chosen == classes).mean() > 0.6
        return (chosen > 0).sum()

    assert rare_verdicts(True) > rare_verdicts(False)


def test_chi_squared_keeps_the_telling_columns_even_if_signed():
    features, classes = points(3)
    classifier = fit_classifier(features, classes, ClassicalSettings(level="c", select=2))
    assert classifier.arrays["columns"].tolist() == [0, 1]
    assert (classifier.logits(features).argmax(axis=1) == classes).mean() > 0.7


@pytest.mark.parametrize(
    ("features", "message"), [("colours", "the features are"), ("lstm", "needs a recurrent")]
)
def test_a_wrong_feature_is_explained(features, message, tiny_examples, tmp_path):
    with pytest.raises(InputError, match=message):
        train(tiny_examples, tmp_path / "model", "hhu-baseline-a", features=features)


def test_the_greedy_search_adds_features_while_they_help():
    search = grid_and_greedy({"c": [1, 2]}, ["x", "y", "z"], start=["z"])
    worth = {"x": 0.1, "y": 0.3, "z": -0.1}
    done = []
    while changes := search.propose(done, 0):
        score = sum(worth[name] for name in changes["features"].split(",")) + changes["c"] / 100
        done.append(Trial(changes, score, 0))
    assert [(trial.settings["c"], trial.settings["features"]) for trial in done] == [
        *[(1, "z"), (2, "z")],
        *[(2, "x"), (2, "y"), (2, "x,y"), (2, "y,z"), (2, "x,y,z")],
        (1, "x,y"),
    ]


def test_calibrating_and_measuring_read_each_validation_row_once(
    tiny_examples, tmp_path, monkeypatch
):
    read, logits = [], Classical.logits
    monkeypatch.setattr(Classical, "logits", lambda *given: read.extend(given[1]) or logits(*given))
    manifest = train(tiny_examples, tmp_path / "model", "svm", profile="none", quiet=True).manifest
    assert len(read) == manifest.metrics["validation"]["a"]["rows"]
