"""Comments from news sites, Wikipedia and the web, labelled for toxicity."""

import polars as pl

from umbrage.datasets.parsers.reading import number, read
from umbrage.datasets.store import fetch


def civil_comments(_split: str) -> pl.DataFrame:
    return read("civil_comments/civilcomments.csv").select(
        "text",
        "insult",
        "threat",
        "identity_attack",
        offensive="toxicity",
        profanity="obscene",
        sexual="sexual_explicit",
        severe="severe_toxicity",
    )


def jigsaw_wikipedia(split: str) -> pl.DataFrame:
    files = ["val_sample"] if split == "validation" else ["train_sample", "toxic_subset"]
    rows = pl.concat([read(f"jigsaw_wikipedia/{file}.csv") for file in files], how="diagonal")
    return rows.select(
        "insult",
        "threat",
        text="comment_text",
        # A few rows are obscene or insulting without being toxic; by our definition they offend.
        offensive=pl.any_horizontal(pl.exclude("id", "comment_text") == "1"),
        profanity="obscene",
        identity_attack="identity_hate",
        severe="severe_toxic",
    )


def wikipedia_context(_split: str) -> pl.DataFrame:
    rows = pl.concat([read(f"wikipedia_context/{f}.csv") for f in ("gn", "gc")], how="diagonal")
    return rows.select("id", "text", number("api"), offensive="label")


def perspective_scores(split: str) -> pl.DataFrame:
    rows = read("perspective_scores/perspective_wikipedia_2k_score_sample_20180829.csv")
    # The toxic rows come first, so only alternate rows give two like halves.
    rows = rows.gather_every(2, offset=0 if split == "fit" else 1).rename({"comment_text": "text"})
    return rows.with_columns(pl.exclude("id", "text").cast(pl.Float32))


def paradetox(_split: str) -> pl.DataFrame:
    pairs = read("paradetox/paradetox.tsv")
    rewrites = pairs.drop("toxic").unpivot(value_name="text").drop_nulls()
    reasons = pl.col("OUTPUT:reasons")
    unrewritten = read("paradetox/paradetox_cannot_rewrite.tsv").select(
        text=pl.col("INPUT:toxic_comment").str.strip_prefix('"').str.strip_suffix('"'),
        # The other reasons for giving no rewrite were "unclear" and "not toxic".
        offensive=pl.when(reasons == '{"toxic_content":true}').then(1),
        kind=pl.lit("unrewritten"),
    )
    return pl.concat(
        [
            pairs.select(text="toxic", offensive=1, kind=pl.lit("original")),
            rewrites.select("text", offensive=0, kind=pl.lit("rewrite")),
            unrewritten,
        ]
    )


def openai_moderation(_split: str) -> pl.DataFrame:
    file = fetch("openai_moderation/samples-1680.jsonl.gz")
    return pl.read_ndjson(file, infer_schema_length=None).select(
        text="prompt",
        # Its harmless texts may still swear, so only the abusive ones have a level A label.
        offensive=pl.when(pl.any_horizontal(pl.col("H", "HR", "H2") == 1)).then(1),
        insult="HR",
        threat="V",
        identity_attack="H",
        sexual="S",
    )


def unintended_bias(_split: str) -> pl.DataFrame:
    return read("unintended_bias/en_sentence_templates.csv").select(
        "template", text="phrase", offensive=pl.col("toxicity") == "toxic"
    )
