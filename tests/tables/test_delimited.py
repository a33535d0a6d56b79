import csv
import gzip
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from umbrage.errors import InputError
from umbrage.tables import sources

CLEAN = 'id,text,code\n007,"Café, “open”",NA\n12345678901234567890,"two\nlines ""q""",\n'
ROWS = [("007", "Café, “open”", "NA"), ("12345678901234567890", 'two\nlines "q"', "")]
SEMICOLONS = 'id;text;code\n007;Café, “open”;NA\n12345678901234567890;"two\nlines ""q""";\n'
reusing_files = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])

SAVED = {
    "clean": CLEAN,
    "semicolons": SEMICOLONS,
    "tabs": SEMICOLONS.replace(";", "\t"),
    "excel separator line": "sep=;\n" + SEMICOLONS,
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 without a bom": CLEAN.encode("utf-16-le"),
    "windows-1252": CLEAN.encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode()),
    "title": "Comments\nExported on:,Monday\n\n" + CLEAN,
    "padded title": "All comments,,\n,,\n" + CLEAN,
    "empty rows": CLEAN.replace("NA\n", "NA\n\n  \n,,\n") + ",,\n",
    "no last line end": CLEAN.rstrip(),
    "old mac": CLEAN.replace("code\n", "code\r").replace("NA\n", "NA\r"),
    "trailing separators": CLEAN.replace("code\n", "code,\n").replace("NA\n", "NA,\n"),
    "spaces after separators": CLEAN.replace(',"', ', "').replace("id,text,", "id, text, "),
}


@pytest.mark.parametrize("chunk", [7, sources.CHUNK_BYTES])
@pytest.mark.parametrize("way", SAVED)
def test_a_file_as_people_save_it_gives_the_clean_result(read, monkeypatch, way, chunk):
    monkeypatch.setattr(sources, "CHUNK_BYTES", chunk)
    frame = read("a.CSV", SAVED[way])
    assert (frame.columns, frame.rows()) == (["id", "text", "code"], ROWS)


@pytest.mark.parametrize(
    "texts",
    [
        ['"you are', "fine", 'nice"'],
        ['"you are', 'nice"'],
        ['"Hi" she said', '5" disk'],
        ['"wholly quoted"', "not quoted"],
        ['"never closed', "next"],
    ],
)
def test_stray_quotes_in_unquoted_tsv_are_text(read, texts):
    lines = "".join(f"{number}\t{text}\n" for number, text in enumerate(texts))
    assert read("a.tsv", "id\ttext\n" + lines)["text"].to_list() == texts


def test_a_spreadsheets_unicode_text_is_a_table(read):
    frame = read("a.txt", 'id\tComment\r\n1\t"well, well"\r\n2\tplain\r\n'.encode("utf-16"))
    assert frame.rows() == [("1", "well, well"), ("2", "plain")]


def test_a_typed_csv_cell_may_begin_with_a_quote(read):
    frame = read("a.csv", 'id,text\n1,"Hi" she said\n2,"open\n3,"a, b"\n')
    assert frame["text"].to_list() == ['"Hi" she said', '"open', "a, b"]


def test_broken_quoting_is_refused_when_it_would_shift_cells(read):
    with pytest.raises(InputError, match="never closed"):
        read("a.csv", 'id,text\n1,fine\n2,"cut off, in the mid')


def test_ragged_rows_keep_every_cell(read, small_chunks):
    frame = read("a.csv", "id,text\n1\n2,b\n3,c,d,e\n")
    assert frame.rows() == [("1", "", "", ""), ("2", "b", "", ""), ("3", "c", "d", "e")]


def test_blank_and_repeated_names_become_unique(read):
    frame = read("a.csv", ",text,text,text_2,^x$\n0,a,b,c,d\n")
    assert frame.columns == ["column_1", "text", "text_3", "text_2", "column_5"]


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ("1,you are nice\n2,so are you\n", 2),
        ("well, that was fun\nno, it was not\n", 2),
        ("you are nice\tNOT\nso are you\tNOT\n", 2),
        ("you are a complete clown,Toxic\nthanks,ok\n", 2),
        ("Time,Tell us what you thought of it\n09:30,fine\n", 1),
        ("who,kind,words\nann,comment,hi there\nbo,like,hello\n", 2),
        ("idiot\nthanks a lot\n", 2),
        ("shut up\nok\n", 2),
        ("why are you so dim?\nok\n", 2),
        ("ann,shut up\nbo,thanks a lot\n", 2),
        ("dumb question\nok\n", 2),
        ("everybody\nok\n", 2),
        ("Ticket ref,Complaint details\nbo,thanks a lot\n", 1),
        ("Who,What they said\nbo,thanks a lot\n", 1),
        ("Wer,Freie Antwort\nbo,thanks a lot\n", 1),
    ],
)
def test_a_header_is_told_from_a_row_of_data(read, content, rows):
    assert read("a.csv", content).height == rows


@pytest.mark.parametrize(
    "heading",
    [
        *("data", "string", "0", "Q1", "cleanedText", "what_was_said", "YouTube Comments"),
        *("Student feedback", "Text to check", "What did you think?", "Any other comments?"),
    ],
)
def test_a_single_column_keeps_its_heading(read, heading):
    assert read("a.csv", f"{heading}\nthanks a lot\n").columns == [heading]


def test_one_column_is_not_split_at_its_commas(read):
    assert read("a.csv", "comment\nyes, sure\nno, thanks\n").shape == (2, 1)
    frame = read("a.csv", "comment\nwell, that was fun\nno, it was not\n")
    assert frame.to_dict(as_series=False) == {"comment": ["well, that was fun", "no, it was not"]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        ("text\ncafé ☕\n".encode() + b"caf\xc3\n", "Line 3 .* not valid UTF-8"),
        ("text\nпривет как дела у тебя\n".encode("cp1251"), "another encoding"),
        (gzip.compress(CLEAN.encode())[:-9], "gzip"),
        (b"PK\x03\x04....", "workbook"),
    ],
)
def test_an_unreadable_file_gets_its_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read("a.csv", content)


def test_a_row_past_the_limit_is_refused(read, small_chunks, monkeypatch):
    monkeypatch.setattr(sources, "MAX_ROW_LENGTH", 50)
    with pytest.raises(InputError, match="more than 50 bytes"):
        read("a.csv", 'id,text\n1,"open\n' + "2,more\n" * 20)


@reusing_files
@given(
    st.lists(st.text('ab ,;\t"\n\ré\0\u2028'), min_size=1, max_size=5),
    st.sampled_from([7, 4096]),
    st.sampled_from([",", ";", "\t"]),
)
def test_what_the_csv_module_writes_comes_back(read, monkeypatch, texts, chunk, separator):
    monkeypatch.setattr(sources, "CHUNK_BYTES", chunk)
    rows = [(str(number), text, "x") for number, text in enumerate(texts)]
    content = io.StringIO()
    csv.writer(content, delimiter=separator).writerows([("id", "text", "end"), *rows])
    assert read("a.csv", content.getvalue()).rows() == rows


@reusing_files
@pytest.mark.parametrize("ending", ["csv", "tsv", "json", "jsonl", "txt", "parquet", "xlsx"])
@given(st.binary() | st.text('{}[]":,;\t\n\r a1\\\ufeff') | st.text())
def test_no_content_crashes_a_reader(read, ending, content):
    try:
        frame = read(f"a.{ending}", content)
    except InputError as error:
        assert f"a.{ending}" in str(error)
    else:
        assert frame.width > 0
