"""Labels that the sets leave out, filled in so that every kind of text teaches every output.

Left empty, an output would be learned from the look of the few sets that have it.
"""

import numpy as np
import polars as pl
from torch import Tensor, nn
from transformers import AutoModelForSequenceClassification

from umbrage.datasets import YES
from umbrage.features.pretrained import load_encoder
from umbrage.models.probabilities import sigmoid
from umbrage.results import CATEGORIES
from umbrage.training.batches import sequence_rows
from umbrage.training.distilling.sources import HATE_SETS
from umbrage.training.distilling.variations import without_identities
from umbrage.training.encoders import tokenize
from umbrage.training.job import Job
from umbrage.training.loop import predict

ADVISER = "unitary/toxic-bert"
_SWEARING = (
    r"fuck|\b(bull|horse|dip|ape|bat)?shit|\b(dumb|jack|bad|smart|fat|kick)?(ass|arse)(es|holes?)?\b"
    r"|\b(god ?)?dam(n|mit|ned|nit)\b|\b(bitch|cunt|wank|piss|bollock|bastard|douche|cocksuck)"
    r"|\b(crap(py)?|dick(head)?s?|twats?|pricks?|puss(y|ies)|cocks?|tits|wtf|stfu|gtfo|fck|fuk)\b"
)
_SEXUAL = (
    r"\b(blow ?jobs?|hand ?jobs?|cum(ming|shot)?|jizz|horny|dildos?|boobs|tit(s|ties)|orgasms?"
    r"|masturbat\w+|anal|nudes|porno?|penis|vagina|boner|(jerk|jack)\w* off|have sex|sex with"
    r"|(suck|lick|eat|rid)\w* (\w+ ){0,2}(dick|cock|balls|pussy)"
    r"|(my|your|her|his) (dick|cock|pussy))\b"
)


class _Logits(nn.Module):
    def __init__(self, classifier: nn.Module) -> None:
        super().__init__()
        self.classifier = classifier

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        return self.classifier(input_ids=ids, attention_mask=mask).logits


def advice(texts: pl.Series, job: Job) -> pl.DataFrame:
    """Detoxify's scores, with identity terms masked, since it takes those for abuse."""
    classifier, tokenizer = load_encoder(ADVISER, AutoModelForSequenceClassification)
    ids, _ = tokenize(without_identities(texts), tokenizer, 128)
    scores = sigmoid(predict(_Logits(classifier), sequence_rows(ids, np.empty(0)), job))
    names = [f"advised_{name}" for _, name in sorted(classifier.config.id2label.items())]
    return pl.DataFrame(scores, schema=names, orient="row")


def fill_gaps(examples: pl.DataFrame, advised: pl.DataFrame) -> pl.DataFrame:
    """Cleaned examples of a mix, with labels from `advice` and from word lists where none is."""
    source, text, toxic = pl.col("source"), pl.col("text"), pl.col("advised_toxic")
    hate_set, offends = source.is_in(HATE_SETS), pl.col("offensive") >= YES
    # "Not sexist" says nothing of other prejudice.
    doubted = (source == "edos") & (pl.col("identity_attack") == 0) & (toxic > YES)
    clear = pl.when((toxic < 0.2) | (toxic > 0.85)).then(toxic)
    guesses = {
        "profanity": pl.when(text.str.contains(_SWEARING))
        .then(1)
        .otherwise(pl.col("advised_obscene") * 0.3),
        # Detoxify misses what is veiled, as most of the hate sets' abuse is.
        "insult": pl.coalesce(
            pl.col("targeted") * 0.8 + 0.1, pl.when(~hate_set).then("advised_insult")
        ),
        "threat": pl.when(~hate_set).then("advised_threat"),
        "identity_attack": pl.when(source != "edos").then(
            pl.when(pl.col("group").fill_null(0) < YES).then("advised_identity_hate")
        ),
        "sexual": text.str.contains(_SEXUAL) * 0.85,
        # Its severe score seldom passes a half, even on the worst texts.
        "severe": (pl.col("advised_severe_toxic") * 2).clip(0, 1),
    }
    filled = (
        examples.hstack(advised)
        .with_columns(
            pl.col("offensive").fill_null(clear),
            identity_attack=pl.when(~doubted.fill_null(False)).then("identity_attack"),
            # These two call plain insults obscene, or give a span only one of its kinds.
            profanity=pl.when(~source.is_in(["jigsaw_wikipedia", "toxic_spans"])).then("profanity"),
        )
        .with_columns(
            pl.col(name).fill_null(pl.when(offends).then(guesses[name]).when(~offends).then(0))
            for name in CATEGORIES
        )
    )
    return filled.select(examples.columns).cast(examples.schema)
