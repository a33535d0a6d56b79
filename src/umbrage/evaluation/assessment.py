"""One or more systems' answers measured against labelled data."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from umbrage import tables
from umbrage.datasets import Labelled, text_key
from umbrage.errors import InputError
from umbrage.evaluation.answers import Answers
from umbrage.evaluation.curves import Curve, Cut
from umbrage.evaluation.metrics import (
    TASK_CLASSES,
    TASK_OUTPUTS,
    UNKNOWN,
    Difference,
    Metrics,
    compare,
    gold_by_task,
    measure,
)
from umbrage.models import Source
from umbrage.results import LEVEL_OUTPUTS

MOST_GROUPS = 60


@dataclass(frozen=True)
class Assessment:
    """One system's results, by task. `groups` go by column, then task, then the column's value."""

    answers: Answers
    metrics: dict[str, Metrics]
    groups: dict[str, dict[str, dict[str, Metrics]]]
    against_first: dict[str, Difference]
    cuts: dict[str, Cut | None]
    unjudged: dict[str, int]
    trained_on_data: bool


class Evaluation:
    """`wanted` may hold a "precision" and a "recall" for which to find level A's threshold."""

    def __init__(
        self,
        data: Labelled,
        systems: Sequence[Answers],
        groups: Mapping[str, pl.Series] | None = None,
        wanted: Mapping[str, float] | None = None,
    ) -> None:
        self.data = data
        self.gold = gold_labels(data)
        self.groups = groups or {}
        self.wanted = wanted or {}
        self.assessments = [self._assess(answers, systems[0]) for answers in systems]

    def judged(self, answers: Answers, task: str) -> np.ndarray:
        """The rows with both a label and an answer."""
        return (self.gold[task] != UNKNOWN) & (answers.classes[task] != UNKNOWN)

    def scored(self, answers: Answers, task: str) -> tuple[np.ndarray, np.ndarray] | None:
        """The labels and scores of a yes-or-no task, if there are scores and both classes."""
        scores = answers.scores.get(TASK_OUTPUTS[task][0])
        if task == "c" or scores is None or task not in self.gold:
            return None
        rows = (self.gold[task] != UNKNOWN) & ~np.isnan(scores)
        gold = self.gold[task][rows]
        return (gold, scores[rows]) if 0 < gold.sum() < len(gold) else None

    def curve(self, answers: Answers, task: str) -> Curve | None:
        """What each threshold would give, with any policy still in force."""
        if task == "a" and answers.ruled is not None:
            answers = replace(answers, scores={"offensive": answers.ruled})
        scored = self.scored(answers, task)
        return Curve.of(*scored) if scored else None

    def as_dict(self) -> dict[str, Any]:
        """For JSON: the first system at the top, and any others under `compared_with`."""
        first, *others = (self._as_dict(assessment) for assessment in self.assessments)
        data = self.data
        about = {"data": data.name, "split": data.split or None, "rows": len(data.examples)}
        return about | first | {"compared_with": others}

    def _as_dict(self, assessment: Assessment) -> dict[str, Any]:
        answers, results = assessment.answers, asdict(assessment)
        metrics = results["metrics"]
        return {
            "model": answers.name,
            "checksum": answers.checksum,
            "sources": [source.model_dump() for source in answers.sources],
            "trained_on_data": assessment.trained_on_data,
            "thresholds": dict(answers.thresholds),
            "unjudged": sum(assessment.unjudged.values()),
            "unjudged_by_status": assessment.unjudged,
            "levels": {task: m for task, m in metrics.items() if task in LEVEL_OUTPUTS},
            "categories": {task: m for task, m in metrics.items() if task not in LEVEL_OUTPUTS},
            "groups": results["groups"],
            "threshold_for": results["cuts"],
            "against_first": results["against_first"],
        }

    def _assess(self, answers: Answers, first: Answers) -> Assessment:
        unjudged = Counter(status for status in answers.status if status not in ("ok", "rule"))
        tasks = [t for t in self.gold if t in answers.classes and self.judged(answers, t).any()]
        if not tasks:
            raise InputError(self._why_nothing(answers, unjudged))
        return Assessment(
            answers,
            {task: self._measure(answers, task, self.judged(answers, task)) for task in tasks},
            {
                column: {task: self._by_group(answers, task, values) for task in tasks}
                for column, values in self.groups.items()
            },
            {} if answers is first else self._compare(first, answers, tasks),
            self._cuts(answers),
            dict(unjudged),
            is_among(Source(**self.data.source()), answers.sources),
        )

    def _measure(self, answers: Answers, task: str, rows: np.ndarray) -> Metrics:
        return measure(self.gold[task][rows], answers.classes[task][rows], TASK_CLASSES[task])

    def _by_group(self, answers: Answers, task: str, values: pl.Series) -> dict[str, Metrics]:
        judged = self.judged(answers, task)
        sizes = Counter(values.filter(judged))
        largest = sorted(value for value, _ in sizes.most_common(MOST_GROUPS))
        return {v: self._measure(answers, task, judged & (values == v).to_numpy()) for v in largest}

    def _compare(self, first: Answers, second: Answers, tasks: list[str]) -> dict[str, Difference]:
        found = {}
        for task in (task for task in tasks if task in first.classes):
            rows = self.judged(first, task) & self.judged(second, task)
            if rows.any():
                gold, one, other = self.gold[task], first.classes[task], second.classes[task]
                found[task] = compare(gold[rows], one[rows], other[rows], len(TASK_CLASSES[task]))
        return found

    def _cuts(self, answers: Answers) -> dict[str, Cut | None]:
        if not self.wanted:
            return {}
        if (curve := self.curve(answers, "a")) is None:
            raise InputError(
                "--precision and --recall need offensive and harmless texts, "
                f"and a score for them from {answers.name}."
            )
        finders = {"precision": curve.for_precision, "recall": curve.for_recall}
        return {goal: finders[goal](level) for goal, level in self.wanted.items()}

    def _why_nothing(self, answers: Answers, unjudged: Counter[str]) -> str:
        if unjudged and self.gold.keys() & answers.classes.keys():
            return f"{answers.name} judged none of the labelled texts ({', '.join(unjudged)})."
        has, gives = (
            ", ".join(TASK_CLASSES[task][1] if task != "c" else "target" for task in tasks)
            for tasks in (self.gold, answers.classes)
        )
        return f"Nothing to measure: the labels are for {has}, but {answers.name} gives {gives}."


def is_among(data: Source, sources: Sequence[Source]) -> bool:
    """Whether a model's sources have this set of texts, or this split of a named set."""
    return any(
        source.sha256 == data.sha256
        or (bool(data.split) and source.name == data.name and data.split in source.split)
        for source in sources
    )


def gold_labels(data: Labelled) -> dict[str, np.ndarray]:
    gold = gold_by_task(data.examples)
    if not gold:
        raise InputError(f"{data.name} has no labels.")
    return gold


def group_values(data: Labelled, column: str) -> pl.Series:
    """Each row's group. Spellings such as "News" and "news." are one, under the commonest."""
    cells = tables.cells(data.table, tables.find_column(data.table, column))
    value = pl.first().str.strip_chars().fill_null("").replace("", "(blank)")
    key = text_key(value.str.normalize("NFKC")).str.strip_chars_end(".")
    return cells.to_frame().select(value.mode().min().over(key)).to_series()
