import random
import re

import polars as pl
import pytest

from umbrage.errors import InputError
from umbrage.results import CATEGORIES, OUTPUTS, TARGETS
from umbrage.training.generated import dilute, disguise, generate, identity_terms, templates, tricks
from umbrage.training.generated.diluting import MAX_LENGTH
from umbrage.training.generated.generating import SPANS, split_of

OFFENSIVE = pl.col("offensive") == 1
HARMLESS = pl.col("offensive") == 0


@pytest.fixture(scope="module")
def train():
    return generate("train", 0)


@pytest.fixture(scope="module")
def validation():
    return generate("validation", 0)


def marked(examples):
    """The words in each row's spans."""
    return [
        spans and [text[start:end] for start, end in spans]
        for text, spans in examples.select("text", "spans").rows()
    ]


def repeated(text, spans, count=400):
    row = {"text": text, "offensive": float(bool(spans)), "spans": spans}
    return pl.DataFrame([row] * count, schema_overrides={"offensive": pl.Float32, "spans": SPANS})


def test_a_template_gives_each_of_its_wordings():
    pattern = templates.parse(r"a {owl|{big|useful} cat} {|here} \[1\] <3")
    rng = random.Random(0)
    assert templates.count_wordings(pattern) == 6
    assert {templates.fill(pattern, rng) for _ in range(200)} == {
        f"{animal}{place} [1] <3"
        for animal in ("an owl", "a big cat", "a useful cat")
        for place in ("", " here")
    }


@pytest.mark.parametrize("template", ["{a|b", "a|b", "a}"])
def test_an_unbalanced_template_is_refused(template):
    with pytest.raises(ValueError, match="Unbalanced"):
        templates.parse(template)


def test_each_template_is_written_once_and_about_an_eighth_are_held_out():
    lines = list(templates.read_lines())
    assert len({line.template for line in lines}) == len(lines)
    assert 0.09 < sum(split_of(line) == "validation" for line in lines) / len(lines) < 0.15


def test_the_seed_decides_the_rows(validation):
    assert generate("validation", 0).equals(validation)
    assert set(generate("validation", 1)["text"]) != set(validation["text"])


def test_an_unknown_split_is_refused():
    with pytest.raises(InputError, match="validation"):
        generate("test")


def test_the_splits_share_almost_no_text(train, validation):
    assert validation["text"].is_in(train["text"].implode()).mean() < 0.005


def test_labels_follow_the_hierarchy(train, validation):
    examples = pl.concat([train, validation])
    assert examples.select(OUTPUTS).dtypes == [pl.Float32] * len(OUTPUTS)
    assert examples.filter(~OFFENSIVE.fill_null(False))["targeted"].is_null().all()
    untargeted = examples.filter(pl.col("targeted").ne_missing(1))
    assert untargeted.select(TARGETS).null_count().row(0) == (untargeted.height,) * 3
    assert examples.filter(HARMLESS).select(pl.sum_horizontal(CATEGORIES).max()).item() == 0
    assert examples.filter(OFFENSIVE).select(pl.sum_horizontal(CATEGORIES).min()).item() >= 1


def test_spans_cover_words_of_offensive_text_only(train):
    assert train.filter(HARMLESS)["spans"].list.len().eq_missing(0).all()
    words = [word for row in marked(train.filter(OFFENSIVE)) for word in row or ()]
    assert {"idiot", "fucking", "🖕"} <= set(words)
    assert all(word and word == word.strip() for word in words)


def test_no_markup_is_left(train):
    assert not train["text"].str.contains("[\ue000-\ue002|]|<[a-z_]+>").any()


@pytest.mark.parametrize("cue", ["you", "kill", "gay", "muslims?", "black", "women", "hope"])
def test_no_surface_cue_predicts_the_label(train, cue):
    share = train.filter(pl.col("text").str.contains(rf"(?i)\b{cue}\b"))["offensive"].mean()
    assert 0.15 < share < 0.75


def test_identity_terms_are_plain_words():
    terms = identity_terms()
    assert "deaf" in terms["adjective"]
    assert "refugee" in terms["singular"]
    assert "refugees" in terms["plural"]
    assert all(re.fullmatch(r"[\w +-]+", term) for form in terms.values() for term in form)


@pytest.mark.parametrize("trick", [*tricks.WEIGHTS, tricks.blanked])
def test_a_trick_changes_a_word_and_copes_with_a_short_one(trick):
    rng = random.Random(0)
    assert all(trick("fucking", rng) != "fucking" for _ in range(50))
    assert all(trick(word, rng) for word in ("ass", "İİİ", "日本語") for _ in range(50))


def test_disguise_keeps_labels_and_the_original(validation):
    disguised = disguise(validation, 1)
    assert disguised.equals(disguise(validation, 1))
    assert disguised["original"].equals(validation["text"])
    assert disguised.drop("text", "spans", "original").equals(validation.drop("text", "spans"))
    for label in (OFFENSIVE, HARMLESS):
        assert (
            disguised.filter(label).select(pl.col("text").ne(pl.col("original")).mean()).item()
            > 0.9
        )


def test_disguise_aims_at_spans_and_moves_them():
    disguised = disguise(repeated("😀 you idiot, such a moron, bye", [[6, 11], [20, 25]]), 0)
    for text, ((start, end), (next_start, next_end)) in disguised.select("text", "spans").rows():
        outside = text[:start], text[end:next_start], text[next_end:]
        assert [re.sub("[ ._-]", "", piece) for piece in outside] == ["😀you", ",sucha", ",bye"]
    assert len({row[0] for row in marked(disguised)}) > 50


def test_disguise_makes_no_swear_word_of_a_harmless_one():
    texts = disguise(repeated("shirt shot count duck", [], 2000), 0)["text"]
    assert not texts.str.contains(r"\b(shit|sh\*t|cunt|d\*ck)\b").any()


def test_disguise_needs_only_text():
    disguised = disguise(pl.DataFrame({"text": ["", "👍 42", "hello"]}), 0)
    assert disguised.columns == ["text", "original"]
    assert disguised["text"].to_list()[:2] == ["", "👍 42"]


def test_dilute_buries_a_line_and_keeps_its_labels_and_spans(validation):
    bad = validation.filter(OFFENSIVE)
    diluted = dilute(bad, validation.filter(HARMLESS), 500, 0)
    mixed, calm = diluted.head(500), diluted.tail(-500)
    sources = mixed.select(text="original").join(bad, on="text", maintain_order="left")
    assert mixed.select(OUTPUTS).equals(sources.select(OUTPUTS))
    assert marked(mixed) == marked(sources)
    places = {
        (text.startswith(line), text.endswith(line))
        for text, line in mixed.select("text", "original").rows()
    }
    assert places == {(True, False), (False, False), (False, True)}
    assert calm.select("offensive", "targeted", "original").rows() == [(0, None, None)] * 500
    assert diluted["text"].str.len_chars().max() <= MAX_LENGTH


def test_dilute_reuses_lines_and_needs_some():
    bad = pl.DataFrame({"text": ["idiot"], "offensive": [1.0]})
    clean = pl.DataFrame({"text": ["Good morning."]})
    assert dilute(bad, clean, 3)["offensive"].to_list() == [1, 1, 1, 0, 0, 0]
    assert dilute(bad, clean, 0).is_empty()
    with pytest.raises(InputError, match="clean examples"):
        dilute(bad, clean.clear(), 3)
