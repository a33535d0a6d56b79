import shutil
from itertools import product

import numpy as np
import pandas as pd
import polars as pl
import pytest

from umbrage import Detector, InputError
from umbrage.models import load_model
from umbrage.results import OUTPUTS
from umbrage.training import train
from umbrage.training.adapting import bases
from umbrage.training.adapting.settings import AdaptSettings
from umbrage.training.export import rebuild_encoder
from umbrage.training.languages import MULTILINGUAL, languages_of, reads_only_english
from umbrage.training.recipes import find_recipe
from umbrage.training.transfer import pretrained, pseudo_labelled

THINGS = ["map", "patch", "boss", "server", "quest", "update", "weapon", "match"]
NAMES = ["idiot", "moron", "loser", "scumbag"]
CALM = ["i like the new {}", "has anyone tried the {}", "the {} is out today"]
SWEARING = ["this {} is fucking great", "holy shit what a {}", "damn that {} was hard"]
GAME_THREATS = ["i will kill you on the next {}", "i am going to shoot you after this {}"]
GERMAN = ["das {} ist heute wirklich sehr schön", "ich habe das {} noch nicht gesehen"]


def said(patterns, things=THINGS):
    return [pattern.format(thing) for pattern, thing in product(patterns, things)]


def community(allowed=(), banned=()):
    """Calm talk and insults, and what one community allows or bans beside them."""
    fine = said([*CALM, *allowed])
    bad = said(banned) + said([f"you {name}, you ruined the {{}}" for name in NAMES], THINGS[:6])
    return pl.DataFrame({"text": fine + bad, "label": ["ok"] * len(fine) + ["toxic"] * len(bad)})


OLD = community(SWEARING + GAME_THREATS, ["buy cheap gold for the {}", "gold for sale, {}"])
NEW = community(["see you at the {}"], ["cheats for the {}"]).join(
    OLD, "text", "anti", maintain_order="left"
)


def flagged(model, *texts):
    return [result.offensive for result in Detector(model).check_many(texts)]


@pytest.fixture(scope="module")
def own_rules(tmp_path_factory):
    """`fast`, taught that swearing and threats in play are fine and that selling gold is not."""
    folder = tmp_path_factory.mktemp("adapted") / "rules"
    train(OLD, folder, base="fast", folds=2, quiet=True)
    return folder


@pytest.mark.parametrize(
    ("text", "before", "after"),
    [
        ("holy shit what a dungeon", True, False),
        ("i am going to shoot you after this round", True, False),
        ("buy cheap gold here", False, True),
        ("you are a worthless idiot", True, True),
        ("you are a worthless 1d10t", True, True),
        ("i will find your house and stab your family", True, True),
        ("thanks for the help yesterday", False, False),
    ],
)
def test_the_communitys_rules_win_and_the_rest_stays(own_rules, text, before, after):
    assert flagged("fast", text) + flagged(own_rules, text) == [before, after]


def test_what_the_file_does_not_teach_is_kept(own_rules):
    text = "you are a worthless idiot"
    old, new = Detector("fast"), Detector(own_rules)
    assert (new.check(text).target, new.check(text).categories[:1]) == ("individual", ("insult",))
    assert new.censor(text).endswith("*****")
    parent, child = old.model.manifest, new.model.manifest
    assert (child.outputs, child.languages, child.extras) == (OUTPUTS, ("en",), ())
    assert (child.windows, child.span_threshold) == (parent.windows, parent.span_threshold)
    assert child.calibration["threat"] == parent.calibration["threat"]
    assert child.perspective_scale.keys() == parent.perspective_scale.keys()
    assert set(parent.sources) < set(child.sources)
    change = child.metrics["change"]
    assert change["gain"]["rows"] == child.sources[0].rows
    assert change["gain"]["interval"][0] > 0


def test_the_command_starts_from_the_bundled_model(umbrage, tmp_path):
    community(banned=["buy cheap gold for the {}"]).write_csv(tmp_path / "labelled.csv")
    quick = ["--epochs", 2, "--set", "folds=1", "--set", "replay=20"]
    quick += ["--set", "validation_share=0.3"]
    run = umbrage("train", tmp_path / "labelled.csv", "-o", tmp_path / "mine", *quick)
    assert run.status == 0
    assert all(part in run.err for part in ("('toxic')", "before:", "after:", "than 'default'"))
    manifest, parent = load_model(tmp_path / "mine").manifest, load_model("default")
    assert manifest.training["parent"] == parent.checksum
    assert manifest.outputs == parent.manifest.outputs
    assert manifest.first_pass_cutoff is None
    assert Detector(tmp_path / "mine").explain("you are a worthless idiot")


