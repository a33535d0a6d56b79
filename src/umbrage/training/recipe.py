"""What a recipe is: default settings, and a function that writes weights."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from os import PathLike, fspath
from typing import Any, Generic, Self, TypeVar

import polars as pl
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from umbrage.errors import InputError
from umbrage.models import Manifest
from umbrage.results import Level
from umbrage.training.job import Job
from umbrage.training.splits import hold_out


class Settings(BaseModel):
    """The settings of every recipe. A recipe's own class adds to them."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    seed: int = Field(default=0, ge=0, lt=2**32)
    validation_share: float = Field(default=0.2, gt=0, lt=1)
    # Off, scores are the classifier's own and every threshold is 0.5.
    calibrate: bool = True
    # For data whose language is not recognised.
    languages: tuple[str, ...] = ()

    @field_validator("languages")
    @classmethod
    def _codes(cls, languages: tuple[str, ...]) -> tuple[str, ...]:
        if not all(len(code) == 2 and code.isalpha() for code in languages):
            raise ValueError("give two-letter ISO 639-1 codes, such as de,en")
        return tuple(code.lower() for code in languages)

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """A copy with changes, which may be given as they are typed on a command line."""
        known = type(self).model_fields
        changes = {name.replace("-", "_"): value for name, value in changes.items()}
        for name, value in changes.items():
            if name not in known:
                raise InputError(f"There is no setting '{name}'. Choose from: {', '.join(known)}.")
            if isinstance(value, PathLike):
                changes[name] = fspath(value)
            if isinstance(getattr(self, name), tuple) and isinstance(value, str):
                changes[name] = [part.strip() for part in value.split(",") if part.strip()]
        try:
            return self.model_validate({**dict(self), **changes})
        except ValidationError as error:
            fault = error.errors()[0]
            setting = f"The setting '{fault['loc'][0]}'" if fault["loc"] else "A setting"
            reason = fault["msg"].removeprefix("Value error, ")
            raise InputError(f"{setting} is wrong: {reason}.") from error


S = TypeVar("S", bound=Settings)


def _by_share(examples: pl.DataFrame, settings: Settings) -> tuple[pl.DataFrame, pl.DataFrame]:
    return hold_out(examples, settings.validation_share)


@dataclass(frozen=True)
class Recipe(Generic[S]):
    """A way to train a model.

    Attributes:
        fit: Writes weights into the job's folder and returns a manifest with at least the runtime,
            profile and outputs. An output that it calibrates itself keeps its threshold too.
        split: Divides the user's examples into training and validation.
    """

    name: str
    summary: str
    settings: S
    fit: Callable[[Job, S], Manifest]
    split: Callable[[pl.DataFrame, S], tuple[pl.DataFrame, pl.DataFrame]] = _by_share

    @property
    def level(self) -> Level:
        """The level that it learns; A, if it learns several."""
        return getattr(self.settings, "level", "a")

    def using(self, /, **changes: Any) -> "Recipe[S]":
        return Recipe(self.name, self.summary, self.settings.changed(changes), self.fit, self.split)
