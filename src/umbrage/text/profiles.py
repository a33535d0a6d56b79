"""The cleaning profiles by name. A model's manifest names the one that it was trained with."""

from umbrage.errors import InputError, needs_extra
from umbrage.text.batches import Texts, as_list, like
from umbrage.text.normalise import normalise

PROFILES = ("none", "standard", "svm", "glove", "word2vec", "bert")


def clean(texts: Texts, profile: str) -> Texts:
    if profile not in PROFILES:
        raise InputError(
            f"There is no text profile '{profile}'. Choose from: {', '.join(PROFILES)}."
        )
    if profile == "none":
        return texts
    if profile == "standard":
        return normalise(texts)
    with needs_extra("train"):
        from umbrage.text.thesis import clean_text
    return like(texts, [clean_text(text, profile) for text in as_list(texts)])
