"""Reading a model's scores on the scale of the Perspective API."""

from collections.abc import Sequence

import numpy as np

# Perspective's attributes, each with the output that answers it.
ATTRIBUTES = {
    "TOXICITY": "offensive",
    "SEVERE_TOXICITY": "severe",
    "IDENTITY_ATTACK": "identity_attack",
    "INSULT": "insult",
    "PROFANITY": "profanity",
    "THREAT": "threat",
    "SEXUALLY_EXPLICIT": "sexual",
}

# Rising pairs of our score and Perspective's, joined by straight lines.
Points = list[tuple[float, float]]


def on_scale(scores: Sequence[float] | np.ndarray, points: Points) -> np.ndarray:
    ours, theirs = zip(*points, strict=True)
    return np.interp(scores, ours, theirs)
