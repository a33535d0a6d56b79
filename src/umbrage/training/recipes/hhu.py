"""The systems of Oberstrass et al. (2019), HHU at SemEval-2019 Task 6. See docs/hhu.md."""

from dataclasses import replace
from typing import Any

import polars as pl

from umbrage.datasets import YES, text_keys
from umbrage.features.pretrained import MINILM
from umbrage.features.vectors import DEFAULT_VECTORS
from umbrage.models import Manifest
from umbrage.results import LEVEL_OUTPUTS
from umbrage.training.classical import ClassicalSettings, fit_classical
from umbrage.training.ensembles import (
    ChainSettings,
    UnionSettings,
    VoteSettings,
    fit_chain,
    fit_union,
    fit_vote,
)
from umbrage.training.job import Job
from umbrage.training.networks import RecurrentSettings, fit_network
from umbrage.training.recipe import Recipe, Settings
from umbrage.training.splits import hold_out, labelled_for
from umbrage.training.transfer import pretrained, pseudo_labelled, refitted
from umbrage.training.tuning.grid import grid, grid_and_greedy

Split = tuple[pl.DataFrame, pl.DataFrame]

_VALIDATION_ROWS_A_CLASS = 1_000
_NGRAMS = ("chars", "words", "stems")
_CLASSICAL: dict[str, Any] = {"least_count": 2, "calibrate": False}


def _evenly(examples: pl.DataFrame, settings: Settings) -> Split:
    """Level A holds out 1,000 of each class, or `validation_share` of the rarer if that is less."""
    classes = labelled_for(examples, "a").group_by(pl.col("offensive") >= YES, maintain_order=True)
    parts = [part for _, part in classes]
    count = min(_VALIDATION_ROWS_A_CLASS, settings.validation_share * min(map(len, parts)))
    held = text_keys(pl.concat(hold_out(part, count / len(part))[1] for part in parts))
    is_held = text_keys(examples).is_in(held.implode())
    return examples.filter(~is_held), examples.filter(is_held)


def _variant(recipe: Recipe[Any], name: str, summary: str, **changes: Any) -> Recipe[Any]:
    # Not `using`, which would look up members before this module has listed them.
    settings = recipe.settings.model_copy(update=changes)
    return replace(recipe, name=name, summary=summary, settings=settings)


BASELINE_A = Recipe(
    "hhu-baseline-a",
    "HHU: logistic regression over character, word and stem n-grams",
    ClassicalSettings(features=_NGRAMS, validation_share=0.25, **_CLASSICAL),
    fit_classical,
    _evenly,
)
A1 = Recipe(
    "hhu-a1",
    "HHU: a BiLSTM over contextual embeddings",
    RecurrentSettings(
        validation_share=0.25,
        calibrate=False,
        profile="standard",
        embeddings="",
        base=MINILM,
        layers="mix-three",
        hidden_dim=64,
        bidirectional=True,
        balance=True,
        batch_size=64,
        epochs=30,
        patience=5,
        max_tokens=128,
    ),
    fit_network,
    _evenly,
)
A2 = _variant(A1, "hhu-a2", "HHU: A1 with an L2 dense layer first", input_dim=64, l2=1e-3)
A3 = _variant(A2, "hhu-a3", "HHU: A2 with 70% dropout on the embeddings", input_dropout=0.7)
A4 = _variant(A3, "hhu-a4", "HHU: A3 over word vectors", base="", embeddings=DEFAULT_VECTORS)
A5 = _variant(A3, "hhu-a5", "HHU: A3 over both kinds of embedding", embeddings=DEFAULT_VECTORS)
A6 = refitted(_variant(pretrained(A5, "davidson"), "hhu-a6", "HHU: A5, pre-trained on Davidson"))
UNION_A = refitted(
    Recipe(
        "hhu-union-a",
        "HHU: the baseline's n-grams and A6's LSTM output",
        UnionSettings(
            features=(*_NGRAMS, "lstm"), lstm=A6.name, validation_share=0.25, **_CLASSICAL
        ),
        fit_union,
        _evenly,
    )
)

