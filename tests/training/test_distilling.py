from random import Random

import polars as pl
import pytest

from umbrage import Detector, datasets
from umbrage.results import OUTPUTS
from umbrage.training import train
from umbrage.training.distilling import gaps, sources, teacher, variations
from umbrage.training.generated import generate
from umbrage.training.spans import cleaned, token_labels

ADVICE = ["toxic", "severe_toxic", "obscene", "threat", "insult", "identity_hate"]


@pytest.fixture
def small_world(monkeypatch, tiny_encoder, tiny_examples, tmp_path):
    """Every public set is a few tiny examples, and the adviser a tiny network."""
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    adviser = tmp_path / "adviser"
    labels = dict(enumerate(ADVICE))
    classifier = AutoModelForSequenceClassification.from_pretrained(tiny_encoder, id2label=labels)
    classifier.save_pretrained(adviser)
    AutoTokenizer.from_pretrained(tiny_encoder).save_pretrained(adviser)
    monkeypatch.setattr(gaps, "ADVISER", str(adviser))

    def load(name, split="train"):
        text = pl.col("text") + f" {name} {split}"
        return tiny_examples.head(30).with_columns(text, identity_attack=0.0, kind=pl.lit(""))

    few = {split: generate(split).head(400) for split in ("train", "validation")}
    monkeypatch.setattr(sources, "generate", lambda split, seed: few[split])
    monkeypatch.setattr(datasets, "load", load)
    monkeypatch.setattr(datasets, "available", lambda name: name != "dynahate")
    monkeypatch.setattr(sources, "_test_keys", lambda: pl.Series(["youareaidiot!"]))
    monkeypatch.setattr("umbrage.training.recipes.bundled.fit_scale", lambda model: {})
    return {"teacher": tiny_encoder, "teacher_epochs": 1, "disguised_rows": 80, "diluted_rows": 20}


def test_both_bundled_recipes_learn_from_one_teacher(
    small_world, tiny_examples, tiny_encoder, tmp_path, monkeypatch
):
    small = {"teacher_learning_rate": 3e-3, "epochs": 2, "batch_size": 64, "quiet": True}
    train(tiny_examples, tmp_path / "fast", "fast", **small_world, **small)
    monkeypatch.delattr(teacher, "_trained")
    small |= {"base": tiny_encoder, "learning_rate": 3e-3}
    train(tiny_examples, tmp_path / "default", "default", **small_world, **small)
    for name in ("fast", "default"):
        detector = Detector(tmp_path / name)
        manifest = detector.model.manifest
        assert manifest.outputs == OUTPUTS
        assert bool(manifest.first_pass_cutoff) == (name == "default")
        names = {source.name for source in manifest.sources}
        assert {"edos", "generated"} <= names
        assert not names & {"dynahate", "convabuse", "hatecheck"}
        assert detector.check("you are a moron").score > detector.check("a lovely book").score


def test_a_test_text_is_dropped_whatever_its_case_and_punctuation(small_world):
    texts = pl.DataFrame({"text": ["You are a IDIOT.", "you are a friend", "Held, out"]})
    kept = sources.unseen(texts, pl.DataFrame({"text": ["held out"]}))
    assert kept["text"].to_list() == ["you are a friend"]


def test_gaps_are_filled_and_given_labels_kept():
    given = {
        "text": ["nice day", "oh fuck", "those people", "unclear"],
        "offensive": [0, 1, None, None],
        "threat": [None, 0.25, None, None],
    }
    advised = pl.DataFrame({f"advised_{name}": [0.9, 0.9, 0.125, 0.5] for name in ADVICE})
    filled = gaps.fill_gaps(sources.from_source("edos", pl.DataFrame(given)), advised)
    assert filled["offensive"].to_list() == [0, 1, 0.125, None]
    assert filled["profanity"].to_list() == [0, 1, 0, None]
    assert filled["threat"].to_list() == [0, 0.25, 0, None]


def test_identities_are_masked_and_swapped_as_whole_words():
    texts = pl.Series(["many muslims live here", "a muslin cloth"])
    assert variations.without_identities(texts).to_list() == ["many people live here", texts[1]]
    [swapped] = variations.with_other_identities(texts, Random(1))
    assert swapped != texts[0]
    assert swapped.endswith(" live here")


def test_spans_follow_their_words_through_cleaning_and_onto_tokens():
    examples = pl.DataFrame({"text": ["😀  you I D I O T, go"], "spans": [[[7, 16]]]})
    text, [(start, end)] = cleaned(examples).row(0)
    assert text[start:end] == "idiot"
    labels = token_labels([(0, 0), (0, start - 1), (start, end)], [[start, end]])
    assert pl.Series(labels).fill_nan(None).to_list() == [None, 0, 1]
