"""Model-written, model-labelled training text, and two augmenters for any labelled examples."""

from umbrage.training.generated.diluting import dilute
from umbrage.training.generated.disguising import disguise
from umbrage.training.generated.generating import generate, identity_terms

__all__ = ["dilute", "disguise", "generate", "identity_terms"]
