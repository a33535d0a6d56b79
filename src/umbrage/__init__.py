"""Find offensive language: is a text offensive, is it aimed at someone, and at whom?"""

from typing import TYPE_CHECKING, Any

from umbrage.errors import InputError, ModelError, UmbrageError
from umbrage.results import Result, Span

if TYPE_CHECKING:
    from umbrage.detector import Detector

__all__ = ["Detector", "InputError", "ModelError", "Result", "Span", "UmbrageError"]


def __getattr__(name: str) -> Any:
    # Importing one module of the package should not load every layer above it.
    if name == "Detector":
        from umbrage.detector import Detector

        return Detector
    raise AttributeError(f"module 'umbrage' has no attribute '{name}'")
