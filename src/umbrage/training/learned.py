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
    """All of the job's own if it learned the same data; some if that has since grown at one end."""
    parts = (_shared_keys(source, job) for source in model.manifest.sources)
    return text_keys(examples).is_in(pl.concat([job.keys.clear(), *parts]).implode()).to_numpy()


def may_overlap(model: Model, job: Job) -> bool:
    """Whether the data of this name that it learned last has changed in a way that hides how."""
    data = job.sources[0]
    last = next((source for source in model.manifest.sources if source.name == data.name), None)
    return last is not None and not data.split and _shared_keys(last, job).is_empty()


def _shared_keys(source: Source, job: Job) -> pl.Series:
    if is_among(job.sources[0], [source]):
        return job.keys
    if source.sha256 and not source.split:
        for ordered in (job.keys, job.keys.reverse()):
            distinct = ordered.unique(maintain_order=True)
            for size in range(source.rows, len(distinct))[: _MOST_CONFLICTS + 1]:
                if fingerprint(distinct.head(size).to_frame("text")) == source.sha256:
                    return distinct.head(size)
    return job.keys.clear()
