"""The verdicts on a batch, as `Result` objects or as a table."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING

import numpy as np

from umbrage.results import CATEGORIES, STATUSES, TARGETS, Result, pick_target

if TYPE_CHECKING:
    import polars as pl

# A verdict is an index into its choices, whose last is "none".
_NONE = -1
_LEAST = 1e-30
_ANSWERS = (False, True, None)
_TARGETS = (*TARGETS, None)
_CATEGORY_SETS = tuple(
    tuple(name for bit, name in enumerate(CATEGORIES) if bits >> bit & 1)
    for bits in range(1 << len(CATEGORIES))
)


class Verdicts:
    """Each level is answered only where the level above, if the model has it, says yes.

    `scores` holds an array for each output, with NaN for a text that was not judged, and
    `status` holds indices into STATUSES. `house` holds a policy's thresholds for categories.
    """

    def __init__(
        self,
        scores: Mapping[str, np.ndarray],
        status: np.ndarray,
        thresholds: Mapping[str, float],
        house: Mapping[str, float] = MappingProxyType({}),
    ) -> None:
        self.scores = scores
        self.status = status
        self.offensive = self.targeted = self.target = np.full(len(status), _NONE)
        self.categories = np.zeros(len(status), dtype=np.int64)

        def says(name: str) -> np.ndarray:
            # A wordless text scores 0, and is clean at any threshold.
            return scores[name] >= max(house.get(name, thresholds[name]), _LEAST)

        applies = self._judged = ~np.isnan(next(iter(scores.values())))
        if "offensive" in scores:
            flagged = says("offensive")
            if house:
                blocked = (status == STATUSES.index("rule")) & (scores["offensive"] == 1)
                flagged = blocked | _by_house_rules(flagged, scores, thresholds, house)
            self.offensive = np.where(applies, flagged, _NONE)
            applies = self.offensive == 1
        if not applies.any():
            return
        for bit, name in enumerate(CATEGORIES):
            if name in scores:
                self.categories += (applies & says(name)) * (1 << bit)
        if "targeted" in scores:
            self.targeted = np.where(applies, says("targeted"), _NONE)
            applies = self.targeted == 1
        if TARGETS[0] in scores:
            applies = applies & (sum(scores[name] for name in TARGETS) > 0)  # not if wordless
            self.target = np.where(applies, pick_target(scores, thresholds), _NONE)

    def results(self) -> list[Result]:
        columns = (self.offensive, self.targeted, self.target, self.categories, self.status)
        rows = zip(
            *(c.tolist() for c in (self._judged, *columns, *self.scores.values())), strict=True
        )
        results = []
        for judged, offensive, targeted, target, categories, status, *values in rows:
            scores = dict(zip(self.scores, values, strict=True)) if judged else {}
            results.append(
                Result(
                    offensive=_ANSWERS[offensive],
                    score=scores.get("offensive"),
                    targeted=_ANSWERS[targeted],
                    target=_TARGETS[target],
                    categories=_CATEGORY_SETS[categories],
                    status=STATUSES[status],
                    scores=scores,
                )
            )
        return results

    def table(self, all_scores: bool) -> pl.DataFrame:
        import polars as pl

        def score(name: str) -> pl.Series:
            values = self.scores.get(name, np.full(len(self.status), np.nan))
            return pl.Series(values, nan_to_null=True)

        answers = pl.Series(_ANSWERS, dtype=pl.Boolean)
        category_sets = pl.Series(list(map(list, _CATEGORY_SETS)), dtype=pl.List(pl.String))
        columns = {
            "offensive": answers.gather(self.offensive),
            "score": score("offensive"),
            "targeted": answers.gather(self.targeted),
            "target": pl.Series(_TARGETS).gather(self.target),
            "categories": category_sets.gather(self.categories),
            "status": pl.Series(STATUSES).gather(self.status),
        }
        if all_scores:
            columns |= {f"score_{name}": score(name) for name in self.scores if name != "offensive"}
        return pl.DataFrame(columns)


def _by_house_rules(
    flagged: np.ndarray,
    scores: Mapping[str, np.ndarray],
    thresholds: Mapping[str, float],
    house: Mapping[str, float],
) -> np.ndarray:
    """A named category flags a text by itself; a tolerated one excuses it if no other applies."""
    names = [name for name in CATEGORIES if name in scores]
    applies = np.array([scores[name] >= house.get(name, thresholds[name]) for name in names])
    is_named = np.array([name in house for name in names])
    is_tolerated = np.array([house.get(name, 0) > thresholds[name] for name in names])
    strongest = np.argmax([scores[name] for name in names], axis=0)
    excused = is_tolerated[strongest] & ~applies.any(axis=0)
    return (flagged & ~excused) | applies[is_named].any(axis=0)