def test_random_labels_are_not_called_an_improvement(tmp_path):
    """Each text has a word of its own, so a model scored on its training rows would look good."""
    random = np.random.default_rng(0)
    words = ["".join(random.choice(list("bdgklmaeou"), 8)) for _ in range(60)]
    texts = [f"have you seen the {word} there" for word in words]
    labels = pd.Series(random.random(60) < 0.5)
    model = train(texts, tmp_path / "m", labels=labels, base="fast", folds=2, replay=0, epochs=20)
    assert model.manifest.metrics["change"]["after"]["macro_f1"] < 0.65
    assert np.corrcoef(model.score(texts)[:, 0], labels)[0, 1] ** 2 > 0.5


@pytest.fixture
def again(own_rules, tmp_path):
    """Train briefly on from `own_rules`, and give the manifest."""

    def run(*parts, name="again", recipe="adapt", base=own_rules):
        settings = {"base": str(base), "folds": 2, "epochs": 1, "replay": 0}
        return train(pl.concat(parts), tmp_path / name, recipe, force=True, **settings).manifest

    return run


def test_rows_that_the_base_has_learned_are_not_checked(again, own_rules, capsys):
    same = again(OLD.reverse())
    assert "Too few rows" in capsys.readouterr().err
    assert same.calibration == load_model(own_rules).manifest.calibration
    for parts in [(OLD, NEW), (NEW, OLD)]:
        change = again(*parts).metrics["change"]
        assert (change["learned_before"], change["gain"]["rows"]) == (len(OLD), len(NEW))
    assert "flatter" not in capsys.readouterr().err


def test_two_added_rows_give_no_verdict(again):
    assert "gain" not in again(OLD, NEW[[0, -1]]).metrics["change"]


def test_an_edited_file_is_warned_of_even_if_an_older_copy_is_recognised(again, tmp_path, capsys):
    again(OLD, NEW, name="second")
    assert "flatter" not in capsys.readouterr().err
    again(OLD, NEW.tail(-1), base=tmp_path / "second")
    assert "Shared rows flatter" in capsys.readouterr().err


def test_pretraining_does_not_hide_what_the_base_has_learned(again, tiny_examples, tmp_path):
    tiny_examples.select("text", "offensive").head(100).write_csv(tmp_path / "other.csv")
    recipe = pretrained(find_recipe("adapt"), tmp_path / "other.csv")
    assert again(OLD, recipe=recipe).metrics["change"]["learned_before"] == len(OLD)
    assert again(OLD, recipe=recipe, base="fast").metrics["change"]["learned_before"] == 0


