"""Pre-training, pseudo-labels, refitting, votes and chains."""

import json
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest

from umbrage import Detector
from umbrage.errors import InputError, MissingExtraError
from umbrage.models import load_model
from umbrage.models.probabilities import probabilities
from umbrage.models.runtimes.vote import Vote
from umbrage.results import TARGETS
from umbrage.training import ensembles, networks, shelf, train
from umbrage.training.build import without_paths
from umbrage.training.recipes import find_recipe
from umbrage.training.transfer import pretrained, pseudo_labelled, pseudo_labels


@pytest.fixture
def fits(monkeypatch):
    """The job and schedule of each network that is fitted, and its weights before and after."""
    seen, fit = [], networks.fit

    def watched(network, outputs, rows, checks, schedule, job):
        before = network.body.output.weight.tolist()
        state = fit(network, outputs, rows, checks, schedule, job)
        after = network.body.output.weight.tolist()
        seen.append(SimpleNamespace(job=job, schedule=schedule, before=before, after=after))
        return state

    monkeypatch.setattr(networks, "fit", watched)
    return seen


def stub(outputs, scores, threshold=0.5):
    manifest = SimpleNamespace(outputs=outputs, thresholds=dict.fromkeys(outputs, threshold))
    rows = np.array(scores, dtype=np.float32).reshape(-1, len(outputs))
    return SimpleNamespace(manifest=manifest, score=lambda texts: rows[: len(texts)])


def test_a_majority_beats_confidence_and_each_voter_has_its_own_threshold():
    outputs = ("offensive",)
    voters = [stub(outputs, [0.3, 0.1], 0.2), stub(outputs, [0.51, 0.49]), stub(outputs, [0, 1])]
    scores = probabilities(Vote(voters, "a").logits(["one", "two"]), outputs)
    assert (scores[:, 0] >= 0.5).tolist() == [True, False]


def test_the_last_voter_settles_a_tie():
    voters = [stub(TARGETS, s) for s in ([1, 0, 0], [0.1, 0.9, 0], [0.33, 0.33, 0.34])]
    assert Vote(voters, "c").logits(["one"]).argmax() == TARGETS.index("other")


def test_only_confident_labels_of_offensive_texts_are_kept_at_level_b():
    texts = pl.DataFrame({"text": list("vwxyz"), "offensive": [0, 1, 1, 1, 1]})
    labelled = pseudo_labels(stub(("targeted",), [0.9, 0.6, 0.2, 0]), texts, 0.7)
    assert labelled.rows() == [("w", 1), ("y", 0)]


def test_a_network_goes_on_from_its_pretraining(
    fits, tiny_examples, other_examples, tiny_encoder, tmp_path
):
    recipe = pretrained(find_recipe("mlp"), other_examples)
    model = train(tiny_examples, tmp_path / "m", recipe, embeddings=tiny_encoder, epochs=1)
    first, second = fits
    assert first.job.train["text"].str.ends_with(" again").all()
    assert not second.job.train["text"].str.ends_with(" again").any()
    assert second.before == first.after != first.before
    assert "other.csv" in [source.name for source in model.manifest.sources]


def test_a_classical_recipe_learns_the_other_set_too(tiny_examples, tmp_path):
    rows = [(f"{word} {n}", word == "numpty") for word in ("numpty", "dear") for n in range(30)]
    pl.DataFrame(rows, ["text", "label"], orient="row").write_csv(tmp_path / "more.csv")
    recipe = pretrained(find_recipe("hhu-baseline-a"), tmp_path / "more.csv")
    rude, kind = train(tiny_examples, tmp_path / "m", recipe).score(["numpty", "dear"])[:, 0]
    assert rude > 0.5 > kind


@pytest.mark.parametrize("named", [False, True])
def test_the_reading_options_reach_the_other_file(
    named, tiny_examples, tmp_path, umbrage, monkeypatch
):
    monkeypatch.setattr("umbrage.datasets.labelled.load", lambda *_: tiny_examples)
    tiny_examples.select("text", label=1 - pl.col("offensive")).write_csv(tmp_path / "data.csv")
    rows = [(f"{word} {n}", int(word == "dear")) for word in ("numpty", "dear") for n in range(30)]
    pl.DataFrame(rows, ["text", "label"], orient="row").write_csv(tmp_path / "more.csv")
    options = ("--recipe", "hhu-baseline-a", "--pretrain", tmp_path / "more.csv", "--positive", 0)
    data = "olid" if named else tmp_path / "data.csv"
    run = umbrage("train", data, "-o", tmp_path / "m", *options)
    assert "more.csv: Labels from the column 'label': 30 offensive ('0')" in run.err
    rude, kind = load_model(tmp_path / "m").score(["numpty", "dear"])[:, 0]
    assert rude > 0.5 > kind


def test_an_error_names_the_other_file(tiny_examples, other_examples, tmp_path):
    recipe = pseudo_labelled(find_recipe("svm"), other_examples)
    with pytest.raises(InputError, match=r"other\.csv.*post"):
        train(tiny_examples.rename({"text": "post"}), tmp_path / "m", recipe, column="post")


def test_pseudo_labels_come_from_a_file_with_no_labels_and_skip_known_texts(
    tiny_examples, tmp_path
):
    texts = [*tiny_examples["text"], "you are a numpty idiot", "a lovely nice teapot"]
    pl.DataFrame({"text": texts}).write_csv(tmp_path / "texts.csv")
    recipe = pseudo_labelled(find_recipe("svm"), tmp_path / "texts.csv")
    training = train(tiny_examples, tmp_path / "m", recipe).manifest.training
    assert training["pseudo_labels"] == {"offensive": {"yes": 1, "no": 1}}


