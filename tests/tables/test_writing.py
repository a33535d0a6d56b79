import datetime as dt
import json
from decimal import Decimal

import polars as pl
import pytest

from umbrage.errors import InputError
from umbrage.tables import atomic_output, read_table, without_apostrophes, write_table, writing
from umbrage.tables.formats import WRITTEN
from umbrage.tables.formulas import defuse

TYPED = pl.DataFrame(
    {
        "text": ["a b", None],
        "*": pl.Series([2**64 - 1, 0], dtype=pl.UInt64),
        "price": [Decimal("-1.10"), None],
        "at": [dt.datetime(2024, 1, 1, tzinfo=dt.UTC), None],
        "took": [dt.timedelta(seconds=-90), None],
        "raw": [b"\xff", None],
        "kind": pl.Series(["=x", None], dtype=pl.Categorical),
        "nested": [{"tags": ["x"], "day": dt.date(2024, 1, 1)}, None],
        "nothing": [None, None],
    }
)


@pytest.mark.parametrize("ending", WRITTEN)
def test_text_comes_back_from_every_format(tmp_path, ending):
    frame = pl.DataFrame({"id": ["007", "NA"], "text": ['a,\t"b"\nc', "é 😀"]})
    write_table(frame, tmp_path / f"a.{ending}")
    assert read_table(tmp_path / f"a.{ending}").equals(frame)


def test_wide_rows_get_smaller_row_groups(tmp_path, monkeypatch):
    parquet = pytest.importorskip("pyarrow.parquet")
    monkeypatch.setattr(writing, "_ROW_GROUP_BYTES", 100_000)
    write_table(pl.DataFrame({"text": ["x" * 1000] * 1000}), tmp_path / "a.parquet")
    assert parquet.read_metadata(tmp_path / "a.parquet").num_row_groups >= 10


def test_parquet_keeps_its_types(tmp_path):
    write_table(TYPED, tmp_path / "a[1].parquet")
    back = read_table(tmp_path / "a[1].parquet")
    assert (back.schema, back.rows()) == (TYPED.schema, TYPED.rows())


@pytest.mark.parametrize("ending", ["csv", "jsonl", "xlsx"])
def test_other_formats_take_every_type(tmp_path, ending):
    write_table(TYPED, tmp_path / f"a.{ending}")
    row = read_table(tmp_path / f"a.{ending}").row(0, named=True)
    assert (row["*"], row["price"], row["raw"]) == (str(2**64 - 1), "-1.10", "ff")
    assert json.loads(row["nested"]) == {"tags": ["x"], "day": "2024-01-01"}


@pytest.mark.parametrize(
    "cell",
    ["=1+1", " =A1", "+cmd|x", "-2+3", "\t-A1", "@SUM(A1)", "@a+cmd|' /C calc'!A0", "- so what"],
)
def test_a_formula_gets_an_apostrophe(cell):
    column, count = defuse(pl.Series([cell, None]))
    assert (column.to_list(), count) == (["'" + cell, None], 1)


def test_numbers_and_mentions_are_left_alone():
    column = pl.Series(["-5", "+1.5e3", "-1,5", "-", "@user hi (again)", "@a @b - no", "a=b", "@a"])
    assert defuse(column)[0].equals(column)


def test_the_apostrophes_can_be_taken_off_again(tmp_path):
    frame = pl.DataFrame({"text": ["=1+1", "'tis so", "'-5", "- so what", "fine"], "*": "@SUM(1)"})
    write_table(frame, tmp_path / "a.csv")
    assert without_apostrophes(read_table(tmp_path / "a.csv")).equals(frame)


def test_a_file_is_replaced_only_by_force_and_only_when_whole(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("old", encoding="utf-8")
    with pytest.raises(InputError, match="--force"):
        write_table(TYPED, path)
    with pytest.raises(KeyError), atomic_output(path, force=True) as temporary:
        temporary.write_text("half", encoding="utf-8")
        raise KeyError
    assert [file.read_text(encoding="utf-8") for file in tmp_path.iterdir()] == ["old"]


def test_json_lines_are_valid_beside_bytes(tmp_path):
    write_table(pl.DataFrame({"b": [b"a"], "f": [float("nan")]}), tmp_path / "a.jsonl")
    assert (tmp_path / "a.jsonl").read_text(encoding="utf-8") == '{"b": "61", "f": null}\n'
