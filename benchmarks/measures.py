"""Table cells from a system's answers, which have the labels beside them as `gold_NAME`."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from sklearn.metrics import roc_auc_score

from umbrage.datasets import YES
from umbrage.evaluation import curves, metrics
from umbrage.results import TARGETS

EVERY_ROW = pl.lit(True)


class Measure(NamedTuple):
    """A row of a table. A system that lacks the column `needs` gets an empty cell."""

    label: str
    needs: str
    of: Callable[[pl.DataFrame], str]
    where: pl.Expr = EVERY_ROW

    def row(self, answers: Iterable[pl.DataFrame]) -> list[str]:
        parts = [said.filter(self.where) for said in answers]
        cells = [self.of(said) if self.needs in said and len(said) else "" for said in parts]
        return [self.label, f"{len(parts[0]):,}", *cells]


def gold(output: str) -> pl.Expr:
    return pl.col(f"gold_{output}") >= YES


def macro_f1(label: str, output: str = "offensive") -> Measure:
    def of(said: pl.DataFrame) -> str:
        return _with_interval(_labels(said, output), said[output].to_numpy(), ("no", "yes"))

    return Measure(label, output, of, gold(output).is_not_null())


def target_f1(label: str) -> Measure:
    def of(said: pl.DataFrame) -> str:
        true = said.select(f"gold_{name}" for name in TARGETS).to_numpy().argmax(axis=1)
        # No target means "not flagged", so a text that was not judged gets a wrong one.
        wrong = (true + 1) % len(TARGETS)
        return _with_interval(true, np.where(said["judged"], said["target"], wrong), TARGETS)

    return Measure(label, "target", of, gold(TARGETS[0]).is_not_null())


def accuracy(label: str, output: str, where: pl.Expr = EVERY_ROW) -> Measure:
    return _share(label, output, pl.col(output) == gold(output), where)


def flagged(label: str, where: pl.Expr = EVERY_ROW) -> Measure:
    return _share(label, "offensive", pl.col("offensive"), where, digits=2)


def not_judged() -> Measure:
    return Measure("Not judged", "judged", lambda said: f"{(~said['judged']).sum():,}")


def area_under_curve(label: str, output: str = "offensive") -> Measure:
    return _on_scores(label, output, lambda true, scores: f"{roc_auc_score(true, scores):.3f}")


def calibration_error(label: str) -> Measure:
    return _on_scores(label, "offensive", lambda *both: f"{curves.calibration(*both)[-1]:.3f}")


def precision_and_recall(label: str, threshold: float | None = None) -> Measure:
    """At a threshold, or of the system's own verdicts."""

    def of(said: pl.DataFrame) -> str:
        raised = said["offensive"] if threshold is None else said["score_offensive"] >= threshold
        true = pl.Series(_labels(said, "offensive"))
        shares = (true.filter(raised).mean(), raised.filter(true).mean())
        return " / ".join("-" if share is None else f"{share:.2f}" for share in shares)

    return Measure(label, "offensive", of)


def character_f1(true: Sequence[Sequence[int]], found: Sequence[Sequence[int]]) -> float:
    """SemEval-2021's measure for one text. Finding nothing where there is nothing scores 1."""
    first, second = ({at for span in spans for at in range(*span)} for spans in (true, found))
    return 2 * len(first & second) / (len(first) + len(second)) if first or second else 1.0


def _labels(said: pl.DataFrame, output: str) -> np.ndarray:
    return said.select(gold(output)).to_series().to_numpy()


def _share(label: str, needs: str, counts: pl.Expr, where: pl.Expr, digits: int = 1) -> Measure:
    return Measure(label, needs, lambda s: f"{s.select(counts.mean()).item():.{digits}%}", where)


def _on_scores(label: str, output: str, cell: Callable[[np.ndarray, np.ndarray], str]) -> Measure:
    def of(said: pl.DataFrame) -> str:
        true = _labels(said, output)
        return cell(true, said[f"score_{output}"].to_numpy()) if 0 < true.mean() < 1 else ""

    return Measure(label, f"score_{output}", of, gold(output).is_not_null())


def _with_interval(true: np.ndarray, predicted: np.ndarray, classes: Sequence[str]) -> str:
    found = metrics.measure(true, predicted, classes)
    low, high = found.macro_f1_interval
    return f"{found.macro_f1:.3f} ({low:.3f} to {high:.3f})"
