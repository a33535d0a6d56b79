"""The settings of `adapt`, and the choices that follow from the amount of data."""

import polars as pl
from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from umbrage.training.recipe import Settings

# From this many rows, a share of them is enough for a steady figure.
_PLENTY = 3_000
# Up to this many characters, five fits take about two minutes on two cores.
_CHEAP = 10_000


class AdaptSettings(Settings):
    """A setting that is None is chosen for the base and the data."""

    base: str = Field(default="default", min_length=1)
    validation_share: float = Field(default=0.1, gt=0, lt=1)
    # One fold is no cross-validation: `validation_share` of the rows are held out for good.
    folds: int | None = Field(default=None, ge=1, le=10)
    epochs: PositiveInt | None = None
    batch_size: int = Field(default=16, ge=2)
    learning_rate: PositiveFloat | None = None
    # Generated texts on which the base's own answers are learned again.
    replay: NonNegativeInt | None = None
    max_tokens: int = Field(default=128, ge=4)

    def folds_for(self, examples: pl.DataFrame) -> int:
        if self.folds:
            return self.folds
        if len(examples) >= _PLENTY:
            return 1
        return 5 if examples["text"].str.len_chars().sum() <= _CHEAP else 3

    def epochs_for(self, rows: int, from_scratch: bool) -> int:
        """Few rows need more passes to add up to enough steps, and so does a new classifier."""
        wanted = (9_000 if from_scratch else 2_400) / rows
        least = 3 if rows < _PLENTY else 2 if rows < 20_000 else 1
        return self.epochs or min(max(round(wanted), least), 8)

    def replay_for(self, rows: int) -> int:
        """How much to replay beside `rows` lessons from the user's data."""
        return min(max(rows // 3, 400), 10_000) if self.replay is None else self.replay
