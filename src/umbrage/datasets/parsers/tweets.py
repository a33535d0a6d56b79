"""Tweets labelled for offence."""

import polars as pl

from umbrage.datasets.examples import text_keys, without
from umbrage.datasets.parsers.reading import read

_LEVELS = ("subtask_a", "subtask_b", "subtask_c")


def olid(split: str) -> pl.DataFrame:
    if split == "trial":
        rows = read("olid/offenseval-trial.txt", ("tweet", *_LEVELS), quoted=False)
    elif split == "test":
        rows = read("olid/testset-levela.tsv")
        for level in _LEVELS:
            labels = read(f"olid/labels-level{level[-1]}.csv", ("id", level))
            rows = rows.join(labels, on="id", how="left", maintain_order="left")
    else:
        rows = read("olid/olid-training-v1.0.tsv")
    a, b, c = (pl.col(level).str.strip_chars().replace("NULL", None) for level in _LEVELS)
    examples = rows.rename({"tweet": "text"}).select(
        pl.exclude(_LEVELS),
        offensive=a == "OFF",
        # The trial file still has TTH and ORG, which OLID folded into TIN and OTH.
        targeted=b.is_in(["TIN", "TTH"]),
        individual=c == "IND",
        group=c == "GRP",
        other=c.is_in(["OTH", "ORG"]),
    )
    return without(examples, text_keys(olid("test"))) if split == "train" else examples
