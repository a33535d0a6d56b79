"""Judging texts: a model's scores, turned into verdicts and spans."""

from umbrage.detector.detector import Detector

__all__ = ["Detector"]
