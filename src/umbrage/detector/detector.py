"""The library's front door."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import compress, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from umbrage.detector.inputs import as_column, as_text, each_text
from umbrage.detector.spans import masked, merged, offending_spans, spans_column
from umbrage.detector.verdicts import Verdicts
from umbrage.errors import InputError
from umbrage.models import load_model
from umbrage.policy import Policy
from umbrage.results import MAX_TEXT_LENGTH, STATUSES, Result, Span
from umbrage.text import Texts, clean
from umbrage.text.batches import as_list, distinct, in_parallel, joined, lengths, select
from umbrage.text.language import english_parts, unsupported
from umbrage.text.normalise import standard

if TYPE_CHECKING:
    import polars as pl

# Below both of these, a plain list is quicker than Polars.
_FEW_TEXTS, _FEW_CHARACTERS = 200, 15_000
_BATCH_ROWS = 65_536
_BATCH_CHARACTERS = 8_000_000
# Each of these is kept with its offsets, at about 80 bytes.
_LOCATED_CHARACTERS = 100_000
_TEXTS_A_TASK = (4096, 32_768)
# English inside foreign text has lost its context, so only a plain case counts.
_UNMISTAKABLE = 0.85


class Detector:
    """Judges texts with one model. One detector can serve any number of threads.

    Args:
        model: "default", "fast", a model folder, or "hf:owner/name".
        threshold: The score from which a text is offensive; by default the model's own.
        threads: How many cores a batch may use; by default all that the process has.
        policy: House rules: a policy file or a `umbrage.policy.Policy`.
    """

    def __init__(
        self,
        model: str | Path = "default",
        threshold: float | None = None,
        threads: int | None = None,
        policy: str | Path | Policy | None = None,
    ) -> None:
        if threshold is not None and not 0 <= threshold <= 1:
            raise InputError(f"The threshold must be between 0 and 1, not {threshold}.")
        if threads is not None and threads < 1:
            raise InputError(f"The number of threads must be 1 or more, not {threads}.")
        self.policy = policy if isinstance(policy, Policy | None) else Policy.load(policy)
        self.model = load_model(model, threads)
        self._normaliser = self.policy.normaliser if self.policy else standard()
        self._threads = threads
        self.thresholds = dict(self.model.manifest.thresholds)
        self._house_thresholds = dict(self.policy.thresholds) if self.policy else {}
        if self.policy:
            self.policy.require(self.model.manifest.outputs)
        house_threshold = self._house_thresholds.pop("offensive", None)
        threshold = house_threshold if threshold is None else threshold
        if threshold is not None:
            if "offensive" not in self.thresholds:
                raise InputError("This model gives no offensive score for a threshold to cut.")
            self.thresholds["offensive"] = threshold

    def check(self, text: str | None) -> Result:
        """Judge one text. One of more than 1,000,000 characters is an `InputError`."""
        return self._judge([_within_limit(as_text(text))]).results()[0]

    def check_many(self, texts: Iterable[str | None]) -> list[Result]:
        """Judge texts, in order. One that is too long gets the status `too_long`."""
        remaining = each_text(texts)
        results = []
        while batch := list(islice(remaining, _BATCH_ROWS)):
            results += self._judge(batch if _are_few(batch) else as_column(batch)).results()
        return results

    def score(self, column: Any, all_scores: bool = False, spans: bool = False) -> pl.DataFrame:
        """Judge a list, or a NumPy, pandas, Polars or Arrow column, into `scan`'s columns.

        `all_scores` adds `score_NAME` for every other output, and `spans` the offending spans.
        """
        texts = as_column(column)
        table = self._judge(texts.to_list() if _are_few(texts) else texts).table(all_scores)
        if not spans:
            return table
        found = self.locate(texts[table["offensive"].arg_true()])
        return table.with_columns(spans_column(table["offensive"], found))

    def explain(self, text: str | None) -> list[Span]:
        """The offending spans; none if the text is not flagged or no part of it stands out."""
        return self.locate([text])[0] if self.check(text).offensive else []

    def censor(self, text: str) -> str:
        """Mask the offending spans, or all of a flagged text in which no span stands out."""
        return masked(text, self.locate([text])[0]) if self.check(text).offensive else text

    def locate(self, flagged: Iterable[str | None]) -> list[list[Span]]:
        """The offending spans of texts that are known to be flagged, without judging them again."""
        texts = list(map(_within_limit, each_text(flagged)))
        parts = _parts(lengths(texts), _LOCATED_CHARACTERS)
        return [spans for part in parts for spans in self._locate(texts[part])]

    def _locate(self, flagged: list[str]) -> list[list[Span]]:
        cleaned = [self._normaliser.with_offsets(text) for text in flagged]
        spans: list[list[Span]] = [[] for _ in flagged]
        if self.policy:
            for row, text in enumerate(cleaned):
                spans[row], cleaned[row] = self.policy.locate(text)
        # A model always blames something, even in a text that only a blocked word flagged.
        by_model = np.array([not blocked for blocked in spans])
        if not by_model.all():
            rest = [text.text for text in compress(cleaned, ~by_model)]
            by_model[~by_model] = self._flags(self.model.score(rest))
        asked = list(compress(cleaned, by_model))
        blamed = offending_spans(asked, self.model, self.thresholds.get("offensive", 1.0))
        for row, found in zip(np.flatnonzero(by_model).tolist(), blamed, strict=True):
            spans[row] += found
        return list(map(merged, spans, flagged))

    def _judge(self, texts: Texts) -> Verdicts:
        outputs = self.model.manifest.outputs
        scores = np.full((len(texts), len(outputs)), np.nan)
        status = np.full(len(texts), STATUSES.index("too_long"))
        sizes = lengths(texts)
        for part in _parts(sizes, _BATCH_CHARACTERS):
            fits = sizes[part] <= MAX_TEXT_LENGTH
            different, places = distinct(select(texts[part], fits))
            scores[part][fits], status[part][fits] = (v[places] for v in self._score(different))
        return self._verdicts(scores, status)

    def _verdicts(self, scores: np.ndarray, status: np.ndarray) -> Verdicts:
        by_name = dict(zip(self.model.manifest.outputs, scores.T, strict=True))
        return Verdicts(by_name, status, self.thresholds, self._house_thresholds)

    def _flags(self, scores: np.ndarray) -> np.ndarray:
        return self._verdicts(scores, np.zeros(len(scores), dtype=np.int64)).offensive == 1

    def _score(self, texts: Texts) -> tuple[np.ndarray, np.ndarray]:
        """Scores and statuses of texts within the limit."""
        prepared = in_parallel(self._prepare, texts, _TEXTS_A_TASK, self._threads)
        plain = joined([part for part, _ in prepared])
        foreign = np.concatenate([part for _, part in prepared])
        scores = self._model_scores(texts, plain, foreign)
        ruled = self._apply_lists(self.policy, plain, foreign, scores) if self.policy else []
        status = np.where(np.isnan(scores[:, 0]), STATUSES.index("unsupported_language"), 0)
        status[ruled] = STATUSES.index("rule")
        return scores, status

    def _apply_lists(
        self, policy: Policy, plain: Texts, foreign: np.ndarray, scores: np.ndarray
    ) -> list[int]:
        """Change `scores` as the word lists say, and give the rows whose verdict they decided."""
        blocked, allowed, neutral = policy.screen(plain)
        cleared = []
        if allowed:
            was_flagged = self._flags(scores[allowed])
            scores[allowed] = again = self._model_scores(neutral, neutral, foreign[allowed])
            cleared = list(compress(allowed, was_flagged & ~self._flags(again) & ~foreign[allowed]))
        if blocked:
            scores[blocked] = np.nan_to_num(scores[blocked])
            scores[blocked, 0] = 1
        return blocked + cleared

    def _model_scores(self, texts: Texts, plain: Texts, foreign: np.ndarray) -> np.ndarray:
        """NaN for foreign text, unless English abuse stands out in it."""
        manifest = self.model.manifest
        cleaned = plain if manifest.profile == "standard" else clean(texts, manifest.profile)
        threshold = self.thresholds.get("offensive", 1.0)
        lowest = min([threshold, *self._house_thresholds.values()])
        scores = np.full((len(texts), len(manifest.outputs)), np.nan)
        scores[~foreign] = self.model.score_cleaned(select(cleaned, ~foreign), lowest)
        if foreign.any() and "en" in manifest.languages and "offensive" in manifest.outputs:
            english = self.model.score([english_parts(t) for t in as_list(select(plain, foreign))])
            english[english[:, 0] < max(threshold, _UNMISTAKABLE)] = np.nan
            scores[foreign] = english
        return scores

    def _prepare(self, texts: Texts) -> tuple[Texts, np.ndarray]:
        """The normalised texts, and which of them are in a language that the model lacks."""
        plain = self._normaliser(texts)
        return plain, unsupported(plain, self.model.manifest.languages)


def _within_limit(text: str) -> str:
    if len(text) > MAX_TEXT_LENGTH:
        raise InputError(f"The text is too long: the limit is {MAX_TEXT_LENGTH:,} characters.")
    return text


def _are_few(texts: Texts) -> bool:
    return len(texts) <= 1 or (len(texts) < _FEW_TEXTS and lengths(texts).sum() < _FEW_CHARACTERS)


def _parts(sizes: np.ndarray, characters: int) -> list[slice]:
    """Consecutive slices of about so many characters, which bound the memory of any column."""
    if len(sizes) <= 1:
        return [slice(None)] * len(sizes)
    load = np.maximum(sizes, _BATCH_CHARACTERS // _BATCH_ROWS).cumsum() // characters
    edges = [0, *(np.flatnonzero(np.diff(load)) + 1).tolist(), len(sizes)]
    return list(map(slice, edges, edges[1:]))
