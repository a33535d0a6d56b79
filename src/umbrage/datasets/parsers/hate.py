"""Sets labelled for hate. A text that is not hateful may still be offensive."""

import polars as pl

from umbrage.datasets.parsers.reading import read, rows_of
from umbrage.datasets.store import obtainable


def _labels(hateful: pl.Expr) -> list[pl.Expr]:
    return [hateful.alias("identity_attack"), pl.when(hateful).then(1).alias("offensive")]


def dynahate(split: str) -> pl.DataFrame:
    rows = rows_of(read("dynahate/union.csv"), split)
    return rows.select("text", *_labels(pl.col("label") == "1"))


def edos(split: str) -> pl.DataFrame:
    sexist = pl.col("label_sexist") == "sexist"
    return rows_of(read("edos/edos_labelled_aggregated.csv"), split).select(
        "text",
        *_labels(sexist),
        id="rewire_id",
        # Only the sexist posts were sorted into kinds.
        threat=pl.when(sexist).then(pl.col("label_category").str.starts_with("1.")),
        kind="label_vector",
    )


def hatemoji(split: str) -> pl.DataFrame:
    hateful = pl.col("label_gold") == "1"
    if split == "check":
        return read("hatemoji/HatemojiCheck/test.csv").select(
            "text", *_labels(hateful), "functionality", id="case_id", target_ident="target"
        )
    return read(f"hatemoji/HatemojiBuild/{split}.csv").select(
        "text",
        *_labels(hateful),
        id="entry_id",
        threat=pl.when(hateful).then(pl.col("type") == "threateninglanguage"),
        kind="type",
    )


def hatecheck(_split: str) -> pl.DataFrame:
    cases = read("hatecheck/test_suite_cases.csv").select(
        *_labels(pl.col("label_gold") == "hateful"),
        "functionality",
        "target_ident",
        id="case_id",
        text="test_case",
    )
    if not obtainable("hatecheck/perspective.csv"):
        return cases
    verdicts = read("hatecheck/perspective.csv").select(
        id="case_id", perspective=pl.col("pred_perspective") == "hateful"
    )
    return cases.join(verdicts, on="id", how="left", maintain_order="left")
