import gzip
import tracemalloc
from zipfile import ZipFile

import numpy as np
import pytest

from umbrage.errors import InputError
from umbrage.features.vectors import WordVectors, load_vectors
from umbrage.features.vectors.sources import downloaded_to

VECTORS = {"the": [1, 2], "\x85": [3, 4], "Paris": [5, 6], "user": [7, 8], "naïve": [0.5, -1]}
GLOVE = "".join(f"{word} {a} {b}\n" for word, (a, b) in VECTORS.items()).encode()


def word2vec(ending=b""):
    entries = (f"{w} ".encode() + np.array(v, "<f4").tobytes() + ending for w, v in VECTORS.items())
    return b"5 2\n" + b"".join(entries)


def written(folder, name, content):
    (folder / name).write_bytes(content)
    return str(folder / name)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("glove.txt", GLOVE),
        ("windows.txt", b"\xef\xbb\xbf" + GLOVE.replace(b"\n", b"\r\n") + b"\r\n"),
        ("spaced.txt", GLOVE + b". . . 9 9\n"),
        ("glove.txt.gz", gzip.compress(GLOVE)),
        ("fasttext.vec", b"5 2\n" + GLOVE.replace(b"\n", b" \n")),
        ("word2vec.bin", word2vec()),
        ("word2vec-news.gz", gzip.compress(word2vec(b"\n"))),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_format_gives_the_same_vectors(name, content, tmp_path):
    vectors = load_vectors(written(tmp_path, name, content))
    assert list(vectors.rows) == list(VECTORS)
    assert vectors.embed(list(VECTORS)).tolist() == list(VECTORS.values())


def test_a_name_reads_the_widest_file_of_its_download(tmp_path, monkeypatch):
    monkeypatch.setenv("UMBRAGE_CACHE", str(tmp_path))
    downloaded_to("glove-twitter").parent.mkdir()
    with ZipFile(downloaded_to("glove-twitter"), "w") as archive:
        archive.writestr("glove.1d.txt", "the 1\n")
        archive.writestr("glove.2d.txt", GLOVE)
    assert load_vectors("glove-twitter").embed(["the"]).tolist() == [[1, 2]]


def test_common_and_wanted_words_are_kept_and_found_in_any_case(tmp_path):
    vectors = load_vectors(written(tmp_path, "g.txt", GLOVE), ["paris", "<user>"], most=1)
    assert list(vectors.rows) == ["the", "Paris", "user"]
    assert vectors.embed(["paris", "<user>", "naïve"]).tolist() == [[5, 6], [7, 8], [0, 0]]
    assert "paris" not in vectors


def test_a_text_file_is_streamed(tmp_path):
    source = written(
        tmp_path, "g.txt", b"".join(b"w%d%s\n" % (n, b" 0.1" * 200) for n in range(9000))
    )
    tracemalloc.start()
    vectors = load_vectors(source, ["w8999"], most=10)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(vectors.rows) == 11
    assert peak < 1_500_000


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.txt", b"", "no vectors"),
        ("short.txt", GLOVE + b"cut 1\n", "vector 6 has fewer than 2"),
        ("prose.txt", b"not any numbers\n", "not all numbers"),
        ("nan.txt", b"a nan 1\n", "not numbers"),
        ("cut.bin", word2vec()[:-3], "ends after 4 of its 5"),
        ("noise.bin", b"\x01\x02\x03", "damaged"),
        ("cut.txt.gz", gzip.compress(GLOVE)[:-12], "ended"),
        ("fake.zip", GLOVE, "not a zip"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_explained(name, content, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        load_vectors(written(tmp_path, name, content))


def test_an_unknown_source_lists_the_choices():
    with pytest.raises(InputError, match="glove-twitter"):
        load_vectors("glove")


def test_fasttext_builds_unknown_words_as_gensim_does(tmp_path):
    from gensim.models.fasttext import FastText, save_facebook_model

    model = FastText([["some", "plain", "words"]] * 5, vector_size=6, bucket=50, workers=1)
    save_facebook_model(model, str(tmp_path / "model.bin"))
    load_vectors(str(tmp_path / "model.bin")).save(tmp_path)
    words = ["plain", "plainer", "naïve"]
    assert WordVectors.read(tmp_path).embed(words) == pytest.approx(model.wv[words], abs=1e-3)


def test_an_encoder_builds_a_word_from_its_pieces(tiny_encoder, tmp_path):
    load_vectors(f"hf:{tiny_encoder}").save(tmp_path)
    vectors = WordVectors.read(tmp_path)
    pieces = vectors.table[[vectors.rows["clown"], vectors.rows["##s"]]]
    assert "clowns" not in vectors
    clowns, clown = vectors.embed(["Clowns", "clown"])
    assert np.corrcoef(clowns, pieces.mean(axis=0))[0, 1] > 0.999
    assert np.linalg.norm(clowns) == pytest.approx(np.linalg.norm(clown))


def test_a_spacy_pipeline_gives_its_vectors(tmp_path):
    pipeline = pytest.importorskip("spacy").blank("en")
    pipeline.to_disk(tmp_path / "bare")
    with pytest.raises(InputError, match="no word vectors"):
        load_vectors(f"spacy:{tmp_path / 'bare'}")
    pipeline.vocab.set_vector("clown", np.array([1, 2], dtype=np.float32))
    pipeline.to_disk(tmp_path / "full")
    assert load_vectors(str(tmp_path / "full")).embed(["clown"]).tolist() == [[1, 2]]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("euclidean_vectors.bin", {"binary": True}),
        ("lee_fasttext.vec", {}),
        ("glove.6B.300d.sample.txt.gz", {"no_header": True}),
    ],
)
def test_real_files_are_read_as_gensim_reads_them(name, options, public_data):
    from gensim.models import KeyedVectors

    path = str(public_data / "vectors" / name)
    expected = KeyedVectors.load_word2vec_format(path, **options)
    found = load_vectors(path).embed(expected.index_to_key)
    np.testing.assert_allclose(found, expected.vectors, rtol=1e-3, atol=1e-6)
