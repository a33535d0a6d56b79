"""Users' own labelled data."""

import pandas as pd
import polars as pl
import pytest

from umbrage.datasets import fingerprint, read_labelled
from umbrage.errors import InputError
from umbrage.tables import write_table


def table(**columns):
    rows = len(next(iter(columns.values())))
    return {"text": [f"this is text number {i}" for i in range(rows)], **columns}


def offensive(data, **options):
    return read_labelled(data, **options).examples["offensive"].to_list()


@pytest.mark.parametrize(
    "pair",
    [
        ("OFF", "NOT"),
        (" Toxic", "OK "),
        ("YES", "no"),
        ("Y", "N"),
        ("1.0", "0"),
        (1, 0),
        (True, False),
        ("TRUE", "False"),
        ("offensive", "Not_Offensive"),
        ("toxic", "non-toxic"),
        ("hate", "noHate"),
        ("not ok", "ok"),
        ("OFFENSE", "OTHER"),
        ("sexism", "none"),
        ("ｔｏｘｉｃ", "０"),
        ("100 %", "0%"),
    ],
)
def test_labels_are_read_as_people_write_them(pair):
    assert offensive(table(label=list(pair))) == [1, 0]
    assert offensive(table(label=list(pair[::-1]))) == [0, 1]


@pytest.mark.parametrize("heading", ["Offensive?", "isToxic", "Is it offensive? (yes/no)", "gold"])
def test_headings_are_read_as_people_write_them(heading):
    assert offensive(table(author=["a", "b"], likes=[0, 1], **{heading: ["yes", "no"]})) == [1, 0]


def test_shares_are_soft_labels():
    assert offensive(table(toxicity=["0.75", "0,25"])) == [0.75, 0.25]


@pytest.mark.parametrize(
    ("heading", "values"),
    [
        ("label", ["a", "b"]),
        ("label", ["positive", "negative"]),
        ("label", ["1", "2"]),
        ("label", ["-1", "1"]),
        ("label", ["toxic", "unsure"]),
        ("approved", ["no", "yes"]),
        ("is_ok", ["0", "1"]),
        ("not_toxic", ["false", "true"]),
        ("toxic (0 = yes)", ["0", "1"]),
        ("decision", ["yes", "no"]),
    ],
)
def test_an_unclear_label_is_asked_for(heading, values):
    data = table(**{heading: values})
    with pytest.raises(InputError, match="--positive"):
        read_labelled(data)
    assert offensive(data, positive=values[0].upper()) == [1, 0]


@pytest.mark.parametrize("slip", ["toxc", "#DIV/0!", "7"])
def test_a_stray_label_is_pointed_out(slip):
    with pytest.raises(InputError, match=f"'{slip}' in row 11"):
        read_labelled(table(label=["toxic", "ok"] * 5 + [slip]))


@pytest.mark.parametrize("mark", ["x", "1", "yes"])
def test_blanks_beside_ticks_are_harmless_only_when_told(mark):
    data = table(offensive=[mark, "", None])
    with pytest.raises(InputError, match="--positive"):
        read_labelled(data)
    assert offensive(data, positive=mark) == [1, 0, 0]


def test_ticks_in_several_columns():
    data = table(toxic=[1, 1, None], threat=[None, 1, None])
    with pytest.raises(InputError, match="--positive"):
        read_labelled(data)
    assert offensive(data, positive="1") == [1, 1, 0]


def test_a_row_without_text_or_label_does_not_make_labels_ticks():
    data = {"id": [1, 2, 3], "text": ["you fool", "you clown", ""], "label": [1, 1, None]}
    assert offensive(data) == offensive(data, positive="1") == [1, 1]


def test_positive_takes_several_labels_but_no_unknown_one():
    data = table(label=[0, 1, 2])
    assert offensive(data, positive="0,1") == [1, 1, 0]
    with pytest.raises(InputError, match="not a label"):
        read_labelled(data, positive="3")