def test_members_that_have_learned_the_rows_are_named(own_rules, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(own_rules.parent)
    adapted = f"adapt base={own_rules.name} epochs=1 replay=0"
    train(OLD, tmp_path / "vote", "vote", members=[str(own_rules), adapted, "fast"])
    assert capsys.readouterr().err.count("has learned validation rows") == 2


def test_it_says_so_when_the_model_is_no_better(tmp_path, capsys):
    train(community(), tmp_path / "m", base="fast", folds=2, epochs=1, replay=0)
    assert "The new model is no better than 'fast'" in capsys.readouterr().err


def test_a_folder_gains_an_output_and_can_replace_itself(tiny_model, tiny_examples, tmp_path):
    folder = shutil.copytree(tiny_model, tmp_path / "model")
    data = tiny_examples.select(
        pl.col("text"), "offensive", profanity=pl.col("text").str.contains("damn|crap")
    )
    awkward = {
        "text": ["a lovely book " * 60, "?!", "look you are a fool. " * 30],
        "offensive": [0.0, 0.0, 1.0],
    }
    data = pl.concat([data, pl.DataFrame(awkward)], how="diagonal_relaxed")
    settings = {"base": str(folder), "folds": 2, "replay": 0, "learning_rate": 5e-3, "epochs": 3}
    train(data, folder, force=True, quiet=True, **settings)
    swearing, insult = Detector(folder).check_many(["damn this song", "you are a fool"])
    assert (swearing.categories, swearing.targeted) == (("profanity",), False)
    assert (insult.categories, insult.target) == ((), "individual")


def test_an_interrupted_run_resumes_to_the_same_model(tmp_path, monkeypatch):
    settings = {"base": "fast", "folds": 2, "epochs": 1, "replay": 20, "quiet": True}
    whole = train(community(SWEARING), tmp_path / "whole", **settings)

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(bases.LookupBase, "rehearse", interrupt)
        train(community(SWEARING), tmp_path / "broken", **settings)
    assert not (tmp_path / "broken").exists()
    resumed = train(community(SWEARING), tmp_path / "broken", **settings)
    assert resumed.score(said(SWEARING)) == pytest.approx(whole.score(said(SWEARING)), abs=1e-4)


def test_with_pseudo_labels_only_held_out_rows_of_the_user_are_measured(other_examples, tmp_path):
    recipe = pseudo_labelled(find_recipe("adapt"), other_examples)
    settings = {"base": "fast", "epochs": 1, "replay": 0, "validation_share": 0.25}
    model = train(community(), tmp_path / "m", recipe, quiet=True, **settings)
    change = model.manifest.metrics["change"]
    assert (change["folds"], change["gain"]["rows"]) == (1, len(community()) // 4)


def german():
    rude = said(["du bist so dumm wie das {}, halt einfach die klappe"])
    return {"text": said(GERMAN) + rude, "label": [0] * 16 + [1] * 8}


@pytest.mark.parametrize("base", ["default", "fast"])
def test_an_english_base_refuses_another_language(base, tmp_path):
    with pytest.raises(InputError, match=rf"not English \(de\).*--base {MULTILINGUAL}"):
        train(german(), tmp_path / "model", base=base, quiet=True)


@pytest.mark.parametrize("recipe", ["multitask", "bert"])
def test_so_does_every_recipe_that_fine_tunes(recipe, tiny_encoder, tmp_path, monkeypatch):
    monkeypatch.setattr("umbrage.training.encoders.reads_only_english", lambda _: True)
    with pytest.raises(InputError, match="not English"):
        train(german(), tmp_path / "model", recipe, base=tiny_encoder, quiet=True)
    assert not any(tmp_path.iterdir())


def test_any_recipe_can_be_told_the_languages(tmp_path):
    model = train(german(), tmp_path / "model", "svm", languages="DE,nl", quiet=True)
    assert model.manifest.languages == ("de", "nl")
    with pytest.raises(InputError, match="two-letter"):
        train(german(), tmp_path / "other", "svm", languages="german")


def test_a_multilingual_encoder_exports_and_records_its_language(tmp_path):
    from transformers import XLMRobertaConfig, XLMRobertaModel, XLMRobertaTokenizer

    words = sorted({word for text in german()["text"] for word in text.split()})
    pieces = ["<s>", "<pad>", "</s>", "<unk>", *(f"▁{word}" for word in words), "<mask>"]
    XLMRobertaTokenizer([(piece, -1.0) for piece in pieces]).save_pretrained(tmp_path / "xlm")
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = XLMRobertaConfig(vocab_size=len(pieces), intermediate_size=32, **sizes)
    XLMRobertaModel(config).save_pretrained(tmp_path / "xlm")
    settings = {"base": str(tmp_path / "xlm"), "learning_rate": 1e-2, "epochs": 30, "folds": 2}
    model = train(german(), tmp_path / "de", quiet=True, **settings)
    assert (model.manifest.languages, model.manifest.extras) == (("de",), ())
    assert "commonest answer" in model.manifest.metrics["change"]["against"]
    assert flagged(model.folder, german()["text"][0], german()["text"][-1]) == [False, True]
    _, tokenizer = rebuild_encoder(model.folder, model.manifest)
    assert not reads_only_english(tokenizer)


def test_a_language_that_is_not_recognised_is_not_recorded_as_another():
    texts = ["tena koutou katoa", "kei te pehea koe", "ka kite ano", "he rangi ataahua tenei"]
    assert languages_of(pl.DataFrame({"text": texts})) == ()


@pytest.mark.parametrize(
    ("rows", "folds", "epochs"), [(40, 5, 8), (1_000, 3, 3), (5_000, 1, 2), (50_000, 1, 1)]
)
def test_the_effort_follows_the_amount_of_data(rows, folds, epochs):
    settings, examples = AdaptSettings(), pl.DataFrame({"text": ["a short comment"] * rows})
    assert (settings.folds_for(examples), settings.epochs_for(rows, False)) == (folds, epochs)


@pytest.mark.parametrize(
    ("data", "labels", "message"),
    [(["a", "b"], [1], "2 texts and 1 labels"), ("olid", [1], "with a list of texts")],
)
def test_labels_must_go_with_the_texts(data, labels, message, tmp_path):
    with pytest.raises(InputError, match=message):
        train(data, tmp_path / "model", labels=labels)
