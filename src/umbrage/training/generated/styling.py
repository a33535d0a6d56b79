"""Vary how a line is typed. Every label gets the same treatment, so that style predicts nothing."""

import random
import re

from umbrage.training.generated.templates import SPAN_END, SPAN_START, fill, parse

_SHORTHAND = {
    "you": "u",
    "your": "ur",
    "you're": "ur",
    "are": "r",
    "people": "ppl",
    "please": "pls",
    "because": "cuz",
    "thanks": "thx",
    "going to": "gonna",
    "want to": "wanna",
    "really": "rly",
}
_LONGHAND = {
    "you're": "you are",
    "i'm": "I am",
    "i'll": "I will",
    "don't": "do not",
    "isn't": "is not",
    "aren't": "are not",
    "they're": "they are",
    "it's": "it is",
    "can't": "cannot",
}
_WORD = re.compile(r"\b(?:going to|want to)\b|[A-Za-z']+")
_QUESTION = re.compile(
    r"\W*(?:(?:why|how|what|where|who|when) (?:is|are|do|does|did|can|would|should)(?:n't)?"
    r"|(?:is|are|does|did|can|could|would|were|do|have)(?:n't)? (?:you|we|i|it|anyone))\b",
    re.IGNORECASE,
)
_PAUSE = re.compile(rf"[.,!?]+(?={SPAN_END}?(?: |$))")
_SENTENCE_START = re.compile(rf"(?:^|[.!?] ){SPAN_START}?[a-z]|\bi\b")
_OPENER, _CLOSER = parse("<opener>"), parse("<closer>")


def restyle(text: str, rng: random.Random) -> str:
    """The text as one of many people might type it; span marks stay in place."""
    is_question = _QUESTION.match(text)
    if rng.random() < 0.12:
        text = f"{fill(_OPENER, rng)} {text}"
    if (spelling := rng.random()) < (0.1 if is_question else 0.25):
        respelled = _SHORTHAND if spelling < 0.1 else _LONGHAND
        text = _WORD.sub(lambda word: respelled.get(word[0].lower(), word[0]), text)
    if text.rstrip(SPAN_END)[-1].isalnum():
        if rng.random() < 0.08:
            text = f"{text} {fill(_CLOSER, rng)}"
        elif is_question:
            text += rng.choice(("", "?", "?", "??"))
        else:
            text += rng.choice(("", "", "", ".", ".", ".", ".", "!", "!!", "..."))
    return _recase(text, rng)


def _recase(text: str, rng: random.Random) -> str:
    draw = rng.random()
    if draw < 0.45:
        return _SENTENCE_START.sub(lambda start: start[0].upper(), text)
    if draw < 0.65:
        return _PAUSE.sub("", text).lower().replace("'", "") or text
    if draw < 0.69:
        return text.upper()
    return text.replace("'", "’") if draw < 0.74 else text