def test_two_possible_label_columns_are_asked_about():
    data = table(toxic=[1, 0], rude=[0, 1])
    with pytest.raises(InputError, match="--label-column"):
        read_labelled(data)
    assert offensive(data, label_column="RUDE") == [0, 1]


VERDICTS = {"offensive": [True, False], "score": [0.9, 0.1], "status": ["ok", "ok"]}


@pytest.mark.parametrize("deleted", ["", "score", "status"])
@pytest.mark.parametrize("prefix", ["", "umbrage_"])
def test_our_own_verdicts_are_labels_only_when_named(prefix, deleted):
    ours = {prefix + name: values for name, values in VERDICTS.items() if name != deleted}
    data = table(**ours, **{f"{prefix}targeted": [True, None]})
    with pytest.raises(InputError, match="own verdicts"):
        read_labelled(data)
    named = read_labelled(data, label_column=f"{prefix}offensive").examples
    assert named.columns == ["id", "text", "offensive"]
    assert offensive(data | {"label": ["ok", "toxic"]}) == [0, 1]


def test_a_users_own_columns_may_share_our_names():
    assert offensive(table(offensive=[1, 0], score=[12, 1], status=["open", "closed"])) == [1, 0]
    assert offensive(table(offensive=[0, 1], umbrage_offensive=[True, False])) == [0, 1]


def test_optional_columns_teach_the_lower_levels():
    data = table(
        subtask_a=["OFF", "OFF", "NOT"],
        subtask_b=["TIN", "UNT", "TIN"],
        subtask_c=["GRP", "NULL", "IND"],
        identity_hate=["1", "", "0"],
        categories=["insult; threat", "Threat", "none"],
    )
    assert read_labelled(data).examples.drop("id", "text").to_dict(as_series=False) == {
        "offensive": [1, 1, 0],
        "targeted": [1, 0, None],
        "individual": [0, None, None],
        "group": [1, None, None],
        "other": [0, None, None],
        "insult": [1, 0, 0],
        "threat": [1, 1, 0],
        "identity_attack": [1, None, 0],
    }


def test_examples_are_read_back_as_they_are(tiny_examples):
    assert read_labelled(tiny_examples).examples.drop("id").equals(tiny_examples)


def test_target_can_be_the_main_label_or_something_else():
    assert offensive(table(id=[7, 8], target=[1, 0], author=["a", "b"])) == [1, 0]
    read = read_labelled(table(label=[1, 0], target=["women", "cyclists"]))
    assert "'target' was not used" in " ".join(read.notes)


@pytest.mark.parametrize("ending", ["csv", "tsv", "jsonl", "parquet", "xlsx"])
def test_every_format_gives_the_same_examples(tmp_path, ending):
    frame = pl.DataFrame(table(id=["007", "8", "9"], label=[True, None, False]))
    write_table(frame, tmp_path / f"mine.{ending}")
    read = read_labelled(tmp_path / f"mine.{ending}")
    assert read.examples.select("id", "offensive").rows() == [("007", 1), ("9", 0)]
    assert read.source()["name"] == f"mine.{ending}"
    assert read.sha256 == fingerprint(frame.drop_nulls().reverse())
    assert "label is blank: 1" in " ".join(read.notes)


@pytest.mark.parametrize("header", ["", "Comment,Toxic\n", "What they wrote,Label\n"])
def test_the_first_row_counts_with_or_without_a_header(tmp_path, header):
    rows = "you are a clown,Toxic\nthanks for the help,ok\nshut up you fool,toxic\n"
    (tmp_path / "mine.csv").write_text(header + rows, encoding="utf-8")
    assert offensive(tmp_path / "mine.csv") == [1, 0, 1]


def test_texts_come_back_without_the_apostrophes_that_guard_spreadsheets(tmp_path):
    texts = ["=you fool", "- shut up", "'tis fine", "'-5"]
    write_table(pl.DataFrame({"text": texts, "label": [1, 1, 0, 0]}), tmp_path / "mine.csv")
    assert read_labelled(tmp_path / "mine.csv").examples["text"].to_list() == texts


