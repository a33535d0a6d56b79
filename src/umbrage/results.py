"""The words that every part shares: output names, statuses and the result of judging a text."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

Level = Literal["a", "b", "c"]
Status = Literal["ok", "too_long", "unsupported_language", "rule"]

TARGETS = ("individual", "group", "other")
CATEGORIES = ("profanity", "insult", "threat", "identity_attack", "sexual", "severe")
OUTPUTS = ("offensive", "targeted", *TARGETS, *CATEGORIES)
LEVEL_OUTPUTS: Mapping[Level, tuple[str, ...]] = {
    "a": ("offensive",),
    "b": ("targeted",),
    "c": TARGETS,
}

STATUSES: tuple[Status, ...] = ("ok", "too_long", "unsupported_language", "rule")
VERDICT_COLUMNS = ("offensive", "score", "targeted", "target", "categories", "status")

MAX_TEXT_LENGTH = 1_000_000


class Span(NamedTuple):
    """Character offsets into the original text; `end` is exclusive."""

    start: int
    end: int


def restyled(text: str, spans: Iterable[Span], style: Callable[[str], str]) -> str:
    """The text with `style` applied to each of the spans, which are in order."""
    parts, done = [], 0
    for start, end in spans:
        parts += [text[done:start], style(text[start:end])]
        done = end
    return "".join([*parts, text[done:]])


@dataclass(frozen=True, slots=True)
class Result:
    """The verdict on one text.

    Attributes:
        offensive: None when the text was not judged, or the model has no such output.
        score: The probability that people would call the text offensive.
        targeted: Whether it is aimed at someone; None unless it is offensive.
        target: "individual", "group" or "other"; None unless it is targeted.
        categories: The kinds of offence; empty unless it is offensive.
        status: "ok", why the text was not judged, or "rule" when a policy's word list decided.
        scores: Every output of the model by name, whatever the verdict.
    """

    offensive: bool | None
    score: float | None
    targeted: bool | None
    target: str | None
    categories: tuple[str, ...]
    status: Status
    scores: Mapping[str, float]


def pick_target(scores: Mapping[str, np.ndarray], thresholds: Mapping[str, float]) -> np.ndarray:
    """Indices into TARGETS. Dividing by its threshold gives a rare target a fair chance."""
    return np.argmax([scores[name] / thresholds[name] for name in TARGETS], axis=0)
