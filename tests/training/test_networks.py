import numpy as np
import pytest

from umbrage.errors import InputError
from umbrage.models import load_model
from umbrage.training import train
from umbrage.training.recipes import find_recipe

QUICK = {"quiet": True, "epochs": 6, "learning_rate": 0.01, "batch_size": 32}


@pytest.fixture
def glove(tmp_path, tiny_examples):
    """Random vectors, except that "twit", which no example has, is the twin of "idiot"."""
    words = sorted({word for text in tiny_examples["text"] for word in text.split()})
    vectors = dict(zip(words, np.random.default_rng(0).normal(size=(len(words), 24)), strict=True))
    lines = [
        f"{w} {' '.join(map(str, v))}" for w, v in {"twit": vectors["idiot"], **vectors}.items()
    ]
    path = tmp_path / "glove.txt"
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def test_a_model_reads_unseen_words_without_its_vectors_file(glove, tiny_examples, tmp_path):
    train(tiny_examples, tmp_path / "cnn", "cnn", embeddings=str(glove), **QUICK)
    glove.unlink()
    model = load_model(tmp_path / "cnn")
    seen, unseen, calm = model.score(["you are a idiot", "you are a twit", "i love the song"])[:, 0]
    assert unseen == pytest.approx(seen)
    assert unseen > 0.5 > calm


def test_scoring_reads_past_the_training_limit(glove, tiny_examples, tmp_path):
    model = train(tiny_examples, tmp_path / "cnn", "cnn", embeddings=str(glove), **QUICK)
    opening = "a song " * 30
    calm, rude = model.score([opening + "a lovely book", opening + "damn this idiot"])[:, 0]
    assert rude > calm + 0.1


@pytest.mark.parametrize(
    ("changes", "profile"),
    [
        ({"embeddings": "fastText"}, "word2vec"),
        ({"embeddings": "glove-twitter"}, "glove"),
        ({"embeddings": "word2vec", "profile": "glove"}, "glove"),
    ],
)
def test_the_profile_follows_named_vectors_unless_it_is_given(changes, profile):
    assert find_recipe("cnn").using(**changes).settings.profile == profile


def test_the_seed_decides_the_model(glove, tiny_examples, tmp_path):
    def weights(name, seed):
        settings = QUICK | {"embeddings": str(glove), "seed": seed, "epochs": 1}
        model = train(tiny_examples, tmp_path / name, "mlp", **settings)
        return model.manifest.files["network.safetensors"]

    assert weights("a", 1) == weights("b", 1) != weights("c", 2)


@pytest.mark.parametrize(
    ("layers", "depth", "mixed"),
    [
        ("last", 1, False),
        ("second-to-last", 1, False),
        ("sum-last-four", 3, True),
        ("concat-last-four", 3, False),
        ("sum-all", 2, True),
    ],
)
def test_each_way_of_taking_frozen_layers(
    layers, depth, mixed, tiny_encoder, tiny_examples, tmp_path
):
    settings = QUICK | {"base": tiny_encoder, "layers": layers, "epochs": 3}
    model = train(tiny_examples, tmp_path / "model", "bert-features", **settings)
    assert model.manifest.config["network"]["context"] == [depth, 32]
    assert (b"layers.weights" in (model.folder / "network.safetensors").read_bytes()) == mixed
    assert model.manifest.metrics["validation"]["a"]["macro_f1"] > 0.8


def test_a_network_needs_some_input(tiny_examples, tmp_path):
    with pytest.raises(InputError, match="cannot both be empty"):
        train(tiny_examples, tmp_path / "model", "cnn", embeddings="")
