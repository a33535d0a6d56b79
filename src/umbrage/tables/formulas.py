"""Keeping a spreadsheet from running a CSV cell as a formula."""

import polars as pl

_NAME = "[0-9A-Za-z_.]"
_NUMBER = r"[-+](?:[0-9]|[.,][0-9])[0-9.,]*(?:[eE][-+]?[0-9]+)?%?"
# "@name" is a mention unless operators lead from it to a call, as in "@a+SUM(1)" or "@cmd|x".
_CALL = rf"""@(?:(?:{_NAME}|")*\s*[-+*/&^=<>]+\s*)*{_NAME}+(?:[(|]|\s*\|\s*')|@[-+=(]"""
_FORMULA = rf"\A(?:\s*=|[\t\r\n]*(?:[-+]\s*\S|{_CALL}))"


def _formulas(column: pl.Series) -> pl.Series:
    rows = column.str.contains(_FORMULA).arg_true()
    return rows.filter(~column.gather(rows).str.contains(rf"\A{_NUMBER}\s*\z"))


def defuse(column: pl.Series) -> tuple[pl.Series, int]:
    """The column with an apostrophe before each formula, and how many there were."""
    if (rows := _formulas(column)).is_empty():
        return column, 0
    return column.clone().scatter(rows, "'" + column.gather(rows)), len(rows)


def without_apostrophes(frame: pl.DataFrame) -> pl.DataFrame:
    """A table read from our own CSV or TSV, with its formula-like cells as they first were."""
    for column in frame.select(pl.col(pl.String)):
        rows = column.str.starts_with("'").arg_true()
        bare = column.gather(rows).str.slice(1)
        if len(found := _formulas(bare)):
            restored = column.clone().scatter(rows.gather(found), bare.gather(found))
            frame = frame.with_columns(restored)
    return frame
