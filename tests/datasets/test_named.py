"""The parsers, on the real files."""

import polars as pl
import pytest

from umbrage.datasets import CATALOGUE, available, held_out_keys, load, text_keys, without
from umbrage.errors import InputError
from umbrage.results import OUTPUTS


@pytest.mark.parametrize("name", CATALOGUE)
def test_every_split_is_examples(public_data, name):
    if not available(name):
        pytest.skip(f"{name} has no download")
    for split in CATALOGUE[name].splits:
        examples = load(name, split)
        assert len(examples) > 300 and examples["text"].null_count() == 0
        assert "id" not in examples.columns or examples["id"].is_unique().all()
        for labels in examples.select(c for c in OUTPUTS if c in examples.columns):
            assert labels.dtype == pl.Float32
            assert labels.count() and labels.is_between(0, 1).all()


def test_olid_has_the_shared_tasks_gold_subsets(public_data):
    test, train = load("olid", "test"), load("olid")
    assert test.select("offensive", "targeted", "group").count().row(0) == (860, 240, 213)
    assert test.select("individual", "group", "other").sum().row(0) == (100, 78, 35)
    assert len(train) == 13_233
    assert not train["text"].str.contains('""').mean() > 0.01  # CSV quoting was undone


def test_not_hateful_is_not_taken_for_not_offensive(public_data):
    labels = load("hatecheck", "test").select("identity_attack", "offensive").unique()
    assert set(labels.rows()) == {(1, 1), (0, None)}


def test_spans_lie_within_their_texts(public_data):
    rows = load("toxic_spans", "validation").select("text", "spans").rows()
    marked = [text[start:end].lower() for text, spans in rows for start, end in spans]
    assert all(marked) and marked.count("stupid") > 20


def test_held_out_keys_cover_tests_and_unseen_sources(public_data):
    keys = held_out_keys()
    for name, split in [("olid", "test"), ("hatemoji", "check"), ("convabuse", "train")]:
        assert without(load(name, split), keys).is_empty()
    assert text_keys(load("olid")).is_in(keys.implode()).mean() < 0.01


def test_a_wrong_split_lists_the_right_ones():
    with pytest.raises(InputError, match="It has: test"):
        load("hatecheck")
