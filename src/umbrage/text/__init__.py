"""Cleaning profiles, written once for training and detection."""

from umbrage.text.batches import Texts
from umbrage.text.profiles import PROFILES, clean

__all__ = ["PROFILES", "Texts", "clean"]
