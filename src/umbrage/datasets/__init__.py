"""Labelled data: the named public sets, and users' own files, both as Examples."""

from umbrage.datasets.examples import YES, fingerprint, text_key, text_keys, without
from umbrage.datasets.named import describe, load

__all__ = ["YES", "describe", "fingerprint", "load", "text_key", "text_keys", "without"]
