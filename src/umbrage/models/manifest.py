"""The manifest: everything about a model but its weights."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from umbrage.results import OUTPUTS, TARGETS

FORMAT: Literal["umbrage-model"] = "umbrage-model"
FORMAT_VERSION = 1

Probability = Annotated[float, Field(gt=0, le=1)]


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)


class Source(_Part):
    """Data that a model, or one that it learned from, was trained on."""

    name: str
    rows: int
    split: str = ""
    credit: str = ""
    licence: str = ""
    sha256: str = ""


class Calibration(_Part):
    """A runtime's logit becomes `scale * logit + shift`."""

    scale: float = 1.0
    shift: float = 0.0


class Windows(_Part):
    """How a cleaned text longer than `size` characters is read.

    Every window is one more chance of a false alarm, so the worst window's logit is lowered by
    `penalty` times the logarithm of their number.
    """

    size: int = Field(default=400, ge=40)
    overlap: int = Field(default=100, ge=0)
    penalty: float = Field(default=0.5, ge=0)

    @model_validator(mode="after")
    def _advances(self) -> Self:
        if self.overlap > self.size // 2:
            raise ValueError("the overlap is more than half a window")
        return self


class Manifest(_Part):
    """The contents of `manifest.json`; docs/model-folder.md describes each field."""

    format: Literal["umbrage-model"] = FORMAT
    format_version: int = FORMAT_VERSION
    name: str = ""
    version: str = ""
    runtime: str
    extras: tuple[str, ...] = ()
    config: dict[str, Any] = {}
    profile: str
    languages: tuple[str, ...] = ()
    outputs: tuple[str, ...]
    calibration: dict[str, Calibration] = {}
    thresholds: dict[str, Probability] = {}
    span_threshold: Probability = 0.5
    windows: Windows = Windows()
    first_pass_cutoff: Probability | None = None
    perspective_scale: dict[str, list[tuple[float, float]]] = {}
    files: dict[str, str] = {}
    training: dict[str, Any] = {}
    sources: tuple[Source, ...] = ()
    metrics: dict[str, Any] = {}

    @model_validator(mode="after")
    def _knows_its_outputs(self) -> Self:
        if not self.outputs or self.outputs != tuple(n for n in OUTPUTS if n in self.outputs):
            raise ValueError(f"the outputs must be among {', '.join(OUTPUTS)}, in that order")
        if sum(name in self.outputs for name in TARGETS) not in (0, len(TARGETS)):
            raise ValueError("a model has all three targets or none")
        for name in self.outputs:
            self.thresholds.setdefault(name, 0.5)
        return self
