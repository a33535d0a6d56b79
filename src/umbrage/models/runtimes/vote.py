"""A majority vote of other models, at one level."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from umbrage.models.manifest import Manifest
from umbrage.models.members import in_chunks, level_scores, load_member
from umbrage.models.model import Model
from umbrage.models.probabilities import logits_of
from umbrage.results import LEVEL_OUTPUTS, TARGETS, Level, pick_target
from umbrage.text import Texts


class Vote:
    """Each member votes at its own thresholds, and a class's score is its share of the tally.

    The last member has half a vote more, and the members' mean scores a quarter of one. That cannot
    overturn a majority: it settles ties, and ranks texts that got the same votes.
    """

    def __init__(self, members: Sequence[Model], level: Level) -> None:
        self._members = members
        self._level = level
        self._outputs = LEVEL_OUTPUTS[level]

    def logits(self, texts: Texts) -> np.ndarray:
        return in_chunks(self._count, texts)

    def _count(self, texts: Texts) -> np.ndarray:
        votes, scores = zip(*(self._ballot(member, texts) for member in self._members), strict=True)
        tally = sum(votes) + votes[-1] / 2 + np.mean(scores, axis=0) / 4
        return logits_of(tally / (len(votes) + 0.75), self._outputs)

    def _ballot(self, member: Model, texts: Texts) -> tuple[np.ndarray, np.ndarray]:
        scores = level_scores(member, texts, self._level)
        thresholds = member.manifest.thresholds
        if self._outputs == TARGETS:
            chosen = pick_target(dict(zip(TARGETS, scores.T, strict=True)), thresholds)
            return np.eye(len(TARGETS))[chosen], scores
        return (scores >= thresholds[self._outputs[0]]).astype(float), scores


def load(folder: Path, manifest: Manifest, threads: int | None) -> Vote:
    members = [load_member(folder, name, threads) for name in manifest.config["members"]]
    return Vote(members, manifest.config["level"])
