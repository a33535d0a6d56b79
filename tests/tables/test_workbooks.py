import datetime as dt

import openpyxl
import polars as pl
import pytest
import xlsxwriter

from umbrage.errors import InputError
from umbrage.tables import open_table, read_table, write_table


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.xlsx"


def save(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)


def test_cells_are_read_as_they_are_shown(path):
    header = ["text", "day", "at", "n", "mixed"]
    first = ["=1+1", dt.date(2024, 1, 31), dt.datetime(2024, 1, 31, 0, 0), 5, "007"]
    save(path, data=[["Export"], [], header, first, [], ["hi", None, None, 1.5, 8]])
    assert read_table(path).rows() == [
        ("=1+1", "2024-01-31", "2024-01-31 00:00:00", "5", "007"),
        ("hi", "", "", "1.5", "8"),
    ]
    assert open_table(path).layout.types == {"day": pl.Date, "at": pl.Datetime, "n": pl.Float64}


def test_a_text_that_a_sheet_took_for_a_formula_is_read_as_text(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "text")
        sheet.write_formula("A2", "=-you clown", value="#NAME?")
        sheet.write_formula("A3", '="a"&"b"', value="ab")
    assert read_table(path)["text"].to_list() == ["=-you clown", "ab"]


def test_a_typed_escape_is_told_from_a_control_character(path):
    texts = ["text", "a_x000D_b", "a\rb", "x005F_", "a\x01b"]
    with xlsxwriter.Workbook(path) as book:
        book.add_worksheet().write_column("A1", texts)
    assert read_table(path)["text"].to_list() == texts[1:]


def test_a_time_keeps_its_fraction_of_a_second(path):
    write_table(pl.DataFrame({"time": [dt.time(1, 2, 3, 4)]}), path)
    assert read_table(path).item() == "01:02:03.000004"


def test_the_sheet_is_found_or_asked_for(path):
    save(path, about=[["Made on Monday"]], data=[["text"], ["a"]])
    assert open_table(path).part == "data"
    save(path, May=[["text"], ["a"]], June=[["text"], ["b"]])
    with pytest.raises(InputError, match=r"'May', 'June'.*--sheet"):
        read_table(path)
    assert read_table(path, sheet="june").item() == "b"


def test_written_text_stays_text(path):
    texts = ["=1+1", "007", "#N/A", "http://example.org", "<r>x</r>", "a\r\n\x1b b", " _x000D_ "]
    texts += ["_x0009_x000A_", "a & b\tc"]
    write_table(pl.DataFrame({"text": texts}), path)
    assert {cell.data_type for cell in openpyxl.load_workbook(path).active["A"]} == {"s"}
    assert read_table(path)["text"].to_list() == texts


def test_what_a_sheet_would_round_is_written_as_text(path):
    moment = dt.datetime(2024, 1, 1, tzinfo=dt.UTC)
    write_table(pl.DataFrame([{"id": 2**60, "n": 5, "at": moment, "day": moment.date()}]), path)
    _, row = openpyxl.load_workbook(path).active.values
    assert row == (str(2**60), 5, "2024-01-01 00:00:00.000000+00:00", dt.datetime(2024, 1, 1))


@pytest.mark.parametrize(
    "texts", [["x" * 32_768], ["😀" * 16_384], ["x"] * 1_048_576], ids=["long", "emoji", "rows"]
)
def test_what_a_sheet_cannot_hold_is_refused(path, texts):
    with pytest.raises(InputError, match=r"An xlsx .* holds"):
        write_table(pl.DataFrame({"text": texts}), path)
    assert not list(path.parent.iterdir())
