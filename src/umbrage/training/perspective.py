"""Fitting the map from a model's scores onto the Perspective API's scale.

Clients keep their thresholds, so the map is fitted to make each threshold flag the same share of
texts as it did. A regression would shrink high scores towards the mean and flag too few.
"""

import numpy as np
import polars as pl

from umbrage import datasets
from umbrage.models import Model
from umbrage.models.perspective_scale import ATTRIBUTES, Points, on_scale
from umbrage.text import Texts

_HEADINGS = {"TOXICITY": "TOXICITY@6", "SEVERE_TOXICITY": "SEVERE_TOXICITY@2"}
_LEVELS = [step / 20 for step in range(1, 20)]
# With fewer texts than this on one side, a point would follow their accidents.
_FEWEST = 5


def fit_scale(model: Model) -> dict[str, Points]:
    """The `perspective_scale` of a model, from the `fit` split of `perspective_scores`."""
    rows = datasets.load("perspective_scores", "fit")
    scale = {}
    for attribute, ours in _attribute_scores(model, rows["text"]).items():
        theirs = published_scores(rows, attribute)
        cuts = {level: _matching_cut(ours, theirs >= level) for level in _LEVELS}
        scale[attribute] = _rising([(cut, at) for at, cut in cuts.items() if cut is not None])
    return scale


def scale_through(parent: Model, child: Model, texts: Texts) -> dict[str, Points]:
    """The scale on which `child` flags as many of `texts` as `parent` does on its own.

    Where the texts say too little, as with a category that none of them is in, the parent's points
    stay. An attribute for which the parent has no scale gets none.
    """
    inherited = parent.manifest.perspective_scale
    if not inherited:
        return {}
    before = _attribute_scores(parent, texts)
    scale = {}
    for attribute, ours in _attribute_scores(child, texts).items():
        if attribute in inherited:
            theirs = on_scale(before[attribute], inherited[attribute])
            points = []
            for old_cut, level in inherited[attribute]:
                cut = _matching_cut(ours, theirs >= level)
                points.append((old_cut if cut is None else cut, level))
            scale[attribute] = _rising(points)
    return scale


def published_scores(rows: pl.DataFrame, attribute: str) -> np.ndarray:
    """Perspective's own scores in `perspective_scores`, which have two decimals."""
    return rows[_HEADINGS.get(attribute, attribute)].to_numpy().astype(np.float64).round(2)


def _attribute_scores(model: Model, texts: Texts) -> dict[str, np.ndarray]:
    scores = dict(zip(model.manifest.outputs, model.score(texts).T, strict=True))
    return {name: scores[output] for name, output in ATTRIBUTES.items() if output in scores}


def _matching_cut(scores: np.ndarray, flagged: np.ndarray) -> float | None:
    """The score that as many texts reach as are flagged, if there are enough to tell."""
    if min(flagged.sum(), (~flagged).sum()) < _FEWEST:
        return None
    return float(np.quantile(scores, 1 - flagged.mean()))


def _rising(points: Points) -> Points:
    """From (0, 0) to (1, 1), without the points that would make a step or turn back."""
    kept = [(0.0, 0.0)]
    for ours, theirs in points:
        if kept[-1][0] < (ours := float(f"{ours:.6g}")) < 1 and kept[-1][1] < theirs < 1:
            kept.append((ours, theirs))
    return [*kept, (1.0, 1.0)]
