import json
import shutil

import numpy as np
import pytest
import torch

from umbrage import Detector, InputError
from umbrage.models import load_model
from umbrage.models.probabilities import probabilities
from umbrage.networks.encoder import EncoderClassifier
from umbrage.text import clean
from umbrage.training import train
from umbrage.training.export import export_encoder, float_logits, rebuild_encoder

TEXTS = [
    "you are a moron",
    "What a lovely morning for a walk by the river.",
    "Those people are all liars and thieves, and everyone knows it.",
    "damn this coffee",
    "I disagree with the second point, but the rest is fair.",
    "lol 😂 @someone that was awful",
]


def test_it_learns_all_three_levels(tiny_model):
    texts = ["you are a fool", "those people are all loser folk", "damn this song", "a lovely book"]
    results = Detector(tiny_model).check_many(texts)
    assert [(result.offensive, result.targeted, result.target) for result in results] == [
        (True, True, "individual"),
        (True, True, "group"),
        (True, False, None),
        (False, None, None),
    ]


def test_the_folder_holds_no_path_no_text_and_no_leftovers(tiny_model, tiny_encoder):
    files = {path.name: path.read_bytes() for path in tiny_model.iterdir()}
    assert set(files) == {"manifest.json", "README.md", "model.onnx", "tokenizer.json"}
    assert list(tiny_model.parent.iterdir()) == [tiny_model]
    for secret in (tiny_encoder, str(tiny_model.parent), "site-packages", "you are a"):
        assert not any(secret.encode() in content for content in files.values())
    assert json.loads(files["manifest.json"])["metrics"]["validation"]["a"]["macro_f1"] > 0.9


@pytest.mark.parametrize("bundled", [False, True])
def test_a_network_rebuilt_from_the_folder_matches_its_scores(tiny_model, bundled):
    model = load_model("default" if bundled else tiny_model)
    network, tokenizer = rebuild_encoder(model.folder, model.manifest)
    texts, outputs = clean(TEXTS, "standard"), model.manifest.outputs
    rebuilt = probabilities(float_logits(network, tokenizer, texts), outputs)
    gap = np.abs(rebuilt - probabilities(model.runtime.logits(texts), outputs))
    # The weights are the same; only the int8 graph rounds its activations too.
    assert gap.mean() < 0.01
    assert gap.max() < 0.08


def test_a_window_with_more_tokens_than_positions_is_read_to_its_end(tiny_model):
    detector = Detector(tiny_model)
    padding = "a lovely book " * 22
    calm, ending_badly = detector.check_many([padding, padding + "damn crap " * 9])
    assert not calm.offensive
    assert ending_badly.score > calm.score + 0.01


def test_an_encoder_of_another_architecture_exports(tiny_model, tmp_path):
    from transformers import DistilBertConfig, DistilBertModel

    _, tokenizer = rebuild_encoder(tiny_model, load_model(tiny_model).manifest)
    torch.manual_seed(0)
    encoder = DistilBertModel(
        DistilBertConfig(vocab_size=64, dim=16, n_layers=1, n_heads=2, hidden_dim=32)
    )
    config = export_encoder(EncoderClassifier(encoder, "attention", 1), tokenizer, tmp_path, TEXTS)
    assert config["int8_error"]["max"] < 0.01


def test_an_existing_model_is_kept_without_force(tiny_model, tiny_examples):
    with pytest.raises(InputError, match="--force"):
        train(tiny_examples, tiny_model, "multitask")


def test_a_folder_that_is_no_model_is_never_replaced(tmp_path, tiny_examples):
    (tmp_path / "thesis.txt").write_text("five years of work", encoding="utf-8")
    with pytest.raises(InputError, match="not a model folder"):
        train(tiny_examples, tmp_path, "multitask", force=True)


def test_the_users_own_files_in_a_model_folder_are_never_deleted(
    tiny_model, tiny_examples, tmp_path
):
    folder = shutil.copytree(tiny_model, tmp_path / "model")
    (folder / "labels.csv").write_text("text,label", encoding="utf-8")
    with pytest.raises(InputError, match=r"would delete .*labels\.csv"):
        train(tiny_examples, folder, "multitask", force=True)


def test_an_interrupted_run_leaves_the_old_model_whole(
    tiny_model, tiny_examples, tiny_encoder, tmp_path, monkeypatch
):
    def interrupt(*_):
        raise KeyboardInterrupt

    folder = shutil.copytree(tiny_model, tmp_path / "model")
    monkeypatch.setattr("umbrage.training.encoders.export_encoder", interrupt)
    with pytest.raises(KeyboardInterrupt):
        train(tiny_examples, folder, "multitask", base=tiny_encoder, force=True, quiet=True)
    assert load_model(folder).checksum == load_model(tiny_model).checksum


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--recipe", "nonesuch"], "no recipe 'nonesuch'. Choose from"),
        (["--set", "colour=red"], "no setting 'colour'. Choose from"),
        (["--set", "epochs"], "NAME=VALUE"),
        (["--epochs", "0"], "'epochs' is wrong"),
        (["--base", "./nowhere"], "no folder './nowhere'"),
        (["--recipe", "multitask", "--base", "fast"], "Only the recipe 'adapt'"),
    ],
)
def test_the_command_explains_a_wrong_option(umbrage, other_examples, tmp_path, arguments, message):
    run = umbrage("train", other_examples, "-o", tmp_path / "model", *arguments)
    assert run.status == 1
    assert message in run.err
