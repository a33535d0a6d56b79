"""What decides a scan's result, besides its input."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Reading:
    """How the files are read."""

    column: str | None = None
    sheet: str | None = None
    format: str | None = None


@dataclass(frozen=True)
class Judging:
    """How the texts are judged, and what is said about each."""

    model: str = "default"
    threshold: float | None = None
    policy: Path | None = None
    all_scores: bool = False
    spans: bool = False
    censor: bool = False
