"""What a scan has found so far."""

from collections import Counter
from dataclasses import dataclass, field

import polars as pl

from umbrage.scanning.inputs import ELSEWHERE
from umbrage.scanning.judge import Judged


@dataclass
class Summary:
    """Counts of rows. It is saved for resuming, so it holds none of their text."""

    rows: int = 0
    offensive: int = 0
    targeted: int = 0
    blank: int = 0
    elsewhere: int = 0
    defused: int = 0
    targets: dict[str, int] = field(default_factory=dict)
    statuses: dict[str, int] = field(default_factory=dict)

    def add(self, step: Judged) -> None:
        source, batch, verdicts = step
        self.blank += int((source.texts(batch) == "").sum())
        self.elsewhere += int(batch[ELSEWHERE].sum())
        self.rows += verdicts.height
        self.offensive += int(verdicts["offensive"].sum())
        self.targeted += int(verdicts["targeted"].sum())
        self.targets = _counted(self.targets, verdicts["target"])
        self.statuses = _counted(self.statuses, verdicts["status"])


def _counted(counts: dict[str, int], column: pl.Series) -> dict[str, int]:
    return dict(Counter(counts) + Counter(dict(column.drop_nulls().value_counts().rows())))
