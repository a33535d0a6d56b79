"""Toxic comments with the spans that make them so."""

import polars as pl

from umbrage.datasets.parsers.reading import read

_SEMEVAL_SPLITS = {"train": "train", "validation": "trial", "test": "test"}
# By their first letters, since a few are cut short in the file.
_SPAN_TYPES = {"insult": "Insu", "profanity": "Prof", "threat": "Thre", "identity_attack": "Iden"}


def toxic_spans(split: str) -> pl.DataFrame:
    """SemEval-2021's splits; the comments that it left out are added to `train`, without spans."""
    comments = read("toxic_spans/comments.csv").select(id="comment_id", text="comment_text")
    raters = read("toxic_spans/annotations.csv").select("annotation", id="comment_id")
    marks = read("toxic_spans/spans.csv").join(raters, on="annotation")
    first_of_each = comments.unique("text", keep="first", maintain_order=True)
    rows = _semeval(split).join(first_of_each, on="text", how="left", maintain_order="left")
    if split == "train":
        used = pl.concat(_semeval(name) for name in _SEMEVAL_SPLITS)
        rest = first_of_each.join(used, on="text", how="anti", maintain_order="left")
        rows = pl.concat([rows, rest], how="diagonal")
    rows = rows.join(_category_shares(marks), on="id", how="left", maintain_order="left")
    spans = [None if offsets is None else _runs(offsets) for offsets in rows["offsets"].to_list()]
    return rows.drop("offsets").with_columns(
        offensive=1, spans=pl.Series(spans, dtype=pl.List(pl.List(pl.Int32)))
    )


def _semeval(split: str) -> pl.DataFrame:
    return read(f"toxic_spans/tsd_{_SEMEVAL_SPLITS[split]}.csv").select(
        "text", offsets=pl.col("spans").str.json_decode(pl.List(pl.Int64))
    )


def _category_shares(marks: pl.DataFrame) -> pl.DataFrame:
    """Of the raters who marked anything in a comment, the share who marked each type.

    The others are left out: the file does not tell "all of it is toxic" from "none of it is".
    """
    by_rater = marks.group_by("id", "annotation").agg(
        pl.col("type").str.starts_with(start).any().alias(category)
        for category, start in _SPAN_TYPES.items()
    )
    return by_rater.group_by("id").agg(pl.col(list(_SPAN_TYPES)).mean())


def _runs(offsets: list[int]) -> list[list[int]]:
    """Character offsets as [start, end) pairs."""
    runs: list[list[int]] = []
    for offset in sorted(set(offsets)):
        if runs and runs[-1][1] == offset:
            runs[-1][1] += 1
        else:
            runs.append([offset, offset + 1])
    return runs
