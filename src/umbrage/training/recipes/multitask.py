"""One encoder with a head for every level and category that the data teaches."""

from umbrage.models import Manifest
from umbrage.training.encoders import EncoderSettings, fine_tune
from umbrage.training.job import Job
from umbrage.training.recipe import Recipe
from umbrage.training.splits import taught_outputs


def _fit(job: Job, settings: EncoderSettings) -> Manifest:
    return fine_tune(job, settings, taught_outputs(job.train))


RECIPES = [
    Recipe(
        "multitask",
        "A Hugging Face encoder fine-tuned for all the levels that the data has",
        EncoderSettings(validation_share=0.1),
        _fit,
    )
]
