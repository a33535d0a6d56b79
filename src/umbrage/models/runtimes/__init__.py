"""The code that scores a model's weights. Each runtime is the `load` of the module of its name.

`load(folder, manifest, threads)` returns a `Runtime`, which several threads may call at once.
"""

from typing import Protocol, runtime_checkable

import numpy as np

from umbrage.results import Span
from umbrage.text import Texts

RUNTIMES = ("encoder", "lookup", "network", "classical", "vote", "chain")


class Runtime(Protocol):
    def logits(self, texts: Texts) -> np.ndarray:
        """A row for each cleaned text, a column for each of the manifest's outputs.

        There is at least one text and none is longer than a window. Each is read whole, and its
        row does not depend on the others.
        """


@runtime_checkable
class Explainer(Protocol):
    def blame(self, texts: list[str], least: float) -> list[list[Span]]:
        """For each cleaned window, the pieces that are at least this likely to be what offends."""
