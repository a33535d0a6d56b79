"""Which of a job's rows a finished model has learned, as far as its list of sources tells."""

import numpy as np
import polars as pl

from umbrage.datasets import fingerprint, text_keys
from umbrage.evaluation.assessment import is_among
from umbrage.models import Model, Source
from umbrage.training.job import Job

# A source's `rows` leaves out its texts with conflicting labels, and its fingerprint does not.
_MOST_CONFLICTS = 20


def learned_by(model: Model, examples: pl.DataFrame, job: Job) -> np.ndarray:
    """All of them if it learned the same data; some if that has since grown at one end."""
    sources = model.manifest.sources
    # A pre-trained model credits the job's data without having learned it.
    if not job.start and is_among(job.sources[0], sources):
        return np.ones(len(examples), dtype=bool)
    keys = pl.concat([job.keys.clear(), *(_part_that_is(source, job.keys) for source in sources)])
    return text_keys(examples).is_in(keys.implode()).to_numpy()


def _part_that_is(source: Source, keys: pl.Series) -> pl.Series:
    if source.sha256 and not source.split:
        for ordered in (keys, keys.reverse()):
            distinct = ordered.unique(maintain_order=True)
            for size in range(source.rows, len(distinct))[: _MOST_CONFLICTS + 1]:
                if fingerprint(distinct.head(size).to_frame("text")) == source.sha256:
                    return distinct.head(size)
    return keys.clear()
