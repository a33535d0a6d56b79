import numpy as np
import polars as pl
import pytest

from umbrage import Detector, InputError
from umbrage.detector.verdicts import Verdicts
from umbrage.policy import Policy


def blocked_parts(policy, text):
    cleaned = policy.normaliser([text])
    spans, _ = policy.locate(policy.normaliser.with_offsets(text))
    for batch in (cleaned, policy.normaliser(pl.Series([text]))):
        assert policy.screen(batch).blocked == ([0] if spans else [])
    return [text[start:end] for start, end in spans]


RULES = Policy(
    block=["Blorgon", "zib", "free nitro", "c++", "🍆", "dick", "user", "дурак", "笨蛋", "कम"],
    allow=["Dick Cheney"],
)


@pytest.mark.parametrize(
    "written",
    [
        *("BLORGON", "bl0rg0n", "b l o r g o n", "b.l.o.r.g.o.n", "bl*rgon", "blooorgon"),
        *("ｂｌｏｒｇｏｎ", "blоrgоn", "blor\u200bgon", "blor**g**on", "z1b", "z i b", "ziiib"),
        *("free  nitro", "fr33-n1tro", "freenitro", "C++", "🍆", "Дурак", "d1ck"),
    ],
)
def test_blocked_words_are_found_through_disguises(written):
    assert blocked_parts(RULES, f"😀 well then, {written}! ok") == [written]


@pytest.mark.parametrize(
    "text",
    [
        "blorgons sunblorgonite zibble",
        "nitro is free",
        "plan c",
        "eggplant",
        "Dick Cheney",
        "@bob",
        "कमी",
    ],
)
def test_only_whole_entries_match(text):
    assert blocked_parts(RULES, text) == []


def test_words_match_inside_hashtags_and_unspaced_scripts():
    assert blocked_parts(RULES, "#BlorgonFan 你是笨蛋吗") == ["Blorgon", "笨蛋"]


def test_an_allowed_spelling_does_not_allow_the_word_that_it_resembles():
    policy = Policy(allow=["Phuk"])
    assert policy.screen(policy.normaliser(["Mr Phuk", "fuck"])).neutral == ["mr sam"]


def test_a_long_list_works_like_a_short_one():
    policy = Policy(
        block=[
            f"qq{n:04}".translate(str.maketrans("0123456789", "bcdfghjklm")) for n in range(10_000)
        ]
    )
    assert blocked_parts(policy, "say q q c d f g") == ["q q c d f g"]


@pytest.fixture(scope="module")
def detector(tiny_model):
    return Detector(tiny_model, policy=Policy(allow=["crap"], block=["garden"]))


def test_a_blocked_word_decides_in_any_language(detector):
    for text in ("i love the g4rden", "Heute gehen wir nicht in den g4rden, weil es regnet"):
        result = detector.check(text)
        assert (result.offensive, result.score, result.status) == (True, 1, "rule")
        assert detector.censor(text) == text.replace("g4rden", "******")


def test_an_allowed_word_does_not_excuse_abuse_around_it(detector):
    text = "you are a idiot crap"
    result = detector.check(text)
    assert (result.offensive, result.status) == (True, "ok")
    assert all(end <= text.index("crap") for _, end in detector.explain(text))


def test_an_allowed_word_clears_a_text():
    text = "Ask Professor F*cker about the exam"
    assert Detector().check(text).offensive
    result = Detector(policy=Policy(allow=["fucker"])).check(text)
    assert (result.offensive, result.status) == (False, "rule")


def test_columns_are_ruled_as_single_texts_are(detector):
    texts = ["i love the garden", "oh crap my book", "you are a idiot", "", "a lovely song"]
    table = detector.score(texts * 50).head(len(texts))
    singly = [detector.check(text) for text in texts]
    assert table["status"].to_list() == [result.status for result in singly]
    assert table["offensive"].to_list() == [result.offensive for result in singly]


@pytest.mark.parametrize(
    ("offensive", "profanity", "insult", "threat", "expected"),
    [
        (0.9, 0.9, 0.1, 0.0, (False, ())),
        (0.9, 0.4, 0.1, 0.0, (False, ())),
        (0.9, 0.9, 0.6, 0.0, (True, ("insult",))),
        (0.9, 0.1, 0.4, 0.0, (True, ())),
        (0.3, 0.0, 0.0, 0.25, (True, ("threat",))),
        (0.3, 0.0, 0.6, 0.1, (False, ())),
    ],
)
def test_thresholds_by_category(offensive, profanity, insult, threat, expected):
    given = {"offensive": offensive, "profanity": profanity, "insult": insult, "threat": threat}
    house = Policy({"profanity": "off", "threat": 0.2}).thresholds
    scores = {name: np.array([score]) for name, score in given.items()}
    result = Verdicts(scores, np.array([0]), dict.fromkeys(given, 0.5), house).results()[0]
    assert (result.offensive, result.categories) == expected


def test_the_threshold_argument_beats_the_policys(tiny_model):
    policy = Policy({"offensive": 0.7})
    assert Detector(tiny_model, policy=policy).thresholds["offensive"] == 0.7
    assert Detector(tiny_model, 0.2, policy=policy).thresholds["offensive"] == 0.2


def test_a_category_that_the_model_lacks_is_refused(tiny_model):
    with pytest.raises(InputError, match="'threat'"):
        Detector(tiny_model, policy=Policy({"threat": 0.2}))


def test_a_file_as_people_write_it(tmp_path):
    path = tmp_path / "rules.toml"
    path.write_text('[Thresholds]\nProfanity = 1.0\nblock = ["B", "a", ""]\n', encoding="utf-8-sig")
    same = Policy({"profanity": "off"}, block=["a", "b"])
    assert Policy.load(path).checksum == same.checksum != Policy(block=["a", "b"]).checksum


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("block = [word]", "not valid TOML"),
        ('blocked = ["a"]', "'blocked' is not a setting"),
        ('block = "a"', "must be a list"),
        ("block = [88]", "Put it in quotes"),
        ('block = ["@bob"]', "handles and links"),
        ('block = ["!"]', "holds no word"),
        ('block = ["a b"]\nallow = ["A-B"]', "both allowed and blocked"),
        ("thresholds = 0.5", "must be a table"),
        ("[thresholds]\nswearing = 0.5", "Choose from"),
        ("[thresholds]\ninsult = 80", "between 0 and 1"),
    ],
)
def test_a_faulty_file_is_explained(tmp_path, content, message):
    path = tmp_path / "rules.toml"
    path.write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=f"rules.toml.*{message}"):
        Policy.load(path)


def test_check_takes_a_policy(umbrage, tiny_model, tmp_path):
    path = tmp_path / "rules.toml"
    arguments = ("check", "--model", tiny_model, "--policy", path, "a lovely song")
    assert "Cannot read the policy" in umbrage(*arguments).err
    path.write_text('block = ["song"]', encoding="utf-8")
    assert "decided by a rule" in umbrage(*arguments).out