def test_the_union_is_built_on_a6_refitted_on_all_rows(
    fits, tiny_examples, other_examples, tiny_encoder, tmp_path
):
    small = {"base": tiny_encoder, "embeddings": tiny_encoder, "pretrain_on": other_examples}
    train(tiny_examples, tmp_path / "m", "hhu-union-a", epochs=2, **small)
    _, held_out, refit = fits  # the pre-training is done once
    validation = held_out.job.validation
    assert validation["offensive"].mean() == 0.5
    assert not set(validation["text"]) & set(held_out.job.train["text"])
    assert sorted(refit.job.train["text"]) == sorted(tiny_examples["text"])
    assert refit.schedule.patience is None
    assert load_model(tmp_path / "m" / "lstm").manifest.training["settings"]["refit"]


def test_level_cs_validation_texts_stay_out_of_the_lstm(
    fits, tiny_examples, other_examples, tiny_encoder, tmp_path
):
    small = {"base": tiny_encoder, "embeddings": tiny_encoder, "epochs": 1, "add": other_examples}
    recipe = find_recipe("hhu-union-c").using(pseudo_label=other_examples, **small)
    train(tiny_examples, tmp_path / "m", recipe)
    _, validation = recipe.split(tiny_examples, recipe.settings)
    assert len(fits) == 2
    assert not set(validation["text"]) & {text for fit in fits for text in fit.job.train["text"]}


def test_a_vote_takes_folders_and_recipes_with_changes(tiny_examples, tmp_path):
    train(tiny_examples, tmp_path / "ready made", "hhu-baseline-a")
    members = f"{tmp_path / 'ready made'},svm kernel=linear,svm kernel=linear"
    vote = train(tiny_examples, tmp_path / "vote", "vote", members=members, c=3)
    voters = [load_model(vote.folder / f"voter-{n}").manifest.training for n in (1, 2, 3)]
    assert [(v["settings"]["c"], v["settings"]["seed"]) for v in voters] == [(1, 0), (3, 0), (3, 1)]
    assert (vote.score(["you are a clown", "a lovely book"])[:, 0] > 0.5).tolist() == [True, False]
    assert tmp_path.name not in (vote.folder / "manifest.json").read_text(encoding="utf-8")


def test_a_chain_keeps_each_levels_best_and_gives_three_verdicts(
    tiny_examples, tmp_path, umbrage, monkeypatch
):
    monkeypatch.setattr(shelf, "_LARGE", 100)
    tiny_examples.write_csv(tmp_path / "data.csv")
    members = ("--set", "a=svm select=1,svm", "--set", "b=svm", "--set", "c=hhu-baseline-b")
    folder = tmp_path / "chain"
    run = umbrage("train", tmp_path / "data.csv", "-o", folder, "--recipe", "chain", *members)
    assert run.status == 0, run.err
    assert load_model(folder / "a").manifest.training["settings"]["select"] is None
    umbrage("scan", tmp_path / "data.csv", "-o", tmp_path / "out.jsonl", "--model", folder)
    first = json.loads((tmp_path / "out.jsonl").read_bytes().splitlines()[1])
    assert [first[f"umbrage_{n}"] for n in ("offensive", "targeted", "target")] == [1, 1, "group"]
    assert Detector(folder).check("a lovely book").targeted is None


def test_a_chain_scores_a_long_text_as_its_member_does(tiny_examples, tmp_path):
    chain = train(tiny_examples, tmp_path / "m", "chain", a="svm", b="", c="")
    texts = ["i love the song. " * 100 + "you are a clown", "damn this book. " * 100]
    assert chain.score(texts) == pytest.approx(load_model(chain.folder / "a").score(texts), 1e-4)


def test_a_calibrated_chain_keeps_its_members_off_the_validation_rows(tiny_examples, tmp_path):
    member = "hhu-union-a features=words"
    chain = train(tiny_examples, tmp_path / "m", "chain", a=member, b="", c="", calibrate=True)
    assert chain.manifest.calibration
    assert not load_model(chain.folder / "a").manifest.training["settings"]["refit"]


def test_what_is_missing_is_found_before_training(tiny_examples, tmp_path, monkeypatch):
    def absent():
        raise MissingExtraError("no pipeline")

    monkeypatch.setattr(
        "umbrage.training.members.made", lambda *_: pytest.fail("a member was trained")
    )
    monkeypatch.setattr(ensembles, "parser", absent)
    with pytest.raises(InputError, match="no labels for level B"):
        train(tiny_examples.select("text", "offensive"), tmp_path / "m", "chain")
    for recipe in ("hhu", "hhu-vote-c", "hhu-lr-c"):
        with pytest.raises(MissingExtraError):
            train(tiny_examples, tmp_path / recipe, recipe)


def test_class_weights_are_turned_off_throughout_a_union():
    union = find_recipe("hhu-vote-b").using(balance="false").settings.recipes()[-1].settings
    assert not union.balance
    assert not union.recipe(union.lstm).settings.balance


def test_a_path_after_a_prefix_is_not_shared(tmp_path):
    given = [f"spacy:{tmp_path}", f"hf:{tmp_path}", "hf:owner/name", ""]
    assert without_paths(given) == [f"spacy:{tmp_path.name}", f"hf:{tmp_path.name}", *given[2:]]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"members": "svm,nothing"}, "no recipe 'nothing'"),
        ({"members": "svm,svm linear"}, "neither a model folder"),
        ({"members": "svm"}, "two members"),
        ({"members": "svm,svm", "epochs": 2}, "no setting 'epochs'"),
        ({"members": "svm,svm", "c": -1}, "'c' is wrong"),
    ],
)
def test_a_wrong_member_or_setting_is_explained(changes, message, tiny_examples, tmp_path):
    with pytest.raises(InputError, match=message):
        train(tiny_examples, tmp_path / "vote", "vote", **changes)
