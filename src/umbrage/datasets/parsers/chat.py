"""Chat, questions and everyday comments."""

import gzip

import polars as pl

from umbrage.datasets.parsers.reading import published_name, read
from umbrage.datasets.store import fetch

_RATERS = 8
_SEVERITIES = (1, 0, -1, -2, -3)  # Not abusive, ambiguous, then mild to very strong abuse.
_PREJUDICES = ("ableist", "homophobic", "racist", "sexist", "transphobic")


def convabuse(split: str) -> pl.DataFrame:
    """The user's last turn, with the share of its ratings that found each thing."""
    turns = read(f"convabuse/ConvAbuseEMNLP{'valid' if split == 'validation' else split}.csv")
    turns = turns.with_row_index("row")
    fields = [*(f"is_abuse.{level}" for level in _SEVERITIES), *_PREJUDICES, "sex_harassment"]
    # Each rater has a block of like columns. They go by position, as two headings are wrong.
    first = [name for name in turns.columns if name.startswith("Annotator1_")]
    place = {field: turns.columns.index(f"Annotator1_{field}") for field in fields}
    ratings = pl.concat(
        turns.select("row", **{f: pl.nth(place[f] + rater * len(first)) for f in fields})
        for rater in range(_RATERS)
    )
    # A rater who saw a turn twice has both answers in one cell, as "1, 0".
    ratings = ratings.drop_nulls().with_columns(pl.col(fields).str.split(", ")).explode(fields)
    ratings = ratings.with_columns(pl.col(fields).cast(pl.Float32))
    severity = pl.sum_horizontal(level * pl.col(f"is_abuse.{level}") for level in _SEVERITIES)
    shares = ratings.group_by("row").agg(
        offensive=(severity < 0).mean(),
        identity_attack=pl.max_horizontal(_PREJUDICES).mean(),
        sexual=pl.col("sex_harassment").mean(),
        severity=severity.mean(),
    )
    examples = turns.select(
        "row", "bot", id=pl.col("example_id").str.strip_suffix(".0"), text="user"
    )
    return examples.join(shares, on="row", how="left", maintain_order="left").drop("row")


def banking77(split: str) -> pl.DataFrame:
    return read(f"banking77/{split}.csv").select("text", offensive=0, intent="category")


def goemotions(split: str) -> pl.DataFrame:
    file = f"goemotions/{published_name(split)}.tsv"
    return read(file, ("text", "emotions", "id")).drop("emotions")


def ubuntu_irc(_split: str) -> pl.DataFrame:
    with gzip.open(fetch("ubuntu_irc/messages.txt.gz"), "rt", encoding="utf-8") as lines:
        return pl.DataFrame({"text": [line.removesuffix("\n") for line in lines]})
