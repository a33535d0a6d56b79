"""The page that `umbrage evaluate --report` writes."""

from collections.abc import Iterator

import numpy as np

from umbrage.evaluation import summary
from umbrage.evaluation.answers import Answers
from umbrage.evaluation.assessment import Assessment, Evaluation
from umbrage.evaluation.charts import line_chart
from umbrage.evaluation.curves import Curve, calibration
from umbrage.evaluation.metrics import TASK_CLASSES, TASK_OUTPUTS
from umbrage.evaluation.page import Html, page, paragraphs, side_by_side, table, tag
from umbrage.evaluation.summary import Table

_THRESHOLDS = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
_MISTAKES_A_CLASS = 10
_LONGEST_QUOTE = 400


def report_page(evaluation: Evaluation, quote_texts: bool = True) -> str:
    data = evaluation.data
    parts = paragraphs([*summary.provenance(data), summary.RANGES])
    for assessment in evaluation.assessments:
        parts.append(tag("h3", assessment.answers.name))
        if caution := summary.caution(evaluation, assessment):
            parts.append(tag("p", caution, class_="caution"))
        parts += paragraphs(summary.about(evaluation, assessment))
        parts += paragraphs(summary.threshold_advice(evaluation, assessment))
    parts += map(table, summary.comparison_tables(evaluation))
    for task in evaluation.gold:
        parts += _task(evaluation, task, quote_texts)
    return page(f"Evaluation on {summary.data_name(data)}", parts)


def _task(evaluation: Evaluation, task: str, quote_texts: bool) -> Iterator[Html]:
    assessments = [a for a in evaluation.assessments if task in a.metrics]
    if assessments:
        yield tag("h2", summary.title(task))
    for assessment in assessments:
        metrics = assessment.metrics[task]
        yield tag("h3", assessment.answers.name)
        yield tag("p", summary.headline(evaluation, assessment, task))
        yield side_by_side(
            map(table, (summary.class_table(metrics), summary.confusion_table(metrics)))
        )
        yield from map(table, summary.group_tables(assessment, task))
    yield from _curves(evaluation, assessments, task)
    for answers in (assessment.answers for assessment in assessments):
        if (mistakes := _mistakes(evaluation, answers, task, quote_texts)).rows:
            yield table(mistakes)


def _curves(evaluation: Evaluation, assessments: list[Assessment], task: str) -> Iterator[Html]:
    precision_recall, calibrated, thresholds = {}, {}, []
    for answers in (assessment.answers for assessment in assessments):
        scored, curve = evaluation.scored(answers, task), evaluation.curve(answers, task)
        if scored and curve:
            said, true, gap = calibration(*scored)
            name = f"{answers.name}: average precision {curve.average_precision:.3f}"
            precision_recall[name] = curve.recall, curve.precision
            calibrated[f"{answers.name}: mean gap {gap:.3f}"] = said, true
            thresholds.append(table(_threshold_table(curve, answers.name)))
    if thresholds:
        truth = f"Share labelled {TASK_CLASSES[task][1]}"
        charts = [
            line_chart("Precision and recall", precision_recall, ("Recall", "Precision")),
            line_chart("Calibration", calibrated, ("Score", truth), diagonal=True),
        ]
        rows = [charts + thresholds] if len(thresholds) == 1 else [charts, thresholds]
        yield from map(side_by_side, rows)


def _threshold_table(curve: Curve, name: str) -> Table:
    rows = [
        [
            f"{cut.threshold:.2f}",
            "-" if cut.precision is None else f"{cut.precision:.3f}",
            f"{cut.recall:.3f}",
            f"{cut.flagged:.1%}",
        ]
        for cut in map(curve.at, _THRESHOLDS)
    ]
    return Table(f"Thresholds of {name}", ["From", "Precision", "Recall", "Flagged"], rows)


def _mistakes(evaluation: Evaluation, answers: Answers, task: str, quote_texts: bool) -> Table:
    """For each true class, the wrong answers that gave it the lowest probability."""
    gold, said, names = evaluation.gold[task], answers.classes[task], TASK_CLASSES[task]
    scores = [answers.scores[output] for output in TASK_OUTPUTS[task] if output in answers.scores]
    wrong = evaluation.judged(answers, task) & (gold != said)
    beliefs = scores if task == "c" else [1 - scores[0], scores[0]] if scores else []
    ranked = len(beliefs) == len(names)
    rows = []
    for true, name in enumerate(names):
        found = np.flatnonzero(wrong & (gold == true))
        found = found[np.argsort(beliefs[true][found], kind="stable")] if ranked else found
        for row in found[:_MISTAKES_A_CLASS].tolist():
            text, id_ = (evaluation.data.examples[c][row] or "" for c in ("text", "id"))
            quote = [text[:_LONGEST_QUOTE] + "…" * (len(text) > _LONGEST_QUOTE)] * quote_texts
            score = f"{beliefs[said[row] if task == 'c' else 1][row]:.3f}" if ranked else "-"
            rows.append([id_, *quote, name, names[said[row]], score])
    header = ["Id", *["Text"] * quote_texts, "Label", "Answer", "Score"]
    which = "The most confident mistakes" if ranked else "The first mistakes"
    return Table(f"{which} of {answers.name}", header, rows, words=1 + quote_texts)
