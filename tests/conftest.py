import os
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from umbrage.cli import main

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

PUBLIC_DATA = os.environ.get("UMBRAGE_DATA")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """No test reads or fills the user's own cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("UMBRAGE_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.delenv("UMBRAGE_DATA", raising=False)
        yield


@pytest.fixture
def public_data(monkeypatch):
    """The folder of public data sets, which the package is pointed at too."""
    if not PUBLIC_DATA or not Path(PUBLIC_DATA).is_dir():
        pytest.skip("needs the public data sets: set UMBRAGE_DATA to their folder")
    monkeypatch.setenv("UMBRAGE_DATA", PUBLIC_DATA)
    return Path(PUBLIC_DATA)


@dataclass
class Run:
    status: int
    out: str
    err: str


@pytest.fixture
def umbrage(capsys):
    """Run the command in this process."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Run(stop.value.code or 0, *capsys.readouterr())

    return run


INSULTS = ["idiot", "moron", "clown", "loser", "fool", "creep"]
THINGS = ["garden", "coffee", "movie", "weather", "song", "book"]
OPENINGS = ["", "well ", "honestly ", "today ", "again ", "look "]


@pytest.fixture(scope="session")
def tiny_examples():
    """360 examples for all three levels, which any recipe can learn in a moment."""
    import polars as pl

    rows = []
    for opening in OPENINGS:
        for insult, thing in zip(INSULTS, THINGS, strict=True):
            rows += [
                (f"{opening}you are a {insult}", 1, 1, 1, 0, 0),
                (f"{opening}those people are all {insult} folk", 1, 1, 0, 1, 0),
                (f"{opening}that company is a {insult} factory", 1, 1, 0, 0, 1),
                (f"{opening}damn this {thing}", 1, 0, None, None, None),
                (f"{opening}oh crap my {thing}", 1, 0, None, None, None),
            ]
            calm = ["i love the {}", "you have a nice {}", "thanks for the {}", "a lovely {}"]
            calm += ["those people like the {}"]
            rows += [(opening + text.format(thing), 0, None, None, None, None) for text in calm]
    labels = dict.fromkeys(["offensive", "targeted", "individual", "group", "other"], pl.Float32)
    return pl.DataFrame(rows, schema={"text": pl.String, **labels}, orient="row")


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory, tiny_examples):
    """The folder of a small untrained BERT, which stands in for one from the hub."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    words = sorted({word for text in tiny_examples["text"] for word in text.split()})
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words, "##s"]
    folder = tmp_path_factory.mktemp("encoder")
    BertTokenizer({token: index for index, token in enumerate(tokens)}).save_pretrained(folder)
    config = BertConfig(
        vocab_size=len(tokens),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=64,
    )
    torch.manual_seed(0)
    BertModel(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory, tiny_examples, tiny_encoder):
    """The folder of a three-level model trained on `tiny_examples`. Copy it before changing it."""
    from umbrage.training import train

    folder = tmp_path_factory.mktemp("models") / "tiny"
    settings = {"base": tiny_encoder, "epochs": 12, "learning_rate": 3e-3, "batch_size": 16}
    train(tiny_examples, folder, "multitask", quiet=True, freeze_embeddings=False, **settings)
    return folder
