"""What a recipe is given to work with."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import polars as pl
import torch

from umbrage import datasets
from umbrage.models import Model, Source
from umbrage.models.folder import BUNDLED, MANIFEST
from umbrage.printing import say


@dataclass(frozen=True)
class Job:
    """The making of one model folder.

    Attributes:
        train: Examples to learn from, with their texts not yet cleaned.
        validation: Examples for early stopping, calibration and thresholds.
        folder: Where the weights go. It starts empty, also when a run resumes.
        work: Where checkpoints go. It outlasts an interruption, and is deleted at the end.
        sources: The data that has been read so far, for the manifest.
        keys: The `text_key` of each row of the first source, in its order.
        start: A model of the same architecture whose weights to go on from.
        shelf: Where finished members are kept, for other members of the same run to reuse.
        reading: The user's `column`, `label_column`, `positive` and `sheet`, for further files.
    """

    name: str
    train: pl.DataFrame
    validation: pl.DataFrame
    folder: Path
    work: Path
    device: torch.device
    seed: int = 0
    quiet: bool = False
    languages: tuple[str, ...] = ()
    sources: list[Source] = field(default_factory=list)
    keys: pl.Series = field(default_factory=lambda: pl.Series(dtype=pl.String))
    start: Model | None = None
    shelf: Path | None = None
    reading: dict[str, str | None] = field(default_factory=dict)

    def member(self, name: str, **changes: Any) -> "Job":
        """The job of a model that is kept inside this one's folder."""
        return replace(self.helper(name, **changes), folder=self.folder / name)

    def helper(self, name: str, **changes: Any) -> "Job":
        """The job of a model that this one only learns from."""
        work = self.work / name
        fresh = replace(self, name=name, folder=work / "model", work=work, start=None)
        return replace(fresh, **changes)

    def read(self, name: str, split: str = "train") -> pl.DataFrame:
        """A named data set, which the model's manifest and card will then credit."""
        examples = datasets.load(name, split)
        self.credit(named_source(name, split, len(examples)))
        return examples

    def credit(self, *sources: Source) -> None:
        for source in sources:
            if source not in self.sources:
                self.sources.append(source)


def tell(lines: Iterable[str], quiet: bool) -> None:
    for line in () if quiet else lines:
        say(line)


def is_umbrage_model(name: str) -> bool:
    """Whether this names a bundled model or a model folder."""
    return name in BUNDLED or (Path(name).expanduser() / MANIFEST).is_file()


def named_source(name: str, split: str, rows: int) -> Source:
    about = datasets.describe(name)
    return Source(name=name, split=split, rows=rows, credit=about.credit, licence=about.licence)
