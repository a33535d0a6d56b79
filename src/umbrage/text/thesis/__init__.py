"""The four pre-processing profiles of de Bruijn's thesis (section 5.3), each a list of steps."""

from collections.abc import Callable

from umbrage.text.thesis import steps
from umbrage.text.thesis.contractions import expand_contractions, expand_slang
from umbrage.text.thesis.emojis import name_emoji, remove_emoji
from umbrage.text.thesis.emoticons import describe_emoticons, mark_emoticons, remove_emoticons
from umbrage.text.thesis.spelling import mark_elongation, segment_hashtags, shorten_elongation

_PROFILES: dict[str, tuple[Callable[[str], str], ...]] = {
    "svm": (
        steps.handles_and_links("", ""),
        remove_emoticons,
        remove_emoji,
        str.lower,
        shorten_elongation,
        steps.repeated_punctuation(""),
        expand_contractions,
        steps.separate_words,
        steps.remove_stop_words,
    ),
    "glove": (
        steps.handles_and_links("<user>", "<url>"),
        mark_emoticons,
        name_emoji,
        segment_hashtags,
        steps.mark_numbers,
        steps.repeated_punctuation("<repeat>"),
        steps.mark_capitals,
        str.lower,
        mark_elongation,
        expand_contractions,
        expand_slang,
        steps.separate_words,
    ),
    "word2vec": (
        steps.handles_and_links("user", "url"),
        remove_emoticons,
        name_emoji,
        segment_hashtags,
        str.lower,
        expand_contractions,
        expand_slang,
        steps.remove_punctuation,
        steps.mask_digits,
    ),
    "bert": (
        steps.handles_and_links("", ""),
        describe_emoticons,
        name_emoji,
        expand_contractions,
    ),
}


def clean_text(text: str, profile: str) -> str:
    text = steps.plain_characters(text)
    for step in _PROFILES[profile]:
        text = step(text)
    return " ".join(text.split())
