"""The model folder, the runtimes that score one, and the bundled models."""

from umbrage.models.manifest import Manifest, Source
from umbrage.models.model import Model, load_model

__all__ = ["Manifest", "Model", "Source", "load_model"]
