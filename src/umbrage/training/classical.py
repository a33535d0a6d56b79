"""Fitting a logistic regression or a support vector machine to a union of features."""

from itertools import combinations
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, PositiveFloat, PositiveInt, field_validator
from safetensors.numpy import save_file
from scipy import sparse
from sklearn.feature_selection import chi2
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVC
from sklearn.utils.class_weight import compute_sample_weight

from umbrage.errors import InputError
from umbrage.evaluation.metrics import TASK_CLASSES, gold_classes
from umbrage.features.union import FEATURES, LSTM, Matrix, Union, joined
from umbrage.models import Manifest, Model
from umbrage.models.runtimes.classical import WEIGHTS, Classifier, network_features
from umbrage.results import LEVEL_OUTPUTS, Level
from umbrage.text import clean
from umbrage.text.batches import as_list
from umbrage.training.job import Job
from umbrage.training.recipe import Settings
from umbrage.training.splits import labelled_for

# One matrix product gives the kernel faster than libsvm does pair by pair, here in up to 200 MB.
_MOST_ROWS_PRECOMPUTED = 5_000


class ClassicalSettings(Settings):
    level: Level = "a"
    profile: str = "none"
    features: Annotated[tuple[str, ...], Field(min_length=1)] = ("tfidf",)
    # The longest n-gram of the feature `tfidf`.
    ngrams: PositiveInt = 1
    # An n-gram in fewer training texts than this is left out.
    least_count: PositiveInt = 1
    # Keep only so many columns, those with the highest chi-squared.
    select: PositiveInt | None = None
    classifier: Literal["logistic", "svm"] = "logistic"
    c: PositiveFloat = 1.0
    kernel: Literal["rbf", "linear", "poly", "sigmoid"] = "rbf"
    # None is scikit-learn's "scale".
    gamma: PositiveFloat | None = None
    degree: PositiveInt = 3
    # Weigh each class inversely to its size.
    balance: bool = True

    @field_validator("features")
    @classmethod
    def _known(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        names = tuple(dict.fromkeys(name.lower() for name in names))
        if not set(names) <= set(FEATURES):
            raise ValueError(f"the features are {', '.join(FEATURES)}")
        return names


def fit_classical(job: Job, settings: ClassicalSettings, lstm: Model | None = None) -> Manifest:
    """`lstm` is the member that gives the feature of that name."""
    examples = labelled_for(job.train, settings.level)
    union = new_union(settings, lstm)
    blocks = union.fit(as_list(clean(examples["text"], settings.profile)), settings.least_count)
    classes = gold_classes(examples, settings.level)
    classifier = fit_classifier(joined(blocks, union.names), classes, settings)
    union.save(job.folder)
    arrays = {name: np.ascontiguousarray(array) for name, array in classifier.arrays.items()}
    save_file(arrays, job.folder / WEIGHTS)
    training = {}
    if "columns" in arrays:
        owners = np.repeat(union.names, [block.shape[1] for block in blocks.values()])
        kept = owners[arrays["columns"]].tolist()
        training["selected"] = {name: kept.count(name) for name in union.names}
    return Manifest(
        runtime="classical",
        extras=("train",),
        config={"features": union.names, "ngrams": settings.ngrams, **classifier.config},
        profile=settings.profile,
        outputs=LEVEL_OUTPUTS[settings.level],
        training=training,
    )


def new_union(settings: ClassicalSettings, lstm: Model | None) -> Union:
    if LSTM in settings.features and not (lstm and hasattr(lstm.runtime, "features")):
        raise InputError(
            "The feature 'lstm' needs a recurrent network. Use one of the 'hhu' unions, whose "
            "setting 'lstm' names such a recipe or model."
        )
    return Union(settings.features, settings.ngrams, network_features(lstm) if lstm else None)


def fit_classifier(
    features: Matrix, classes: np.ndarray, settings: ClassicalSettings
) -> Classifier:
    names = TASK_CLASSES[settings.level]
    if absent := [name for number, name in enumerate(names) if number not in classes]:
        raise InputError(f"None of the training examples is '{absent[0]}'.")
    arrays = {}
    if settings.select:
        arrays["columns"] = _most_dependent(features, classes, settings.select)
        features = features[:, arrays["columns"]]
    weights = compute_sample_weight("balanced" if settings.balance else None, classes)
    fit = _fit_svm if settings.classifier == "svm" else _fit_logistic
    fitted = fit(features, classes, weights, settings)
    return Classifier(fitted.config, {**fitted.arrays, **arrays})


def _most_dependent(features: Matrix, classes: np.ndarray, count: int) -> np.ndarray:
    # Chi-squared takes no negative values, so a network's columns are raised to start at zero.
    lowest = features.min(axis=0).toarray()[0]
    signed = np.flatnonzero(lowest < 0)
    statistic = chi2(abs(features), classes)[0]
    if len(signed):
        statistic[signed] = chi2(features[:, signed].toarray() - lowest[signed], classes)[0]
    return np.sort(np.argsort(-np.nan_to_num(statistic), kind="stable")[:count])


def _fit_logistic(
    features: Matrix, classes: np.ndarray, weights: np.ndarray, settings: ClassicalSettings
) -> Classifier:
    """With three classes, each against the rest."""
    fits = [
        LogisticRegression(C=settings.c, solver="liblinear", random_state=settings.seed).fit(
            features, classes == chosen, weights
        )
        for chosen in ([1] if classes.max() == 1 else np.unique(classes))
    ]
    arrays = {
        "weights": np.column_stack([fit.coef_[0] for fit in fits]),
        "bias": np.concatenate([fit.intercept_ for fit in fits]),
    }
    return Classifier({"classifier": "logistic"}, arrays)


def _fit_svm(
    features: Matrix, classes: np.ndarray, weights: np.ndarray, settings: ClassicalSettings
) -> Classifier:
    """With three classes, each against each."""
    variance = features.multiply(features).mean() - features.mean() ** 2
    gamma = settings.gamma or 1 / (features.shape[1] * variance or 1)
    shape = {"gamma": float(gamma), "degree": settings.degree, "coef0": 0}
    kernel = {"metric": settings.kernel, **shape}
    if len(classes) <= _MOST_ROWS_PRECOMPUTED:
        inputs, kind = pairwise_kernels(features, filter_params=True, **kernel), "precomputed"
    else:
        inputs, kind = features, settings.kernel
    svm = SVC(C=settings.c, kernel=kind, cache_size=500, **shape).fit(inputs, classes, weights)
    # scikit-learn packs the coefficients of all the pairs into one row fewer than the classes.
    packed, owners = sparse.csr_matrix(svm.dual_coef_).toarray(), classes[svm.support_]
    coefficients = np.column_stack(
        [
            packed[other - 1] * (owners == one) + packed[one] * (owners == other)
            for one, other in combinations(svm.classes_, 2)
        ]
    )
    support = features[svm.support_]
    config = {"classifier": "svm"}
    if settings.kernel == "linear":
        return Classifier(config, {"weights": support.T @ coefficients, "bias": svm.intercept_})
    vectors = {name: getattr(support, name) for name in ("data", "indices", "indptr")}
    arrays = {"weights": coefficients, "bias": svm.intercept_, **vectors}
    return Classifier({**config, "kernel": kernel}, arrays)
