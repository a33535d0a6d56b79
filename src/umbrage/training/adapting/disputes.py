"""Finding the replayed texts on which the user's labels overrule the parent model."""

import numpy as np
import polars as pl
from scipy.sparse import hstack
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge

from umbrage.datasets import YES
from umbrage.results import OUTPUTS, TARGETS
from umbrage.training.adapting.replay import by_parent

# These are tolerated as a whole. Threats and hate are excused only word by word, so that
# "I'll kill you next round" does not clear "I know where you live".
_MATTERS_OF_TASTE = ("profanity", "sexual", "insult")
_LEAST_DISAGREEMENT = 0.25


def without_disputed(replay: pl.DataFrame, examples: pl.DataFrame) -> pl.DataFrame:
    """The replay, with each label blanked that the examples suggest the user would not give.

    A linear model of words and categories learns where the user says no to the parent's yes, and
    another the reverse. Both tables have the parent's answers.
    """
    both = pl.concat([examples, replay], how="diagonal_relaxed")
    words = TfidfVectorizer(token_pattern=r"\w+|$", binary=True).fit_transform(both["text"])
    tastes = [by_parent(name) for name in _MATTERS_OF_TASTE if by_parent(name) in both.columns]
    kinds = [both.select(pl.col(tastes) - YES).to_numpy().clip(0) * 2] if tastes else []
    features = hstack([words, *kinds], format="csr")
    replayed = np.arange(len(both)) >= len(examples)
    for name in (n for n in OUTPUTS if n in examples.columns and n in replay.columns):
        said = both[by_parent(name)].to_numpy() >= YES
        given = both[name].to_numpy()
        disputed = np.zeros(len(both), dtype=bool)
        for side in (said, ~said):
            known = side & ~replayed & ~np.isnan(given)
            if known.any():
                disagrees = (given[known] >= YES) != said[known]
                model = Ridge(fit_intercept=False).fit(features[known], disagrees)
                disputed |= side & (model.predict(features) >= _LEAST_DISAGREEMENT)
        agreed = pl.Series(~disputed[replayed])
        together = TARGETS if name in TARGETS else (name,)
        replay = replay.with_columns(pl.when(agreed).then(n).alias(n) for n in together)
    return replay
