"""Training: one loop, one way to finish a model, and the recipes that compose them."""

from umbrage.errors import needs_extra

with needs_extra("train"):
    from umbrage.training.run import train

__all__ = ["train"]
