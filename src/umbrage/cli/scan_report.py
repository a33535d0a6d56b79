"""What `umbrage scan` shows to the person who runs it."""

import heapq
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table
from rich.text import Text

from umbrage.printing import printable, say
from umbrage.results import STATUSES, TARGETS
from umbrage.scanning.inputs import Input
from umbrage.scanning.judge import MASKED, Judged
from umbrage.scanning.summary import Summary

_WORST_ROWS = 10
_SHOWN_LENGTH = 300
_SECONDS_BETWEEN_LINES = 10
_MEANINGS = {
    "too_long": " (not judged)",
    "unsupported_language": " (not judged)",
    "rule": " (decided by the policy)",
}


class Flagged(NamedTuple):
    score: float
    place: str
    verdict: str
    text: str


def say_inputs(inputs: Sequence[Input]) -> None:
    for column, files in Counter(source.column for source in inputs).items():
        first = next(source for source in inputs if source.column == column)
        place = f"{files:,} files" if files > 1 else first.name
        if files == 1 and first.table.part:
            place = f"'{first.table.part}' in {place}"
        say(f"Empty: {place}." if column is None else f"Reading the column '{column}' of {place}.")


@contextmanager
def progress(inputs: Sequence[Input]) -> Iterator[Callable[[int], None]]:
    """A bar on a terminal, and a line now and then in a log. A pipe has no known end."""
    total = sum(source.table.rows for source in inputs)
    known = inputs[0].path is not None
    bar = Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    task = bar.add_task("Scanning", total=total)
    said_at: float | None = None

    def show(done: int) -> None:
        nonlocal said_at
        if said_at is None:
            said_at = time.monotonic()
            if done:
                say(f"Resuming after {done:,} of {total:,} rows.")
            if known and sys.stderr.isatty():
                bar.start()
        elif (
            known
            and not bar.live.is_started
            and time.monotonic() > said_at + _SECONDS_BETWEEN_LINES
        ):
            said_at = time.monotonic()
            say(f"{done:,} of {total:,} rows")
        bar.update(task, completed=done)

    try:
        yield show
    finally:
        bar.live.stop()


def say_summary(summary: Summary, output: Path | None) -> None:
    share = f" ({summary.offensive / summary.rows:.1%})" if summary.rows else ""
    say(f"Scanned {_counted(summary.rows, 'row')}: {summary.offensive:,} offensive{share}.")
    if summary.targeted:
        targets = [
            f"{name} {summary.targets[name]:,}" for name in TARGETS if name in summary.targets
        ]
        say(f"Targeted: {summary.targeted:,}" + (f" ({', '.join(targets)})." if targets else "."))
    if statuses := [name for name in STATUSES if name in summary.statuses]:
        counts = (
            f"{name} {summary.statuses[name]:,}{_MEANINGS.get(name, '')}" for name in statuses
        )
        say(f"Status: {', '.join(counts)}.")
    if summary.blank:
        say(f"Counted as clean: {_counted(summary.blank, 'row')} with no text.")
    if summary.elsewhere:
        rows = _counted(summary.elsewhere, "row")
        say(f"Read another field in {rows} where the text column was empty or cut short.")
    if summary.defused:
        cells = _counted(summary.defused, "cell")
        say(f"Put an apostrophe before {cells} that a spreadsheet would run as a formula.")
    if output:
        say(f"Wrote {output}.")


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def print_each(steps: Iterable[Judged]) -> None:
    for step in steps:
        for row in _with_texts(step).iter_rows(named=True):
            score = "    " if row["score"] is None else f"{row['score']:.2f}"
            print(f"{score}  {_verdict(row):<22}  {_one_line(row['text'])}", flush=True)


def worst_rows(steps: Iterable[Judged], name_sources: bool) -> list[Flagged]:
    worst: list[Flagged] = []
    done: Counter[str] = Counter()
    for step in steps:
        name = step.source.name
        rows = _with_texts(step).with_row_index("row", done[name] + 1).filter("offensive")
        done[name] += step.batch.height
        for row in rows.top_k(_WORST_ROWS, by="score").iter_rows(named=True):
            place = f"{name}:{row['row']}" if name_sources else str(row["row"])
            worst.append(Flagged(row["score"], place, _verdict(row), _one_line(row["text"])))
        worst = heapq.nlargest(_WORST_ROWS, worst)
    return worst


def print_worst(worst: Sequence[Flagged]) -> None:
    if not worst:
        return
    table = Table("Row", "Score", "Verdict", "Text", box=None, title="The worst rows")
    for score, place, verdict, text in worst:
        table.add_row(Text(printable(place)), f"{score:.2f}", verdict, Text(text))
    Console().print(table)
    say("Add -o FILE to save every row.")


def _with_texts(step: Judged) -> pl.DataFrame:
    texts = step.source.texts(step.batch)
    if MASKED in step.verdicts.columns:
        texts = step.verdicts[MASKED].fill_null(texts)
    return step.verdicts.with_columns(text=texts)


def _verdict(row: dict[str, Any]) -> str:
    if row["offensive"] is None:
        return str(row["target"] or row["status"])
    if not row["offensive"]:
        return "not offensive"
    return f"offensive, {row['target']}" if row["target"] else "offensive"


def _one_line(text: str) -> str:
    line = printable(" ".join(text[:_SHOWN_LENGTH].split()))
    return line + "…" if len(text) > _SHOWN_LENGTH else line
