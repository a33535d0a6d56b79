import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from umbrage import Detector, InputError
from umbrage.results import MAX_TEXT_LENGTH, OUTPUTS, VERDICT_COLUMNS

ABUSE = "Shut up, you stupid fucking idiot."
CALM = [
    "The meeting has moved to Thursday afternoon.",
    "Thanks for the careful review, I have updated the patch.",
    "We planted tomatoes and beans along the south fence.",
    "Could you send me the invoice again?",
    "The train leaves at nine and gets in before noon.",
    "I think the second chapter explains it better.",
    "Rain is expected over the weekend.",
]
MIXED = [ABUSE, *CALM, "oh shit, I forgot", "", "😀", " ".join(CALM * 4), "[SEP] hi [CLS]"]


@pytest.fixture(scope="module", params=["default", "fast"])
def detector(request):
    return Detector(request.param)


def test_abuse_gets_all_three_levels(detector):
    result = detector.check(ABUSE)
    assert (result.offensive, result.targeted, result.target) == (True, True, "individual")
    assert "insult" in result.categories
    assert result.status == "ok"
    assert result.score == result.scores["offensive"]


def test_a_calm_text_has_no_lower_levels_but_every_score(detector):
    result = detector.check(CALM[0])
    assert (result.offensive, result.targeted, result.target) == (False, None, None)
    assert result.categories == ()
    assert tuple(result.scores) == OUTPUTS


@pytest.mark.parametrize("text", ["", None, "   ", "!!! ...", "12345", float("nan"), "\u200b"])
def test_wordless_texts_are_clean(detector, text):
    result = detector.check(text)
    assert (result.offensive, result.score, result.status) == (False, 0, "ok")


def test_wordless_texts_are_clean_even_at_a_threshold_of_zero():
    assert Detector("fast", threshold=0).score(["", "hi"])["offensive"].to_list() == [False, True]


def test_a_score_is_the_same_alone_in_a_batch_and_from_the_command(detector, umbrage):
    alone = [detector.check(text).score for text in MIXED]
    crowd = [f"{text} {number}" for number in range(30) for text in CALM]
    run = umbrage("check", "--json", "--model", detector.model.folder, *MIXED)
    for scores in (
        [result.score for result in detector.check_many(iter(MIXED))],
        [result.score for result in detector.check_many(MIXED + crowd)],
        detector.score(MIXED + crowd)["score"].to_list(),
        [json.loads(line)["score"] for line in run.out.splitlines()],
    ):
        assert scores[: len(MIXED)] == pytest.approx(alone, abs=1e-4)


def test_the_table_agrees_with_the_results(detector):
    table = detector.score(MIXED, all_scores=True)
    assert table.columns == [*VERDICT_COLUMNS, *(f"score_{name}" for name in OUTPUTS[1:])]
    for row, result in zip(table.iter_rows(named=True), detector.check_many(MIXED), strict=True):
        row["categories"] = tuple(row["categories"])
        assert all(row[name] == getattr(result, name) for name in VERDICT_COLUMNS)


@pytest.mark.parametrize(
    "kind",
    [
        list,
        tuple,
        iter,
        lambda values: np.array(values, dtype=object),
        pd.Series,
        lambda values: pd.Series(values, dtype="string", index=[7, 3, 5]),
        lambda values: pd.Series(values, dtype="category"),
        pl.Series,
        lambda values: pl.Series(values, dtype=pl.Categorical),
        pa.array,
        lambda values: pa.chunked_array([values[:1], values[1:]]),
    ],
)
def test_any_kind_of_column(detector, kind):
    values = [ABUSE, None, CALM[0]]
    assert detector.score(kind(values))["offensive"].to_list() == [True, False, False]
    assert [result.offensive for result in detector.check_many(kind(values))] == [
        True,
        False,
        False,
    ]


def test_no_texts_give_an_empty_table_of_the_same_shape(detector):
    assert detector.score([], spans=True).schema == detector.score([ABUSE], spans=True).schema
    assert detector.check_many([]) == []


@pytest.mark.parametrize("batch", ["one text", b"bytes", pl.DataFrame({"text": ["a"]}), 7, [[""]]])
def test_what_is_no_batch_is_an_error(detector, batch):
    for method in (detector.check_many, detector.score):
        with pytest.raises(InputError):
            method(batch)


def test_a_model_of_level_b_alone_finds_no_spans(tiny_examples, tmp_path):
    from umbrage.training import train

    detector = Detector(train(tiny_examples, tmp_path / "b", "svm", level="b", quiet=True).folder)
    assert detector.score([ABUSE], spans=True)["spans"].to_list() == [None]
    assert (detector.locate([ABUSE]), detector.censor(ABUSE)) == ([[]], ABUSE)


def test_half_an_emoji_does_no_harm(detector):
    assert detector.score([f"\ud83d {ABUSE}"] * 250)["offensive"].all()


def test_past_the_limit_a_text_is_refused_and_a_batch_goes_on(detector):
    huge = "a " * MAX_TEXT_LENGTH
    with pytest.raises(InputError, match="limit is 1,000,000"):
        detector.check(huge)
    with pytest.raises(InputError, match="limit is 1,000,000"):
        detector.locate([ABUSE, huge])
    table = detector.score([CALM[0], huge, ABUSE])
    assert table["status"].to_list() == ["ok", "too_long", "ok"]
    assert table["offensive"].to_list() == [False, None, True]
    assert table["score"][1] is None


@pytest.mark.parametrize("place", [0, 1, 57, 120, 230])
def test_one_abusive_line_anywhere_in_a_long_text_is_found(detector, place):
    lines = [CALM[index] for index in np.random.default_rng(place).integers(len(CALM), size=230)]
    assert not detector.check(" ".join(lines)).offensive
    text = " ".join([*lines[:place], ABUSE, *lines[place:]])
    start = text.index(ABUSE)
    spans = detector.explain(text)
    assert spans
    assert all(start <= span.start < span.end <= start + len(ABUSE) for span in spans)


def test_spans_are_the_same_alone_and_in_a_batch(detector):
    texts = [*MIXED, "you 1d10t", " ".join([*CALM * 3, ABUSE, *CALM]), "sh*t happens"] * 14
    alone = [list(map(list, detector.explain(text))) for text in texts]
    assert detector.score(texts, spans=True)["spans"].to_list() == alone
    assert detector.locate([ABUSE]) == [detector.explain(ABUSE)] != [[]]


def test_a_threshold_moves_only_the_cut_on_the_score(detector):
    strict = Detector(detector.model.folder, threshold=1.0)
    assert not strict.check("that is a silly, stupid idea").offensive
    assert strict.check(ABUSE).scores == detector.check(ABUSE).scores
    assert strict.thresholds == detector.thresholds | {"offensive": 1.0}


@pytest.mark.parametrize("options", [{"threshold": 50}, {"threshold": np.nan}, {"threads": 0}])
def test_impossible_options_are_refused(options):
    with pytest.raises(InputError):
        Detector(**options)


def test_threads_can_share_a_detector(detector):
    with ThreadPoolExecutor(6) as threads:
        answers = list(threads.map(detector.check_many, [MIXED] * 12))
    assert answers == [detector.check_many(MIXED)] * 12


def test_detection_imports_nothing_heavy_and_opens_no_connection():
    program = """
import sys
sys.addaudithook(lambda event, _: event == "socket.connect" and sys.exit(1))
from umbrage import Detector
for model in ("default", "fast"):
    Detector(model).score(["you clown"] * 100, spans=True)
assert not {"torch", "transformers", "sklearn", "spacy", "scipy", "pandas"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], check=True)
