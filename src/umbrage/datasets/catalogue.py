"""The named data sets: who made each, and what it may be used for."""

from collections.abc import Callable
from dataclasses import dataclass

import polars as pl

from umbrage.datasets.parsers import tweets


@dataclass(frozen=True)
class DataSet:
    name: str
    credit: str
    licence: str
    url: str
    use: str
    splits: tuple[str, ...]
    parse: Callable[[str], pl.DataFrame]


CATALOGUE = {
    "olid": DataSet(
        "olid",
        "Zampieri et al. 2019",
        "none stated; citation asked",
        "https://github.com/idontflow/OLID",
        "train",
        ("train", "trial", "test"),
        tweets.olid,
    )
}
