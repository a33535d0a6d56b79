"""An evaluation in words and tables, for the terminal and the report alike."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from umbrage.datasets import Labelled
from umbrage.evaluation.assessment import MOST_GROUPS, Assessment, Evaluation
from umbrage.evaluation.metrics import UNKNOWN, Interval, Metrics

RANGES = "Ranges are 95% intervals."
_LEVEL_TITLES = {
    "a": "Level A: offensive or not",
    "b": "Level B: targeted or not",
    "c": "Level C: the target",
}


@dataclass(frozen=True)
class Table:
    """The first `words` columns hold words, and the rest figures."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    words: int = 1

    def as_text(self) -> str:
        """Aligned plain text, never cut or wrapped to fit a terminal."""
        rows = [[" ".join(cell.split()) for cell in row] for row in (self.header, *self.rows)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = [f"  {self.title}"] if self.title else []
        for row in rows:
            cells = (
                cell.ljust(width) if i < self.words else cell.rjust(width)
                for i, (cell, width) in enumerate(zip(row, widths, strict=True))
            )
            lines.append("  " + "  ".join(cells))
        return "\n" + "\n".join(lines)


def outline(evaluation: Evaluation) -> Iterator[str | Table]:
    """What the terminal shows."""
    for assessment in evaluation.assessments:
        yield f"{assessment.answers.name} on {data_name(evaluation.data)}"
        yield from about(evaluation, assessment)
        if warning := caution(evaluation, assessment):
            yield f"Warning: {warning}"
        for task, metrics in assessment.metrics.items():
            yield f"\n{title(task)}\n  {headline(evaluation, assessment, task)}"
            yield from (class_table(metrics), confusion_table(metrics))
            yield from group_tables(assessment, task)
        yield ""
        yield from threshold_advice(evaluation, assessment)
    yield from comparison_tables(evaluation)
    yield RANGES


def title(task: str) -> str:
    return _LEVEL_TITLES.get(task, f"Category: {task}")


def data_name(data: Labelled) -> str:
    return f"{data.name} ({data.split})" if data.split else data.name


def provenance(data: Labelled) -> list[str]:
    credit = f" Credit: {data.credit}. Licence: {data.licence}." if data.credit else ""
    return [f"{len(data.examples):,} texts.{credit}", *data.notes]


def about(evaluation: Evaluation, assessment: Assessment) -> Iterator[str]:
    """What was measured, and what to bear in mind."""
    answers = assessment.answers
    if answers.checksum:
        yield f"Checksum: {answers.checksum}"
        sources = (f"{s.name} ({s.split})" if s.split else s.name for s in answers.sources)
        yield f"Trained on: {', '.join(sources) or 'not recorded'}."
    yield from answers.notes
    if "offensive" in answers.thresholds:
        yield f"Threshold: {answers.thresholds['offensive']:.4g}."
    reasons = ", ".join(f"{count:,} {status}" for status, count in assessment.unjudged.items())
    total = f"{sum(assessment.unjudged.values()):,} of {len(evaluation.data.examples):,}"
    yield f"Rows not judged: {total}" + (
        f" ({reasons}); no figure counts them." if reasons else "."
    )


def caution(evaluation: Evaluation, assessment: Assessment) -> str | None:
    name = data_name(evaluation.data)
    if assessment.trained_on_data:
        return f"{name} is among this model's training data: these figures flatter it."
    if not evaluation.data.split and name in (s.name for s in assessment.answers.sources):
        return f"This model was trained on another version of {name}: shared rows flatter it."
    return None


def headline(evaluation: Evaluation, assessment: Assessment, task: str) -> str:
    metrics = assessment.metrics[task]
    labelled = int((evaluation.gold[task] != UNKNOWN).sum())
    rows = f"{metrics.rows:,}" + (f" of {labelled:,}" if labelled > metrics.rows else "")
    accuracy = f"accuracy {_ranged(metrics.accuracy, metrics.accuracy_interval)}"
    if _one_class(metrics):
        return f"{rows} rows, all of one class, so only accuracy tells: {accuracy}."
    return f"{rows} rows: macro-F1 {_macro_f1(metrics)}, {accuracy}."


def class_table(metrics: Metrics) -> Table:
    rows = [
        [name, f"{c.precision:.3f}", f"{c.recall:.3f}", f"{c.f1:.3f}", f"{c.support:,}"]
        for name, c in metrics.classes.items()
    ]
    return Table("", ["Class", "Precision", "Recall", "F1", "Rows"], rows)


def confusion_table(metrics: Metrics) -> Table:
    rows = [
        [name, *(f"{count:,}" for count in counts)]
        for name, counts in zip(metrics.classes, metrics.confusion, strict=True)
    ]
    return Table("", ["Label \\ answer", *metrics.classes], rows)


def group_tables(assessment: Assessment, task: str) -> Iterator[Table]:
    classes = list(assessment.metrics[task].classes)
    for column, by_task in assessment.groups.items():
        rows = [
            [
                value,
                f"{metrics.rows:,}",
                _ranged(metrics.accuracy, metrics.accuracy_interval),
                "-" if _one_class(metrics) else f"{metrics.macro_f1:.3f}",
                *(f"{c.recall:.3f}" if c.support else "-" for c in metrics.classes.values()),
            ]
            for value, metrics in by_task[task].items()
        ]
        shown = sum(metrics.rows for metrics in by_task[task].values())
        part = f" (the {MOST_GROUPS} largest groups)" * (shown < assessment.metrics[task].rows)
        header = [column, "Rows", "Accuracy", "Macro-F1", *(f"Recall: {name}" for name in classes)]
        yield Table(f"By {column}{part}", header, rows)


def threshold_advice(evaluation: Evaluation, assessment: Assessment) -> Iterator[str]:
    for goal, cut in assessment.cuts.items():
        wanted = f"{goal} {evaluation.wanted[goal]:g}"
        if cut is None:
            yield f"No threshold gives {wanted} on this data."
        else:
            yield (
                f"For {wanted}, use --threshold {cut.threshold}: on this data it gives precision "
                f"{cut.precision:.3f} and recall {cut.recall:.3f}, and flags {cut.flagged:.1%}."
            )


def comparison_tables(evaluation: Evaluation) -> Iterator[Table]:
    first, *others = evaluation.assessments
    for other in others:
        rows = []
        for task, gain in other.against_first.items():
            low, high = gain.interval
            verdict = "better" if low > 0 else "worse" if high < 0 else "no clear difference"
            figures = f"{gain.macro_f1:+.3f} ({low:+.3f} to {high:+.3f})"
            rows.append([title(task), verdict, figures, f"{gain.p_value:.3f}", f"{gain.rows:,}"])
        yield Table(
            f"{other.answers.name} against {first.answers.name}, by a paired bootstrap",
            ["Task", "Verdict", "Macro-F1 gain", "p", "Rows"],
            rows,
            words=2,
        )


def _one_class(metrics: Metrics) -> bool:
    return sum(c.support > 0 for c in metrics.classes.values()) == 1


def _macro_f1(metrics: Metrics) -> str:
    return _ranged(metrics.macro_f1, metrics.macro_f1_interval)


def _ranged(value: float, interval: Interval) -> str:
    return f"{value:.3f} ({interval[0]:.3f} to {interval[1]:.3f})"
