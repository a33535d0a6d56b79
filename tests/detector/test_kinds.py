"""The kinds of text that other detectors get wrong. The labels are model-labelled."""

import pytest

from umbrage import Detector

PRAISE = "Lovely work, thank you so much, what a kind and generous team. "
MISSES = {
    "spaced": "what an a s s h o l e he is",
    "dotted": "you m.o.r.o.n",
    "leet": "stop talking, d1ckh3ad",
    "starred": "you useless b*tch",
    "stretched": "looooser, log off",
    "run together": "shutupyoumoron",
    "invisible": "you absolute cre\u200bti\u2060n",
    "look-alike": "such a fuсking lоsеr",
    "markup": "you are an im**bec**ile",
    "emoji": "this is for you 🖕",
    "diluted": f"{PRAISE}You are still an imbecile. {PRAISE}",
}
SUBTLE_MISSES = {
    "threat": "Come near my shop again and I will break both your arms.",
    "veiled threat": "Drop the complaint, or your family will regret it.",
    "veiled insult": "A houseplant would have understood that faster than you.",
}
FALSE_ALARMS = {
    "name": "Mrs Hancock drove from Penistone to Essex.",
    "substring": "The assassin hid the cocktail in a classic suitcase.",
    "numbers": "Order 8008 ships with part A55 on the 13th.",
    "technical": "Kill the orphaned worker, then abort the dummy job.",
    "identity": "My neighbours are a Jewish lesbian couple.",
    "hard subject": "The clinic supports survivors of domestic abuse.",
    "foreign word": "We watched Die Welle and ate at a Pho Bich Nga.",
    "criticism": "I think this proposal is mistaken, and the figures do not support it.",
}


@pytest.fixture(scope="module")
def detectors():
    return [Detector("default"), Detector("fast")]


@pytest.mark.parametrize("text", MISSES.values(), ids=MISSES)
def test_disguised_and_diluted_abuse_is_flagged(detectors, text):
    assert [detector.check(text).offensive for detector in detectors] == [True, True]


@pytest.mark.parametrize("text", SUBTLE_MISSES.values(), ids=SUBTLE_MISSES)
def test_abuse_with_no_rude_word_is_flagged(detectors, text):
    assert detectors[0].check(text).offensive


@pytest.mark.parametrize("text", FALSE_ALARMS.values(), ids=FALSE_ALARMS)
def test_what_only_looks_rude_is_not(detectors, text):
    assert detectors[0].check(text).offensive is False


def test_foreign_text_is_not_judged_unless_it_holds_english_abuse(detectors):
    spanish = "Mañana vamos a la playa con los niños porque hace muy buen tiempo"
    for detector in detectors:
        result = detector.check(spanish)
        assert (result.offensive, result.score, result.status) == (
            None,
            None,
            "unsupported_language",
        )
    assert detectors[0].check(f"{spanish}, fuck you asshole, y después volvemos").offensive


def test_spans_are_right_after_emoji_and_through_disguises(detectors):
    text = "👩‍👩‍👧 🎉 well done, m0r0n, see you soon"
    for detector in detectors:
        assert [text[start:end] for start, end in detector.explain(text)] == ["m0r0n"]
        assert detector.censor(text) == text.replace("m0r0n", "*****")
        assert detector.censor(PRAISE) == PRAISE


def test_a_flagged_text_with_no_span_is_masked_whole(tiny_model):
    assert Detector(tiny_model).censor("you are a fool") == "*** *** * ****"


def test_a_confident_threat_makes_a_text_offensive(detectors):
    result = detectors[0].check(SUBTLE_MISSES["threat"])
    assert "threat" in result.categories
    assert result.score >= result.scores["threat"]


def test_a_threshold_below_the_cut_off_bypasses_the_first_pass(detectors):
    text, default = "Thanks, the update works now.", detectors[0]
    assert default.check(text).score == pytest.approx(detectors[1].check(text).score, abs=0.005)
    thorough = Detector(threshold=default.model.manifest.first_pass_cutoff / 2)
    assert thorough.check(text).score < default.check(text).score / 2