@pytest.mark.parametrize(
    ("ending", "content"),
    [
        ("csv", "label,text\ntoxic,well, you fool\nok,thanks a lot\n"),
        ("csv", 'text,,label\n"well, you fool",a note,toxic\nthanks a lot,,ok\n'),
        ("csv", 'text,\n"well, you fool",toxic\nthanks a lot,ok\n'),
        ("csv", '"well, you fool",toxic,ann\nthanks a lot,ok,bo\n'),
        ("jsonl", '{"body":"well, you fool","label":1}\n{"text":"thanks a lot","label":0}'),
        (
            "jsonl",
            '{"text":"well, y…","extended_tweet":{"full_text":"well, you fool"},"label":1}\n'
            '{"text":"thanks a lot","label":0}',
        ),
    ],
)
def test_the_whole_text_is_read_wherever_a_row_keeps_it(tmp_path, ending, content):
    (tmp_path / f"mine.{ending}").write_text(content, encoding="utf-8")
    examples = read_labelled(tmp_path / f"mine.{ending}").examples
    assert examples.select("text", "offensive").rows() == [
        ("well, you fool", 1),
        ("thanks a lot", 0),
    ]


def test_a_pandas_frame_with_gaps():
    assert offensive(pd.DataFrame(table(label=[1, None, 0]))) == [1, 0]


def test_training_drops_conflicts_and_repeats_and_says_so():
    data = pl.DataFrame(table(label=[1, 0] * 8, threat=[0] * 16))
    again = data.head(2).with_columns(pl.col("text").str.to_uppercase(), label=pl.lit(0, pl.Int64))
    read = read_labelled(pl.concat([data, again]))
    ready = read.for_training()
    assert ready.examples["text"].to_list() == data["text"].to_list()[1:]
    assert "threat" not in ready.examples.columns
    assert ready.source()["sha256"] == read.sha256
    for expected in ("conflicting labels: 1 (rows 1, 17)", "repeat another: 1", "only 7 are"):
        assert expected in " ".join(ready.notes)


def test_training_needs_enough_of_each_class():
    read = read_labelled(table(label=[1, 1] + [0] * 20))
    with pytest.raises(InputError, match="2 distinct texts are 'offensive'"):
        read.for_training()
    with pytest.raises(InputError, match="no labels for level B"):
        read.for_training("b")


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ("olide", {}, "neither a file nor one of"),
        ("olid", {"positive": "OFF"}, "named data set"),
        (table(label=[1, 0]), {"split": "test"}, "--split"),
        (table(label=["", None]), {"label_column": "label"}, "blank"),
        (table(a=[1, 0], b=[0, 1]), {}, "--label-column"),
        ({"text": ["a b"], "label": [1, 0]}, {}, "of one length"),
        ({"text": ["a b", "c d"]}, {}, "Add a column 'label'"),
        ({"text": ["", " "], "label": [1, 0]}, {}, "has no text"),
        ({"text": [], "label": []}, {}, "no rows"),
    ],
)
def test_bad_input_is_named(data, options, message):
    with pytest.raises(InputError, match=message):
        read_labelled(data, **options)


def test_a_text_with_unquoted_commas_is_still_whole_after_a_scan(tmp_path, umbrage):
    texts = ["well, you are, a stupid moron", "a fine day here", "thanks, that helped"]
    source, scanned = tmp_path / "in.csv", tmp_path / "out.csv"
    rows = [f"{number},{text}" for number, text in enumerate(texts)]
    source.write_text("\n".join(["id,text", *rows]), encoding="utf-8")
    assert umbrage("scan", source, "-o", scanned, "--model", "fast").status == 0
    assert read_labelled(scanned, label_column="offensive").examples["text"].to_list() == texts
