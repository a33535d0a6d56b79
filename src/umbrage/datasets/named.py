"""Loading a data set by its name."""

import polars as pl

from umbrage.datasets.catalogue import CATALOGUE, DataSet
from umbrage.datasets.examples import conform
from umbrage.errors import InputError


def describe(name: str) -> DataSet:
    if name not in CATALOGUE:
        raise InputError(f"No data set is called '{name}'. There are: {', '.join(CATALOGUE)}.")
    return CATALOGUE[name]


def load(name: str, split: str = "train") -> pl.DataFrame:
    """One split as Examples, downloaded if need be."""
    data_set = describe(name)
    if split not in data_set.splits:
        raise InputError(f"{name} has no split '{split}'. It has: {', '.join(data_set.splits)}.")
    return conform(data_set.parse(split))
