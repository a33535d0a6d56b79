"""A `DATA` argument as Examples: a named set, a user's file, or a table in memory."""

from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from umbrage import tables
from umbrage.datasets import columns, labels
from umbrage.datasets.catalogue import CATALOGUE
from umbrage.datasets.examples import YES, conform, fingerprint, text_key
from umbrage.datasets.named import load
from umbrage.datasets.rows import Rows, read_rows
from umbrage.datasets.training_set import conflicting, prepare
from umbrage.errors import InputError
from umbrage.results import OUTPUTS, Level
from umbrage.tables.names import listed


@dataclass(frozen=True)
class Labelled:
    """Examples, where they came from, and `notes` that the user should see.

    `table` has the same rows with all their original columns. `sha256` is the fingerprint of the
    data as read. `name` is a data set's or a file's, never a path.
    """

    examples: pl.DataFrame
    table: pl.DataFrame
    name: str
    sha256: str
    notes: tuple[str, ...] = ()
    split: str = ""
    credit: str = ""
    licence: str = ""
    language: str | None = None

    def source(self) -> dict[str, Any]:
        """The fields of an entry in a manifest's `sources`."""
        fields = ("name", "split", "credit", "licence", "sha256")
        return {"rows": len(self.examples)} | {field: getattr(self, field) for field in fields}

    def for_training(self, level: Level = "a") -> "Labelled":
        """Fit to learn `level` from, or an InputError. A named set keeps its published rows."""
        examples, notes = prepare(self.examples, level, tidy=not self.split)
        return replace(self, examples=examples, table=examples, notes=(*self.notes, *notes))


def is_named(data: object) -> bool:
    return isinstance(data, str) and data in CATALOGUE


def read_labelled(
    data: Any,
    *,
    split: str | None = None,
    column: str | None = None,
    label_column: str | None = None,
    positive: str | None = None,
    sheet: str | None = None,
) -> Labelled:
    """Read a named set (its first split by default), a file, a data frame or a dict of lists."""
    if is_named(data):
        if any(option is not None for option in (column, label_column, positive, sheet)):
            raise InputError(
                f"{data} is a named data set, whose columns are known: "
                "leave out --column, --label-column, --positive and --sheet."
            )
        return _read_named(data, split)
    if not isinstance(data, str | PathLike):
        name, rows = "data frame", Rows(_as_table(data))
    elif not Path(data).suffix and not Path(data).expanduser().is_file():
        raise InputError(f"'{data}' is neither a file nor one of: {', '.join(CATALOGUE)}.")
    else:
        name, rows = Path(data).name, read_rows(data, sheet, column)
    if split is not None:
        raise InputError("--split is for named data sets; a file is always read whole.")
    return _read_table(
        rows, name, column, label_column, None if positive is None else f"{positive}"
    )


def _read_named(name: str, split: str | None) -> Labelled:
    data_set = CATALOGUE[name]
    split = split or data_set.splits[0]
    examples = load(name, split)
    if "id" not in examples.columns:
        examples = examples.select(_row_numbers(examples), pl.all())
    return Labelled(
        examples,
        examples,
        name,
        fingerprint(examples),
        split=split,
        credit=data_set.credit,
        licence=data_set.licence,
        language=data_set.language,
    )


def _as_table(data: Any) -> pl.DataFrame:
    if hasattr(data, "iloc"):  # Polars needs PyArrow to convert pandas' string columns.
        data = data.astype(object).where(data.notna(), None).rename(columns=str).to_dict("list")
    try:
        return pl.DataFrame(data, strict=False)
    except (TypeError, ValueError, pl.exceptions.PolarsError) as error:
        raise InputError(
            "Labelled data must be a name, a file, a data frame, or a dict of lists of one length."
        ) from error


