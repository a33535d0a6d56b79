import pytest

from umbrage.errors import InputError, MissingExtraError
from umbrage.features.linguistic import ENTITY_TYPES, load_pipeline, parser
from umbrage.features.ngrams import vectorizer
from umbrage.features.union import PARSED, Union, joined

TEXTS = ["She told him that Barack Obama likes dogs in Paris.", "Cats chase birds.", "?"]


@pytest.fixture
def pipeline():
    pytest.importorskip("en_core_web_sm", reason="needs spaCy's pipeline en_core_web_sm")
    return parser()


def terms(name, text):
    return vectorizer(name).build_analyzer()(text)


def test_the_ngrams_are_the_papers():
    assert {len(term) for term in terms("chars", "you are a clown")} == {2, 3, 4, 5, 6}
    assert terms("words", "You are the worst clown") == ["worst", "clown", "worst clown"]
    assert terms("stems", "@USER Running sooooooo") == ["run", "sooo", "run sooo"]


def test_the_linguistic_features_count_what_they_should(pipeline):
    assert set(ENTITY_TYPES) == set(pipeline.get_pipe("ner").labels)
    blocks = {name: block.toarray() for name, block in Union(PARSED).fit(TEXTS).items()}
    entities = dict(zip(ENTITY_TYPES, blocks["ne"][0], strict=True))
    assert {name: count for name, count in entities.items() if count} == {"PERSON": 1, "GPE": 1}
    assert blocks["nd"][0] == pytest.approx([0, 3 / 11, 1 / 11, 0])
    assert blocks["spnr"][[0, 2], 0].tolist() == [(3 + 1) / (1 + 1), 1]
    assert blocks["spc"][:, 0].tolist() == [2, 0, 0]
    assert blocks["dep"].any(axis=1).tolist() == [True, True, False]


def test_all_features_share_one_parse_which_keeps_no_words(pipeline, monkeypatch):
    parsed, pipe = [], pipeline.pipe
    monkeypatch.setattr(pipeline, "pipe", lambda texts, **_: pipe(parsed.extend(texts) or texts))
    Union(PARSED).fit([*TEXTS, "Xylqz is my secret"])
    assert len(parsed) == 4
    assert "Xylqz" not in list(pipeline.vocab.strings)


def test_a_missing_pipeline_gives_the_install_command():
    with pytest.raises(MissingExtraError, match="python -m spacy download xx_absent"):
        load_pipeline("xx_absent")


def test_a_saved_union_gives_the_same_columns(tmp_path):
    names = ("chars", "words", "stems", "tfidf")
    union = Union(names, longest=2)
    before = joined(union.fit(TEXTS), names)
    union.save(tmp_path)
    after = joined(Union(names, longest=2).load(tmp_path).blocks(TEXTS), names)
    assert after.toarray() == pytest.approx(before.toarray())


def test_a_feature_that_finds_nothing_is_named():
    with pytest.raises(InputError, match="'words' finds nothing"):
        Union(["words"]).fit(["you are", "it is"])
