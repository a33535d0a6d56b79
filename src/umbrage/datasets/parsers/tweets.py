"""Tweets labelled for offence."""

import html

import polars as pl

from umbrage.datasets.parsers.reading import number, read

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
    return rows.rename({"tweet": "text"}).select(
        pl.exclude(_LEVELS),
        offensive=a == "OFF",
        # The trial file still has TTH and ORG, which OLID folded into TIN and OTH.
        targeted=b.is_in(["TIN", "TTH"]),
        individual=c == "IND",
        group=c == "GRP",
        other=c.is_in(["OTH", "ORG"]),
    )


def davidson(_split: str) -> pl.DataFrame:
    return read("davidson/labeled_data.csv").select(
        id=pl.first(),
        # Emoji and ampersands were saved as HTML entities.
        text=pl.col("tweet").map_elements(html.unescape, return_dtype=pl.String),
        offensive=(number("hate_speech") + number("offensive_language")) / number("count"),
        identity_attack=number("hate_speech") / number("count"),
    )


def germeval2018(split: str) -> pl.DataFrame:
    file = f"germeval2018/germeval2018.{'training' if split == 'train' else split}.txt"
    return read(file, ("text", "coarse", "kind"), quoted=False).select(
        pl.col("text").str.replace_all(r" ?\|LBR\| ?", "\n"),
        "kind",
        offensive=pl.col("coarse") == "OFFENSE",
        targeted=pl.col("kind").is_in(["INSULT", "ABUSE"]),
    )
