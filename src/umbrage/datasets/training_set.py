"""Making labelled rows fit to train on: one row a text, and enough of each class."""

import polars as pl

from umbrage.datasets.examples import YES, conform, text_key
from umbrage.errors import InputError
from umbrage.results import CATEGORIES, LEVEL_OUTPUTS, OUTPUTS, TARGETS, Level

FEWEST = 5  # With fewer of a class, some fold of a five-fold check would have none.
FEW = 30


def conflicting(examples: pl.DataFrame) -> pl.Expr:
    """True for each row whose text is labelled both offensive and not."""
    if "offensive" not in examples.columns:
        return pl.lit(False)
    yes = pl.col("offensive") >= YES
    return (yes.any() & (~yes).any()).over(text_key(pl.col("text")))


def prepare(examples: pl.DataFrame, level: Level, tidy: bool) -> tuple[pl.DataFrame, list[str]]:
    """The rows to train on, and notes for the user."""
    needed = LEVEL_OUTPUTS[level]
    if not set(needed) <= set(examples.columns):
        raise InputError(f"The data has no labels for level {level.upper()} ({', '.join(needed)}).")
    examples, notes = _tidy(examples) if tidy else (examples, [])
    for name, count in _class_sizes(examples, needed).items():
        if count < FEWEST:
            raise InputError(
                f"Too few examples to train on: {count} distinct texts are '{name}'. "
                f"Each class needs at least {FEWEST}, and {FEW} or more is much better."
            )
        if count < FEW:
            notes.append(f"Few examples: only {count} are '{name}', so expect rough results.")
    # A column with one class would teach the model to give that answer to everything.
    for outputs in (("targeted",), TARGETS, *((category,) for category in CATEGORIES)):
        if tidy and set(outputs) <= set(examples.columns):
            sizes = _class_sizes(examples, outputs)
            rarest = min(sizes, key=sizes.__getitem__)
            if sizes[rarest] < FEWEST:
                examples = examples.drop(outputs)
                notes.append(
                    f"Too few examples to teach {', '.join(outputs)}: "
                    f"{sizes[rarest]} are '{rarest}', and it takes {FEWEST}."
                )
    return examples, notes


def _tidy(examples: pl.DataFrame) -> tuple[pl.DataFrame, list[str]]:
    key = text_key(pl.col("text"))
    worded = examples.filter(key != "")
    agreed = worded.filter(~conflicting(worded))
    labels = [name for name in examples.columns if name in OUTPUTS]
    merged = agreed.group_by(key.alias("key"), maintain_order=True).agg(
        pl.exclude(labels).first(), pl.col(labels).mean()
    )
    dropped = {
        "they have no text": len(examples) - len(worded),
        "their labels conflict": len(worded) - len(agreed),
        "they repeat another": len(agreed) - len(merged),
    }
    notes = [f"Rows left out because {why}: {count:,}." for why, count in dropped.items() if count]
    return conform(merged.drop("key")), notes


def _class_sizes(examples: pl.DataFrame, outputs: tuple[str, ...]) -> dict[str, int]:
    sizes = {name: int((examples[name] >= YES).sum()) for name in outputs}
    if len(outputs) == 1:
        sizes[f"not {outputs[0]}"] = int((examples[outputs[0]] < YES).sum())
    return sizes
