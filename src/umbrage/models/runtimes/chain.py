"""One model made of a member for each level, in a folder named after that level."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from umbrage.models.manifest import Manifest
from umbrage.models.members import in_chunks, level_scores, load_member
from umbrage.models.model import Model
from umbrage.models.probabilities import logits_of
from umbrage.results import LEVEL_OUTPUTS, Level
from umbrage.text import Texts


class Chain:
    """Every member scores every text; the detector blanks what the level above rules out."""

    def __init__(self, members: Mapping[Level, Model]) -> None:
        self._members = members

    def logits(self, texts: Texts) -> np.ndarray:
        return in_chunks(self._read, texts)

    def _read(self, texts: Texts) -> np.ndarray:
        return np.hstack(
            [
                logits_of(level_scores(member, texts, level), LEVEL_OUTPUTS[level])
                for level, member in self._members.items()
            ]
        )


def load(folder: Path, manifest: Manifest, threads: int | None) -> Chain:
    levels = [level for level, outputs in LEVEL_OUTPUTS.items() if outputs[0] in manifest.outputs]
    return Chain({level: load_member(folder, level, threads) for level in levels})