BASELINE_B = Recipe(
    "hhu-baseline-b",
    "HHU: the baseline at level B",
    ClassicalSettings(level="b", features=_NGRAMS, **_CLASSICAL),
    fit_classical,
)
_SMALLER = {
    "level": "b",
    "validation_share": 0.2,
    "input_dim": 8,
    "hidden_dim": 32,
    "batch_size": 32,
}
B1 = Recipe("hhu-b1", "HHU: a smaller A5 at level B", A5.settings.changed(_SMALLER), fit_network)
B2 = _variant(pseudo_labelled(B1, "davidson"), "hhu-b2", "HHU: B1 with pseudo-labels on Davidson")
UNION_B = Recipe(
    "hhu-union-b",
    "HHU: the baseline's n-grams and B2's LSTM output",
    UnionSettings(level="b", features=(*_NGRAMS, "lstm"), lstm=B2.name, c=0.51, **_CLASSICAL),
    fit_union,
)
VOTE_B = Recipe(
    "hhu-vote-b",
    "HHU: a vote of four more B2s and the union",
    VoteSettings(level="b", members=(*(f"{B2.name} seed={n}" for n in range(1, 5)), UNION_B.name)),
    fit_vote,
)

UNION_C = _variant(
    UNION_B, "hhu-union-c", "HHU: union B's features at level C", level="c", c=1.0, add="olid:trial"
)
# These two have the paper's features. C and gamma suit our LSTM, by the same grid search.
LR_C = _variant(
    UNION_C,
    "hhu-lr-c",
    "HHU: logistic regression over B2's LSTM output and linguistic features",
    features=("lstm", "words", "ne", "spc", "dep", "spnr", "nd"),
)
SVM_C = _variant(
    UNION_C,
    "hhu-svm-c",
    "HHU: an SVM over B2's LSTM output and linguistic features",
    features=("lstm", "words", "dep", "spnr", "nd"),
    classifier="svm",
    c=30.0,
    gamma=0.01,
)
VOTE_C = Recipe(
    "hhu-vote-c",
    "HHU: a vote of the three level C classifiers",
    VoteSettings(level="c", members=(LR_C.name, SVM_C.name, UNION_C.name)),
    fit_vote,
)
# What the search over sets of features chooses here, for both classifiers.
_FOUND = ("nd", "spc", "chars")
LR_TUNED = _variant(
    LR_C, "hhu-lr-c-tuned", "HHU: the regression on tuned features", features=_FOUND
)
SVM_TUNED = _variant(SVM_C, "hhu-svm-c-tuned", "HHU: the SVM on tuned features", features=_FOUND)


def _fit_levels(job: Job, settings: ChainSettings) -> Manifest:
    """Each level divides the examples as the paper does."""
    splits = {
        "a": A6.split(job.train, A6.settings),
        **dict.fromkeys("bc", hold_out(job.train, settings.validation_share)),
    }
    jobs = {
        level: replace(job, train=splits[level][0], validation=splits[level][1])
        for level in LEVEL_OUTPUTS
    }
    return fit_chain(job, settings, jobs)


HHU = Recipe(
    "hhu",
    "HHU: each level's best system on validation data, as one model",
    ChainSettings(
        a=(A3.name, A5.name, A6.name, UNION_A.name),
        b=(UNION_B.name, VOTE_B.name),
        c=(LR_C.name, SVM_C.name, VOTE_C.name, LR_TUNED.name, SVM_TUNED.name),
    ),
    _fit_levels,
    lambda examples, _: (examples, examples.clear()),
)

RECIPES = [
    *(BASELINE_A, A1, A2, A3, A4, A5, A6, UNION_A),
    *(BASELINE_B, B1, B2, UNION_B, VOTE_B),
    *(LR_C, LR_TUNED, SVM_C, SVM_TUNED, UNION_C, VOTE_C, HHU),
]

_C = {"c": [0.003, 0.011, 0.03, 0.1, 0.3, 0.51, 1.0, 3.0]}
_C_AND_GAMMA = {"c": [0.3, 1.0, 6.0, 30.0], "gamma": [1e-4, 1e-3, 1e-2, 1e-1]}
_FEATURES = ("lstm", "ne", "nd", "spnr", "spc", "dep", "words", "stems", "chars")
SEARCHES = {
    **{recipe.name: grid(_C) for recipe in (BASELINE_A, UNION_A, BASELINE_B, UNION_B, UNION_C)},
    LR_C.name: grid_and_greedy(_C, _FEATURES, LR_C.settings.features),
    SVM_C.name: grid_and_greedy(_C_AND_GAMMA, _FEATURES, SVM_C.settings.features),
}
