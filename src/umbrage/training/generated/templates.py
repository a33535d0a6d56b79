r"""Read the data files, and fill in their lines.

Each file in `lines/` holds one kind of text, a template a line:

    # A comment.
    @ insult individual profanity?      the labels of the lines below
    {what|such} a [<fool>], <name>      alternatives, a slot, and [the offending words]

An `@` line names the outputs that are 1; a `?` makes one unknown, and the rest are 0. `offensive`
and `targeted` follow from what is named, so `@ harmless` names nothing. `slots.txt` lists each
slot's values. Alternatives and slots may nest; `\` makes the next character literal.
"""

import random
import re
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from umbrage.results import CATEGORIES, OUTPUTS, TARGETS

# Private-use characters carry the markup through restyling, which moves offsets.
SPAN_START, SPAN_END, _ARTICLE = "\ue000", "\ue001", "\ue002"

_TOKEN = re.compile(r"\\.|<[a-z_]+>|[{|}\[\]]|[^\\<{|}\[\]]+|<")
_ARTICLE_BEFORE_CHOICE = re.compile(r"\b([Aa]) (?=\[?[<{])")
_VOWEL_SOUND = re.compile(
    rf"{_ARTICLE}(?= +{SPAN_START}?(?!eu|one\b|uni|us[eu]|uk|ugan|uy)(?:[aeiou]|hon[eo]|hour))",
    re.IGNORECASE,
)

Labels = Mapping[str, float | None]
Pattern = list["str | Choice"]


class Choice(NamedTuple):
    options: list[Pattern]
    wordings: int


class Line(NamedTuple):
    kind: str
    template: str
    labels: Labels


def read_lines() -> Iterator[Line]:
    """Every template, in a fixed order."""
    for name in sorted(path.name for path in (files(__package__) / "lines").iterdir()):
        labels: Labels = {}
        for row in _rows(f"lines/{name}"):
            if row.startswith("@ "):
                labels = _labels(row.split()[1:])
            else:
                yield Line(name.removesuffix(".txt"), row, labels)


@cache
def slots() -> dict[str, list[str]]:
    """Each slot's values; a slot may take several rows of the file."""
    values: dict[str, list[str]] = {}
    for row in _rows("slots.txt"):
        name, _, listed = row.partition(": ")
        values.setdefault(name, []).extend(listed.split(", "))
    return values


def parse(template: str) -> Pattern:
    """A template as literal pieces and choices."""
    template = _ARTICLE_BEFORE_CHOICE.sub(rf"\1{_ARTICLE} ", template)
    open_choices: list[list[Pattern]] = [[[]]]
    for token in _TOKEN.findall(template):
        if token == "{":
            open_choices.append([[]])
        elif token in ("|", "}") and len(open_choices) == 1:
            raise ValueError(f"Unbalanced alternatives in: {template}")
        elif token == "|":
            open_choices[-1].append([])
        else:
            piece = _choice(open_choices.pop()) if token == "}" else _piece(token)
            open_choices[-1][-1].append(piece)
    if len(open_choices) > 1:
        raise ValueError(f"Unbalanced alternatives in: {template}")
    return open_choices[0][0]


def count_wordings(pattern: Pattern) -> int:
    """In how many ways a pattern can be filled."""
    count = 1
    for piece in pattern:
        if isinstance(piece, Choice):
            count *= piece.wordings
    return count


def fill(pattern: Pattern, rng: random.Random) -> str:
    """One wording, with its offending words between SPAN_START and SPAN_END."""
    text = _VOWEL_SOUND.sub("n", _draw(pattern, rng)).replace(_ARTICLE, "")
    return " ".join(text.split())


def _draw(pattern: Pattern, rng: random.Random) -> str:
    return "".join(
        piece if isinstance(piece, str) else _draw(rng.choice(piece.options), rng)
        for piece in pattern
    )


def _piece(token: str) -> str | Choice:
    if token.startswith("<") and token.endswith(">"):
        return _slot(token[1:-1])
    return {"[": SPAN_START, "]": SPAN_END}.get(token, token.removeprefix("\\"))


def _choice(options: list[Pattern]) -> Choice:
    return Choice(options, sum(map(count_wordings, options)))


@cache
def _slot(name: str) -> Choice:
    return _choice([parse(value) for value in slots()[name]])


def _labels(words: list[str]) -> Labels:
    named = {word.rstrip("?"): None if "?" in word else 1.0 for word in words if word != "harmless"}
    if strangers := named.keys() - OUTPUTS:
        raise ValueError(f"Unknown outputs: {sorted(strangers)}")
    labels: dict[str, float | None] = dict.fromkeys(OUTPUTS)
    labels |= dict.fromkeys(CATEGORIES, 0.0)
    labels["offensive"] = float(any(named.values()))
    if labels["offensive"]:
        labels["targeted"] = 0.0
    if named.keys() & TARGETS:
        labels |= {"targeted": 1.0, **dict.fromkeys(TARGETS, 0.0)}
    return labels | named


def _rows(name: str) -> list[str]:
    text = files(__package__).joinpath(name).read_text(encoding="utf-8")
    return [row for row in text.splitlines() if row and not row.startswith("# ")]
