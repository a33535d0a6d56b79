"""A loaded model: texts of any length in, calibrated probabilities out."""

from importlib import import_module
from itertools import chain
from pathlib import Path

import numpy as np

from umbrage.errors import UmbrageError, needs_extra
from umbrage.files import sha256
from umbrage.models.folder import FIRST_PASS, MANIFEST, damaged, locate, read_manifest
from umbrage.models.manifest import Calibration, Manifest
from umbrage.models.probabilities import logits_of, probabilities
from umbrage.models.runtimes import Runtime
from umbrage.results import CATEGORIES, TARGETS
from umbrage.text import Texts, clean
from umbrage.text.batches import as_list, has_words, lengths, like, select
from umbrage.text.windows import sentences, window_texts

# Past this many windows the penalty stops growing, so that padding cannot hide abuse.
_MOST_PENALISED_WINDOWS = 40
# Where the model is confident of one of these, the text is at least that likely to offend.
IMPLY_OFFENCE = ("threat", "identity_attack")


def load_model(model: str | Path, threads: int | None = None) -> "Model":
    folder = locate(model)
    return Model(folder, read_manifest(folder), threads)


class Model:
    """Scores are arrays with a row for each text and a column for each of `manifest.outputs`."""

    def __init__(self, folder: Path, manifest: Manifest, threads: int | None = None) -> None:
        self.folder = folder
        self.manifest = manifest
        self.runtime = _load_runtime(folder, manifest, threads)
        self._first_pass = (
            load_model(folder / FIRST_PASS, threads) if manifest.first_pass_cutoff else None
        )
        fits = [manifest.calibration.get(name, Calibration()) for name in manifest.outputs]
        self._scale = np.array([fit.scale for fit in fits], dtype=np.float32)
        self._shift = np.array([fit.shift for fit in fits], dtype=np.float32)
        self._offences = np.array([n == "offensive" or n in CATEGORIES for n in manifest.outputs])

    @property
    def checksum(self) -> str:
        """Changes with any file or setting of the model, since the manifest lists them all."""
        return sha256(self.folder / MANIFEST)

    def score(self, texts: Texts) -> np.ndarray:
        return self.score_cleaned(clean(texts, self.manifest.profile))

    def score_cleaned(self, cleaned: Texts, lowest_threshold: float = 1.0) -> np.ndarray:
        """Score texts that have been through the model's profile. Wordless ones get zeros.

        The first pass is skipped if a verdict could turn on a score below its cut-off.
        """
        outputs = self.manifest.outputs
        scores = np.zeros((len(cleaned), len(outputs)), dtype=np.float32)
        screen = lowest_threshold >= (self.manifest.first_pass_cutoff or np.inf)
        # Members clean for themselves, and an emoji then becomes words.
        worded = lengths(cleaned) > 0 if self.manifest.profile == "none" else has_words(cleaned)
        long = lengths(cleaned) > self.manifest.windows.size
        for rows, read in ((worded & ~long, self._read), (worded & long, self._read_in_windows)):
            if rows.any():
                scores[rows] = probabilities(read(select(cleaned, rows), screen), outputs)
        for name in IMPLY_OFFENCE:
            if name in outputs and outputs[0] == "offensive":
                category = scores[:, outputs.index(name)]
                confident = category >= max(0.5, self.manifest.thresholds[name])
                np.maximum(scores[:, 0], category, out=scores[:, 0], where=confident)
        return scores

    def _read(self, texts: Texts, screen: bool) -> np.ndarray:
        """Calibrated logits of texts that fit a window."""
        if not (screen and self._first_pass):
            return self.runtime.logits(texts) * self._scale + self._shift
        rough = self._first_pass.score_cleaned(texts)
        logits = logits_of(rough, self.manifest.outputs)
        doubtful = rough[:, self._offences].max(axis=1) >= self.manifest.first_pass_cutoff
        if doubtful.any():
            logits[doubtful] = self._read(select(texts, doubtful), screen=False)
        return logits

    def _read_in_windows(self, texts: Texts, screen: bool) -> np.ndarray:
        setting = self.manifest.windows
        cut = [window_texts(text, setting.size, setting.overlap) for text in as_list(texts)]
        pieces = like(texts, list(chain(*cut)))
        logits = self._read(pieces, screen)
        # Calm prose around a bad line lowers its score, so a suspect window meets its worst
        # sentence halfway. The sentence alone, out of its context, would raise false alarms.
        suspect = (logits[:, 0] > 0) & self._offences[0]
        if suspect.any():
            split = list(map(sentences, as_list(select(pieces, suspect))))
            closer = self._worst(self._read(like(texts, list(chain(*split))), screen), split)
            logits[suspect] = (logits[suspect] + closer) / 2
        counts = np.minimum(list(map(len, cut)), _MOST_PENALISED_WINDOWS)
        return self._worst(logits, cut) - np.outer(setting.penalty * np.log(counts), self._offences)

    def _worst(self, logits: np.ndarray, groups: list[list[str]]) -> np.ndarray:
        """For each group of rows, each offence at its highest, and the worst row's target."""
        counts = np.array(list(map(len, groups)))
        starts = counts.cumsum() - counts
        if self.manifest.outputs[0] in TARGETS:  # a model of level C alone knows no worst row
            return np.add.reduceat(logits, starts) / counts[:, None]
        worst_first = np.lexsort((-logits[:, 0], np.arange(len(counts)).repeat(counts)))
        highest = np.maximum.reduceat(logits, starts)
        return np.where(self._offences, highest, logits[worst_first[starts]])


def _load_runtime(folder: Path, manifest: Manifest, threads: int | None) -> Runtime:
    try:
        with needs_extra(",".join(manifest.extras) or "all"):
            module = import_module(f"umbrage.models.runtimes.{manifest.runtime}")
            return module.load(folder, manifest, threads)
    except UmbrageError:
        raise
    except Exception as error:  # the readers of weights share no narrower base class
        raise damaged(folder, f"its weights cannot be read ({error!r})") from error
