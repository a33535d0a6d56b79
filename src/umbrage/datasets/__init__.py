"""Labelled data: the named public sets, and users' own files, both as Examples."""

from umbrage.datasets.catalogue import CATALOGUE
from umbrage.datasets.examples import YES, fingerprint, text_key, text_keys, without
from umbrage.datasets.labelled import Labelled, read_labelled
from umbrage.datasets.named import available, describe, held_out_keys, load

__all__ = [
    "CATALOGUE",
    "YES",
    "Labelled",
    "available",
    "describe",
    "fingerprint",
    "held_out_keys",
    "load",
    "read_labelled",
    "text_key",
    "text_keys",
    "without",
]
