"""Loading a data set by its name."""

import polars as pl

from umbrage.datasets import store
from umbrage.datasets.catalogue import CATALOGUE, TEST_SPLITS, DataSet
from umbrage.datasets.examples import conform, text_keys, without
from umbrage.errors import InputError


def describe(name: str) -> DataSet:
    if name not in CATALOGUE:
        raise InputError(f"No data set is called '{name}'. There are: {', '.join(CATALOGUE)}.")
    return CATALOGUE[name]


def load(name: str, split: str = "train") -> pl.DataFrame:
    """One split as Examples, downloaded if need be. Test texts are dropped from other splits."""
    data_set = describe(name)
    if split not in data_set.splits:
        raise InputError(f"{name} has no split '{split}'. It has: {', '.join(data_set.splits)}.")
    examples = conform(data_set.parse(split))
    if split not in TEST_SPLITS:
        for test in set(TEST_SPLITS) & set(data_set.splits):
            examples = without(examples, text_keys(data_set.parse(test)))
    return examples


def split_for_testing(name: str) -> str:
    """The test split, or the nearest thing to one that the set has."""
    splits = describe(name).splits
    return "test" if "test" in splits else splits[-1]


def available(name: str) -> bool:
    """Whether the set is on this machine or can be downloaded."""
    return any(store.obtainable(file) for file in store.files_of(describe(name).name))


def held_out_keys() -> pl.Series:
    """The `text_key` of every text that no bundled model may learn from, for `without`."""
    keys = [
        text_keys(data_set.parse(split))
        for data_set in CATALOGUE.values()
        for split in data_set.splits
        if (split in TEST_SPLITS or data_set.use == "unseen source") and available(data_set.name)
    ]
    return pl.concat(keys).unique().sort()
