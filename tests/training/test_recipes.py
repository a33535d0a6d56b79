"""The contract of every recipe: on tiny data it learns, saves, loads and scores the same."""

import shutil

import numpy as np
import pytest

from umbrage import Detector
from umbrage.datasets import read_labelled
from umbrage.models import load_model
from umbrage.results import LEVEL_OUTPUTS
from umbrage.training import train
from umbrage.training.build import build
from umbrage.training.members import takes
from umbrage.training.recipes import all_recipes, find_recipe
from umbrage.training.run import open_job

# A recipe takes those of these settings that it has.
SMALL = {
    "epochs": 8,
    "batch_size": 16,
    "learning_rate": 5e-3,
    "head_learning_rate": 5e-3,
    "freeze_embeddings": False,
    "hidden_dim": 24,
    "mixed_precision": False,
}
# What else a recipe needs in order to run on tiny data.
TINY: dict[str, dict] = {"adapt": {"folds": 2}}
# These read the public sets; test_distilling.py runs them on stand-ins.
DISTILLED = {"default", "fast"}
PARSING = {"hhu-lr-c", "hhu-lr-c-tuned", "hhu-svm-c", "hhu-svm-c-tuned", "hhu-vote-c", "hhu"}
SAFE_ENDINGS = {".json", ".md", ".onnx", ".safetensors", ".hdf5", ".txt", ".parquet"}


@pytest.fixture
def shrink(tiny_encoder, other_examples):
    def shrunk(recipe, **changes):
        small = SMALL | dict.fromkeys(("base", "embeddings"), tiny_encoder)
        small |= dict.fromkeys(("pretrain_on", "pseudo_label", "add"), other_examples)
        small = {name: value for name, value in small.items() if takes(recipe.settings, name)}
        return recipe.using(**small | TINY.get(recipe.name, {}) | changes)

    return shrunk


def test_names_are_unique():
    names = [recipe.name for recipe in all_recipes()]
    assert len(names) == len(set(names))


@pytest.mark.parametrize(
    "recipe", [r for r in all_recipes() if r.name not in DISTILLED], ids=lambda recipe: recipe.name
)
def test_a_recipe_learns_saves_loads_and_scores_the_same(
    recipe, shrink, tiny_examples, tiny_encoder, tmp_path
):
    if recipe.name in PARSING:
        pytest.importorskip("en_core_web_sm", reason="needs spaCy's pipeline en_core_web_sm")
    recipe = shrink(recipe)
    texts = [*tiny_examples["text"][:20], "zzyzx", "you", "a lovely garden " * 20 + "you clown"]
    with open_job(read_labelled(tiny_examples), tmp_path / "made", recipe, quiet=True) as job:
        before = build(recipe, job).score(texts)
    folder = shutil.move(tmp_path / "made", tmp_path / "moved")
    model = load_model(folder)

    figures = model.manifest.metrics["validation"]
    assert figures
    assert all(task["macro_f1"] > 0.8 for task in figures.values())
    assert model.score(texts) == pytest.approx(before, abs=1e-5)
    # Alone, a text is not padded.
    assert np.concatenate([model.score([t]) for t in texts]) == pytest.approx(before, abs=1e-3)
    assert Detector(folder).check("you are a clown").scores.keys() == set(model.manifest.outputs)
    for path in filter(lambda path: path.is_file(), folder.rglob("*")):
        assert path.suffix in SAFE_ENDINGS
        assert tiny_encoder.encode() not in path.read_bytes()


@pytest.mark.parametrize(
    ("name", "level"), [("svm", "c"), ("cnn", "b"), ("gru", "c"), ("bert-norm", "c")]
)
def test_a_recipe_learns_a_lower_level(name, level, shrink, tiny_examples, tmp_path):
    recipe = shrink(find_recipe(name), level=level, epochs=20) if name != "svm" else name
    model = train(tiny_examples, tmp_path / "model", recipe, quiet=True, level=level)
    assert model.manifest.outputs == LEVEL_OUTPUTS[level]
    assert model.manifest.metrics["validation"][level]["macro_f1"] > 0.8
