import json

import h5py
import numpy as np
import pytest
import torch

from umbrage.errors import InputError
from umbrage.features import elmo as elmo_module
from umbrage.features.cache import caching, once, sharing
from umbrage.features.contextual import load_embedder
from umbrage.features.elmo import load_elmo

SENTENCES = [["you", "are", "a", "clown"], ["fools"], [], ["damn", "é" * 60, "this", "song", "!"]]


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("UMBRAGE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="module")
def tiny_elmo(tmp_path_factory):
    """Random weights in the original layout."""
    folder = tmp_path_factory.mktemp("elmo")
    lstm = {"projection_dim": 4, "dim": 6, "n_layers": 2, "use_skip_connections": True}
    cnn = {"filters": [[1, 3], [2, 5]], "n_highway": 1, "max_characters_per_token": 50}
    options = {
        "lstm": lstm | {"cell_clip": 3, "proj_clip": 3},
        "char_cnn": cnn | {"activation": "relu"},
    }
    (folder / "options.json").write_text(json.dumps(options), encoding="utf-8")
    shapes = {"char_embed": (261, 2), "CNN_proj/W_proj": (8, 4), "CNN_proj/b_proj": (4,)}
    for at, (width, count) in enumerate(cnn["filters"]):
        shapes |= {f"CNN/W_cnn_{at}": (1, width, 2, count), f"CNN/b_cnn_{at}": (count,)}
    for part in ("carry", "transform"):
        shapes |= {f"CNN_high_0/W_{part}": (8, 8), f"CNN_high_0/b_{part}": (8,)}
    for direction, layer in np.ndindex(2, 2):
        cell = f"RNN_{direction}/RNN/MultiRNNCell/Cell{layer}/LSTMCell"
        shapes |= {f"{cell}/W_0": (8, 24), f"{cell}/B": (24,), f"{cell}/W_P_0": (6, 4)}
    random = np.random.default_rng(0)
    with h5py.File(folder / "weights.hdf5", "w") as file:
        for name, shape in shapes.items():
            file[name] = random.normal(0, 0.4, shape)
    return folder


@pytest.fixture(params=["tiny_elmo", "tiny_encoder"])
def embedder(request):
    return load_embedder(str(request.getfixturevalue(request.param)), "three")


def test_elmo_gives_the_reference_embeddings(public_data):
    folder = public_data / "elmo_fixture"
    groups = json.loads((folder / "sentences.json").read_bytes())

    def expected(group, sentence):
        with h5py.File(folder / f"lm_embeddings_{group}.hdf5") as file:
            return file[str(sentence)][...]

    firsts = load_embedder(str(folder), "all").embed([group[0].split() for group in groups])
    for group, layers in enumerate(firsts):
        assert layers[:, 2] == pytest.approx(np.hstack(expected(group, 0)), abs=1e-4)

    # The reference went on from one sentence's state to the next.
    elmo = load_elmo(str(folder / "lm_weights.hdf5"))
    for direction, turn in enumerate((torch.clone, torch.flipud)):
        states = None
        for sentence, batch in enumerate(zip(*groups, strict=True)):
            tokens = elmo.token_vectors([text.split() for text in batch])
            rows, states = elmo.read(list(map(turn, tokens)), direction, states)
            for group, layers in enumerate(rows):
                top = turn(layers)[1:-1, 2].numpy()
                assert top == pytest.approx(expected(group, sentence)[direction], abs=1e-4)


def test_the_name_elmo_downloads_its_two_files(tiny_elmo, tmp_path, monkeypatch):
    (tmp_path / "site").mkdir()
    for path in tiny_elmo.iterdir():
        name = f"elmo_2x4096_512_2048cnn_2xhighway_{path.name}"
        (tmp_path / "site" / name).write_bytes(path.read_bytes())
    monkeypatch.setattr(elmo_module, "_ADDRESS", (tmp_path / "site").as_uri())
    [named], [local] = (load_embedder(n).embed([["hi"]]) for n in ("elmo", str(tiny_elmo)))
    assert named == pytest.approx(local)


def test_files_that_are_not_an_elmo_are_refused(tiny_elmo, tmp_path):
    (tmp_path / "options.json").write_bytes((tiny_elmo / "options.json").read_bytes())
    with pytest.raises(InputError, match="one file ending in"):
        load_embedder(str(tmp_path))
    (tmp_path / "weights.hdf5").write_bytes(b"not HDF5")
    with pytest.raises(InputError, match="not the options and weights"):
        load_embedder(str(tmp_path / "weights.hdf5"))


def test_each_word_gets_its_layers_whatever_the_batch(embedder):
    together = embedder.embed(SENTENCES)
    for words, layers in zip(SENTENCES, together, strict=True):
        assert layers.shape == (len(words), 3, embedder.width)
        assert layers == pytest.approx(embedder.embed([words])[0], abs=1e-5)


def test_a_word_depends_on_its_context(embedder):
    one, other = embedder.embed([["nice", "clown"], ["damn", "clown"]])
    assert one[1, 0] == pytest.approx(other[1, 0], abs=1e-6)
    assert np.abs(one[1, 2] - other[1, 2]).max() > 1e-4


def test_a_word_is_the_mean_of_its_pieces(tiny_encoder):
    from umbrage.features.pretrained import load_encoder

    encoder, tokenizer = load_encoder(tiny_encoder)
    encoding = tokenizer.encode("you fools !")
    assert encoding.tokens[2:4] == ["fool", "##s"]
    states = encoder(torch.tensor([encoding.ids])).last_hidden_state[0].detach().numpy()
    [words] = load_embedder(tiny_encoder).embed([["you", "fools", "!"]])
    expected = np.array([states[1], states[2:4].mean(axis=0), states[4]])
    assert words[:, 0] == pytest.approx(expected, abs=1e-5)


def test_a_sentence_past_the_encoders_limit_is_read_whole(tiny_encoder):
    [layers] = load_embedder(tiny_encoder).embed([["clown"] * 200])
    assert np.abs(layers).sum(axis=(1, 2)).min() > 0


def test_only_training_writes_to_disk_and_a_saved_copy_shares_it(embedder, cache, tmp_path):
    exact = embedder.embed(SENTENCES)
    assert not cache.exists()
    embedder.save(tmp_path / "copy")
    with caching():
        embedder.embed(SENTENCES)
        files = sorted(cache.rglob("*"))
        stored = load_embedder(str(tmp_path / "copy"), "three").embed(SENTENCES)
    assert files and sorted(cache.rglob("*")) == files
    assert np.concatenate(stored) == pytest.approx(np.concatenate(exact), abs=1e-2)


class Lengths:
    def __init__(self):
        self.asked = []

    def __call__(self, texts):
        self.asked += texts
        return [np.arange(len(text)) for text in texts]


@pytest.mark.parametrize("scope", [caching, sharing])
def test_a_text_is_computed_once(scope):
    lengths = Lengths()
    with scope():
        once("lengths", ["a", "bb", "a"], lengths)
        with scope():
            arrays = once("lengths", ["ccc", "bb"], lengths)
    assert lengths.asked == ["a", "bb", "ccc"]
    assert [array.tolist() for array in arrays] == [[0, 1, 2], [0, 1]]
    once("lengths", ["a"], lengths)
    assert lengths.asked[3:] == ["a"]


def test_sharing_does_not_hoard_long_texts(monkeypatch):
    monkeypatch.setattr("umbrage.features.cache._MOST_SHARED_CHARACTERS", 3)
    lengths = Lengths()
    with sharing():
        for _ in range(2):
            assert len(once("lengths", ["long"], lengths)[0]) == 4
    assert lengths.asked == ["long", "long"]


def test_a_damaged_cache_is_computed_again(cache):
    with caching():
        once("lengths", ["abc"], Lengths())
        [values] = cache.rglob("*.npy")
        values.write_bytes(values.read_bytes()[:-8])
        assert once("lengths", ["abc"], Lengths())[0].tolist() == [0, 1, 2]
