"""The detectors that Umbrage is measured beside, each run as its own package runs it."""

from collections.abc import Sequence

import numpy as np

THRESHOLD = 0.5


class Detoxify:
    """The network of Detoxify's "original" model, in float32."""

    name = "Detoxify"
    _REPOSITORY = "unitary/toxic-bert"
    _BATCH = 32
    # Our name for each of its labels.
    _OUTPUTS = (
        ("offensive", "toxic"),
        ("profanity", "obscene"),
        ("insult", "insult"),
        ("threat", "threat"),
        ("identity_attack", "identity_hate"),
        ("severe", "severe_toxic"),
    )

    def __init__(self) -> None:
        import torch
        from transformers import AutoModelForSequenceClassification, AutoTokenizer, logging

        logging.disable_progress_bar()
        self._tokenizer = AutoTokenizer.from_pretrained(self._REPOSITORY)
        self._network = AutoModelForSequenceClassification.from_pretrained(
            self._REPOSITORY, dtype=torch.float32
        ).eval()

    def score(self, texts: Sequence[str]) -> np.ndarray:
        return self.outputs(texts)["offensive"]

    def outputs(self, texts: Sequence[str]) -> dict[str, np.ndarray]:
        """In batches sorted by length in characters. It reads 512 tokens of a text at most."""
        import torch

        columns = self._network.config.label2id
        scores = np.empty((len(texts), len(columns)), dtype=np.float32)
        order = sorted(range(len(texts)), key=lambda row: len(texts[row]))
        for at in range(0, len(order), self._BATCH):
            rows = order[at : at + self._BATCH]
            batch = self._tokenizer(
                [texts[row] for row in rows], return_tensors="pt", truncation=True, padding=True
            )
            with torch.inference_mode():
                scores[rows] = self._network(**batch).logits.sigmoid().numpy()
        return {ours: scores[:, columns[theirs]] for ours, theirs in self._OUTPUTS}


class AltProfanity:
    """A linear model over word counts."""

    name = "alt-profanity-check"

    def __init__(self) -> None:
        from profanity_check import profanity_check

        self._package = profanity_check

    def score(self, texts: Sequence[str]) -> np.ndarray:
        # What its `predict` costs. Its `predict_prob` adds a Python call for every text.
        counts = self._package.vectorizer.transform(texts)
        return self._package.model.predict_proba(counts)[:, 1]

    def outputs(self, texts: Sequence[str]) -> dict[str, np.ndarray]:
        return {"offensive": self.score(texts)}
