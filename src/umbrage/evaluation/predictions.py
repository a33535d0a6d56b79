"""Answers as files: ours written out, and any other system's read in by id."""

from pathlib import Path

import numpy as np
import polars as pl

from umbrage import tables
from umbrage.datasets import YES, columns, labels
from umbrage.datasets.rows import read_rows
from umbrage.errors import InputError
from umbrage.evaluation.answers import Answers, score_column
from umbrage.evaluation.metrics import TASK_OUTPUTS, UNKNOWN, gold_classes
from umbrage.results import OUTPUTS, TARGETS
from umbrage.tables.names import listed

_ANSWER_HEADINGS = (
    "prediction",
    "predictions",
    "predicted",
    "predicted label",
    "pred",
    "offensive",
)
_SCORE_HEADINGS = ("score", "probability", "prob")


def predictions_table(ids: pl.Series, answers: Answers) -> pl.DataFrame:
    """Every level's answer for every row, so that reading it back gives the same metrics."""
    table = {"id": ids}
    for task, classes in answers.classes.items():
        known = pl.Series(classes, dtype=pl.Int64).replace(UNKNOWN, None)
        if task == "c":
            table["target"] = pl.Series(TARGETS).gather(known)
        else:
            table[TASK_OUTPUTS[task][0]] = known.cast(pl.Boolean)
    for output, scores in answers.scores.items():
        table[score_column(output)] = pl.Series(scores).fill_nan(None)
    return pl.DataFrame(table | {"status": answers.status})


def read_predictions(
    path: Path, ids: pl.Series, threshold: float | None = None, positive: str | None = None
) -> Answers:
    """A file with an id and an answer, a score or both. Ids that it lacks count as unjudged."""
    table, notes = _by_id(_own_names(read_rows(path).table), ids, path.name)
    headings = {labels.plain(name): name for name in table.columns}
    score = next((headings[h] for h in _SCORE_HEADINGS if h in headings), None)
    answer = next((headings[h] for h in _ANSWER_HEADINGS if h in headings), None)
    others = [name for name in table.columns if name != score]
    answer = answer or columns.find_label_column(table, others)
    found, _ = columns.read_optional_labels(table, [name for name in others if name != answer])
    scored = {output: score if output == "offensive" else f"score_{output}" for output in OUTPUTS}
    scores = {o: _scores(table, name) for o, name in scored.items() if name in table.columns}

    thresholds = {}
    if answer:
        found["offensive"] = _read_answers(tables.cells(table, answer), answer, positive)
        notes.append(f"Answers in {path.name} from the column '{answer}'.")
        if "offensive" not in scores and found["offensive"].is_between(0, 1, "none").any():
            scores["offensive"], answer = found["offensive"].to_numpy(), None
    if answer and score and _is_confidence(scores["offensive"], found["offensive"].to_numpy()):
        del scores["offensive"]
        notes.append(f"The column '{score}' was not used: it is high for harmless texts too.")
    if "offensive" in scores and (not answer or threshold is not None):
        thresholds["offensive"] = YES if threshold is None else threshold
        known = pl.Series(scores["offensive"]).fill_nan(None)
        found["offensive"] = (known >= thresholds["offensive"]).cast(pl.Float32)
    if not found:
        raise InputError(
            f"{path.name} has no answers. Give it a column 'prediction', 'score', or both."
        )
    said = pl.DataFrame(found)
    classes = {
        t: gold_classes(said, t) for t, outputs in TASK_OUTPUTS.items() if outputs[0] in found
    }
    answered = np.any([known != UNKNOWN for known in classes.values()], axis=0)
    status = pl.Series(np.where(answered, "ok", "no_answer"))
    return Answers(path.name, classes, scores, status, thresholds, notes=tuple(notes))


def _own_names(table: pl.DataFrame) -> pl.DataFrame:
    """In a scanned file the prefixed columns are the answers, and their namesakes the input's."""
    prefixed = [name for name in table.columns if name.startswith(columns.PREFIX)]
    names = {name: name.removeprefix(columns.PREFIX) for name in prefixed}
    return table.drop(set(names.values()) - set(prefixed), strict=False).rename(names)


def _by_id(table: pl.DataFrame, ids: pl.Series, name: str) -> tuple[pl.DataFrame, list[str]]:
    """The file's other columns in the order of `ids`, with nulls for the ids that it lacks."""
    headless = table.width > 1 and "column_1" in table.columns
    column = columns.find_id_column(table) or ("column_1" if headless else None)
    if column is None:
        raise InputError(f"{name} needs a column 'id'. It has: {listed(table.columns)}.")
    # pandas writes 12 as 12.0 in a column that has a gap.
    theirs, ours = (
        values.str.strip_chars().str.replace(r"^(\d+)\.0$", "$1")
        for values in (tables.cells(table, column), ids)
    )
    for where, values in ((name, theirs), ("the labelled data", ours)):
        if len(repeated := values.filter(values.is_duplicated())):
            raise InputError(f"The id '{repeated[0] or ''}' is in {where} more than once.")
    rows = ours.replace_strict(
        theirs, pl.int_range(len(theirs), eager=True), default=None, return_dtype=pl.Int64
    )
    if not rows.count():
        raise InputError(
            f"No id in {name} is in the labelled data, whose first id is '{ours[0]}'. "
            "Without an id column, rows are numbered from 1."
        )
    spare = len(theirs) - rows.count()
    notes = [f"Ids in {name} that have no label: {spare:,}."] if spare else []
    return table.select(pl.exclude(column).gather(rows)), notes


def _read_answers(cells: pl.Series, heading: str, positive: str | None) -> pl.Series:
    """The system may use the data's labels or its own, so --positive is the second resort."""
    try:
        return labels.read_offence(cells, heading)
    except InputError:
        if positive is None:
            raise
        return labels.read_offence(cells, heading, positive)


def _scores(table: pl.DataFrame, column: str) -> np.ndarray:
    scores = labels.read_answers(tables.cells(table, column))
    if scores is None:
        raise InputError(f"The column '{column}' must hold numbers from 0 to 1.")
    return scores.to_numpy()


def _is_confidence(scores: np.ndarray, answers: np.ndarray) -> bool:
    """Many tools give the probability of whichever label they chose, which is never under half."""
    cleared = scores[answers < YES]
    flagged = scores[answers >= YES]
    overlap = len(cleared) > 0 and not cleared.max() < flagged.min(initial=1)
    return overlap and not (scores < YES).any()
