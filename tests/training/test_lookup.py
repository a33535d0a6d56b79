import numpy as np
import polars as pl
import pytest
import torch

from umbrage.errors import InputError
from umbrage.models import Model
from umbrage.models.runtimes import Explainer
from umbrage.training.job import Job
from umbrage.training.lookup import LookupSettings, fit_lookup

OUTPUTS = ("offensive", "targeted", "individual", "group", "other")
SMALL = LookupSettings(epochs=12, batch_size=32, grams=4096, width=16, filters=32, hidden=32)


def train(folder, lessons, outputs=OUTPUTS, settings=SMALL, start=None):
    torch.manual_seed(0)
    (folder / "model").mkdir()
    job = Job("test", lessons, lessons, folder / "model", folder, torch.device("cpu"), quiet=True)
    return Model(job.folder, fit_lookup(job, lessons, outputs, settings, start))


def offensive(model, *texts):
    return model.score(list(texts))[:, 0]


@pytest.fixture(scope="module")
def lessons(tiny_examples):
    rude = "idiot|moron|clown|loser|fool|creep|damn|crap"
    start = pl.col("text").str.find(rude)
    end = start + pl.col("text").str.extract(rude, 0).str.len_chars()
    spans = pl.when(start.is_not_null()).then(pl.concat_list(start, end).reshape((-1, 1, 2)))
    return tiny_examples.with_columns(spans=spans.cast(pl.List(pl.List(pl.Int32))))


@pytest.fixture(scope="module")
def model(tmp_path_factory, lessons):
    return train(tmp_path_factory.mktemp("lookup"), lessons)


def test_it_learns_and_the_runtime_agrees_with_the_network(model, lessons):
    assert ((model.score(lessons["text"])[:, 0] > 0.5) == lessons["offensive"].to_numpy()).all()
    assert model.manifest.config["int8_error"]["max"] < 0.05


def test_friendly_words_do_not_wash_out_an_insult(model):
    friendly = "thanks for the lovely garden " * 6
    assert offensive(model, f"{friendly}you are a moron {friendly}") > 0.5
    assert offensive(model, friendly) < 0.5


def test_an_unknown_word_is_read_by_its_letters(model):
    assert offensive(model, "a moronn") > offensive(model, "a gardenn") + 0.2


def test_a_score_does_not_depend_on_the_batch(model, lessons):
    texts = [*lessons["text"][:40], "", "...", "é 🙂 idiots", "unheardof" * 9, "a " * 190]
    alone = np.concatenate([model.runtime.logits([text]) for text in texts])
    for batch in (texts, pl.Series(texts), pl.Series(texts * 400)):
        expected = np.tile(alone, (len(batch) // len(texts), 1))
        np.testing.assert_allclose(model.runtime.logits(batch), expected, atol=2e-5)


def test_blame_falls_on_the_rude_word(model):
    text = "well, you are a clown!"
    wordless, spans, again = model.runtime.blame(["...", text, text], 0.5)
    assert [text[slice(*span)] for span in spans] == ["clown"]
    assert (wordless, again) == ([], spans)
    assert model.runtime.blame(["..."], 0.5) == [[]]


def test_rows_without_weight_teach_nothing_and_no_spans_means_no_blame(tmp_path, tiny_examples):
    flipped = tiny_examples.with_columns(offensive=1 - pl.col("offensive"), weight=0.0)
    mixed = pl.concat([tiny_examples.with_columns(weight=1.0), flipped, flipped])
    model = train(tmp_path, mixed, settings=SMALL.changed({"epochs": 4}))
    assert offensive(model, "you are a moron") > 0.5
    assert not isinstance(model.runtime, Explainer)


def test_going_on_starts_from_the_stored_model(tmp_path, model, lessons):
    still = SMALL.changed({"epochs": 1, "learning_rate": 1e-9, "vector_learning_rate": 1e-9})
    some = pl.concat([lessons[:10], pl.DataFrame({"text": ["a new moronn"] * 3})], how="diagonal")
    again = train(tmp_path, some, OUTPUTS[1:], still.changed({"width": 8}), start=model)
    texts = pl.concat([lessons["text"], some["text"]])
    before = model.runtime.logits(texts)[:, 1:]
    np.testing.assert_allclose(again.runtime.logits(texts), before, atol=1e-4)


def test_going_on_learns_new_words(tmp_path, model):
    texts = ["what a zorblax", "what a quiche", "hello zorblax", "hello quiche"] * 16
    new = pl.DataFrame({"text": texts, "offensive": [1.0, 0.0] * 32})
    again = train(tmp_path, new, settings=SMALL.changed({"epochs": 20}), start=model)
    verdicts = offensive(again, "what a zorblax", "what a quiche", "you are a moron") > 0.5
    assert verdicts.tolist() == [True, False, True]
    assert isinstance(again.runtime, Explainer)


def test_texts_without_words_are_refused(tmp_path):
    with pytest.raises(InputError, match="no words"):
        train(tmp_path, pl.DataFrame({"text": ["...", ""], "offensive": [1.0, 0.0]}))