def _read_table(
    rows: Rows,
    name: str,
    column: str | None,
    label_column: str | None,
    positive: str | None,
) -> Labelled:
    if (table := rows.table).is_empty():
        raise InputError(f"{name} has no rows.")
    text_column = rows.text_column(column)
    id_column = columns.find_id_column(table)
    main, found, notes = _read_labels(table, {text_column, id_column}, label_column, positive)
    ids = tables.cells(table, id_column) if id_column else _row_numbers(table)
    texts = rows.texts(text_column, column is not None, main)
    if not (worded := texts.str.contains(r"\S")).any():
        raise InputError(f"The column '{text_column}' of {name} has no text.")
    if main is not None:
        written = tables.cells(table, main)
        unmarked = worded & pl.select(pl.all_horizontal(v.is_null() for v in found.values()))[:, 0]
        if unmarked.any() and found["offensive"].min() == 1:
            found["offensive"] = _ticked(found["offensive"], unmarked, written, positive)
        notes.insert(0, _reading(main, written, found["offensive"]))
    examples = conform(pl.DataFrame({"id": ids, "text": texts, **found}))
    labelled = examples.select(pl.any_horizontal(pl.col(list(found)).is_not_null())).to_series()
    if not labelled.any():
        raise InputError(f"Every label in {name} is blank.")
    if blank := (~labelled).sum():
        notes.append(f"Rows left out because their label is blank: {blank:,}.")
    examples, table = examples.filter(labelled), table.filter(labelled)
    clashing = examples.filter(conflicting(examples))
    if len(clashing):
        texts_count = clashing.select(text_key(pl.col("text")).n_unique()).item()
        some = ", ".join(clashing["id"].fill_null("?").head(8))
        notes.append(
            f"Duplicate texts with conflicting labels: {texts_count:,} "
            f"({'ids' if id_column else 'rows'} {some}{', ...' if len(clashing) > 8 else ''})."
        )
    all_notes = (f"Text from the column '{text_column}'.", *notes)
    return Labelled(examples, table, name, fingerprint(examples), all_notes)


def _read_labels(
    table: pl.DataFrame, used: set[str | None], label_column: str | None, positive: str | None
) -> tuple[str | None, dict[str, pl.Series], list[str]]:
    """The column with level A, the labels by output, and notes."""
    verdicts = columns.verdict_columns(table)
    free = [name for name in table.columns if name not in {*used, *verdicts}]
    main = None if label_column is None else tables.find_column(table, label_column)
    if main is None or columns.is_lower_level(table, main):
        free += [main] if main in verdicts else []
        main = columns.find_label_column(table, free)
    found, notes = columns.read_optional_labels(table, [name for name in free if name != main])
    if main is not None:
        found["offensive"] = labels.read_offence(tables.cells(table, main), main, positive)
    elif not free and not verdicts:
        raise InputError("There are no labels. Add a column 'label', with yes for offensive or no.")
    elif not found or verdicts:
        ours = f" Umbrage's own verdicts ({', '.join(verdicts)}) are labels only if named."
        raise InputError(
            f"No column plainly holds the labels. Choose one of {listed([*free, *verdicts])} with "
            f"--label-column NAME.{ours if verdicts else ''}"
        )
    return main, {name: found[name] for name in OUTPUTS if name in found}, notes


def _ticked(
    offensive: pl.Series, unmarked: pl.Series, written: pl.Series, positive: str | None
) -> pl.Series:
    """Where only the offensive rows are marked, the rest may be harmless or never looked at."""
    if positive is None:
        mark = written.filter(offensive == 1)[0].strip()
        raise InputError(
            f"The column '{written.name}' marks only offensive rows, and is blank in the rest. If "
            f'blank means harmless, add --positive "{mark}". If not, delete the blank rows.'
        )
    return offensive.set(unmarked, 0)


def _reading(column: str, written: pl.Series, values: pl.Series) -> str:
    """How the labels were understood, so that a misunderstanding shows."""
    sides = []
    for side, rows in (("offensive", values >= YES), ("not offensive", values < YES)):
        words = set(labels.spellings(written.filter(rows)).values())
        sides.append(f"{rows.sum():,} {side}" + (f" ({labels.listing(words)})" if words else ""))
    sides += [f"{values.null_count():,} blank"] if values.has_nulls() else []
    return f"Labels from the column '{column}': {', '.join(sides)}."


def _row_numbers(table: pl.DataFrame) -> pl.Series:
    return pl.int_range(1, len(table) + 1, eager=True).cast(pl.String).alias("id")
