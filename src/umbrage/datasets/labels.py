"""Reading a column of labels as people write them. What is not plain is asked, never guessed."""

import re
import unicodedata

import polars as pl

from umbrage.errors import InputError
from umbrage.results import CATEGORIES, TARGETS


def _words(listing: str) -> frozenset[str]:
    return frozenset(listing.split(", "))


OFFENCE_WORDS = _words(
    "off, offensive, offense, offence, toxic, toxicity, abusive, abuse, hate, hateful, "
    "hatespeech, insult, insulting, threat, profane, profanity, obscene, rude, harassment, racist, "
    "racism, sexist, sexism, bullying, cyberbullying, harmful, inappropriate, unacceptable, "
    "unsafe, bad, flag, flagged, remove, removed, violation, offensive language, hate speech"
)
HARMLESS_WORDS = _words(
    "not, non, ok, okay, clean, fine, good, safe, neutral, normal, neither, harmless, benign, "
    "civil, polite, acceptable, appropriate, inoffensive, allow, allowed, approve, approved, keep"
)
LABEL_HEADINGS = _words(
    "label, labels, class, gold, truth, y, annotation, subtask a, level a, task a, outcome"
)
_NEGATED = re.compile(r"(?:not|non|no|un) ?(.+)")
_BLANK = _words(", null, na, n/a, #n/a, nan, ?")
# These mean "what the heading says", whatever that is.
_ANSWERS = {
    **dict.fromkeys(("yes", "y", "true", "t", "ja", "oui", "si", "sí", "wahr", "vrai"), 1.0),
    **dict.fromkeys(("no", "n", "false", "f", "nein", "non", "falsch", "faux"), 0.0),
}
_TARGETED = {"tin": 1.0, "tth": 1.0, "targeted": 1.0, "unt": 0.0, "untargeted": 0.0}
_TARGET_NAMES = {
    "ind": "individual",
    "grp": "group",
    "oth": "other",
    "org": "other",
    **{name: name for name in TARGETS},
}
CATEGORY_NAMES = {
    **{name.replace("_", " "): name for name in CATEGORIES},
    "obscene": "profanity",
    "identity hate": "identity_attack",
    "sexual explicit": "sexual",
    "severe toxic": "severe",
    "severe toxicity": "severe",
}
_LISTED = 12
# So few labels that are not understood are slips, and not another way of labelling.
_STRAY_SHARE = 0.1


def plain(word: str) -> str:
    """A label or heading without its spelling: "Is_Toxic " is "is toxic", and "1.0" is "1"."""
    word = unicodedata.normalize("NFKC", word)
    if (number := _number(word)) is not None:
        return f"{number:.12g}"
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", word)
    return re.sub(r"[\s_.-]+", " ", spaced).strip().casefold()


def plain_heading(heading: str) -> str:
    """The same, less a question mark or a hint: "Toxic? (yes/no)" is "toxic"."""
    return plain(re.sub(r"\([^=()]*\)|[?:]", " ", heading))


def spellings(cells: pl.Series) -> dict[str, str]:
    """Each distinct cell that is not blank, and its plain form."""
    found = {cell: plain(cell) for cell in cells.drop_nulls().unique(maintain_order=True)}
    return {cell: word for cell, word in found.items() if word not in _BLANK}


def offence_of(word: str) -> float | None:
    """1 or 0 for a label that says by itself whether a text offends."""
    if word in OFFENCE_WORDS:
        return 1.0
    negated = _NEGATED.fullmatch(word)
    if word in HARMLESS_WORDS or word in ("none", "other"):
        return 0.0
    if negated and negated[1] in OFFENCE_WORDS:
        return 0.0
    return 1.0 if negated and negated[1] in HARMLESS_WORDS else None


def read_offence(cells: pl.Series, heading: str, positive: str | None = None) -> pl.Series:
    """Level A labels. `positive` names the offensive label, or several with commas between."""
    words = spellings(cells)
    distinct = set(words.values())
    # Beside another harmless label, "None" is how a program wrote a missing one.
    if any(word != "none" and 0.0 in (offence_of(word), _answer(word)) for word in distinct):
        distinct.discard("none")
    if positive is not None:
        return _translate(cells, words, _as_told(distinct, heading, positive))
    meanings = {word: offence_of(word) for word in distinct}
    if _yes_means_offensive(heading):
        meanings = {word: _answer(word) if m is None else m for word, m in meanings.items()}
    if None in meanings.values():
        unknown = [cell for cell, word in words.items() if meanings.get(word, 0) is None]
        odd = cells.is_in(unknown).arg_true()
        if len(odd) <= _STRAY_SHARE * cells.count():
            raise InputError(
                f"Labels in the column '{heading}' that are not understood: {len(odd):,}, the "
                f"first being '{cells[odd[0]][:30]}' in row {odd[0] + 1:,} of the data. Correct or "
                "empty them, or name the offensive labels with --positive LABEL,LABEL."
            )
        raise InputError(
            f"It is not clear which label in the column '{heading}' means offensive: it has "
            f"{listing(distinct)}. Say which with --positive LABEL (several with commas between)."
        )
    return _translate(cells, words, meanings)


def read_answers(cells: pl.Series) -> pl.Series | None:
    """A column of yes and no, shares, or level B labels; None if it holds anything else."""
    words = spellings(cells)
    meanings = {w: _TARGETED.get(w, _answer(w)) for w in words.values() if w != "none"}
    return None if None in meanings.values() else _translate(cells, words, meanings)


def read_targets(cells: pl.Series) -> dict[str, pl.Series] | None:
    """Level C labels as a column for each target; None if the cells hold anything else."""
    words = spellings(cells)
    names = {word: _TARGET_NAMES.get(word) for word in words.values() if word != "none"}
    if None in names.values():
        return None
    return {
        target: _translate(cells, words, {w: float(name == target) for w, name in names.items()})
        for target in TARGETS
    }


def read_category_lists(cells: pl.Series) -> dict[str, pl.Series] | None:
    """Cells such as "insult, threat" as a column for each category named; None if not such."""
    words = spellings(cells)
    lists = {
        word: {plain(item) for item in re.split(r"""[,;|\[\]"']""", word)} - {"", "none"}
        for word in words.values()
    }
    if not all(item in CATEGORY_NAMES for items in lists.values() for item in items):
        return None
    named = {word: {CATEGORY_NAMES[item] for item in items} for word, items in lists.items()}
    return {
        category: _translate(cells, words, {w: float(category in n) for w, n in named.items()})
        for category in set().union(*named.values())
    }


def _yes_means_offensive(heading: str) -> bool:
    """Under "toxic" or "label" it does; under "approved" or "decision", who knows?"""
    name = plain_heading(heading)
    words = {name, *name.split()}
    if words & HARMLESS_WORDS or "no" in words or "=" in name:  # As in "toxic (0 = yes)".
        return False
    unnamed = re.fullmatch(r"column \d+|target|pred\w*", name)
    return bool(unnamed or words & (OFFENCE_WORDS | LABEL_HEADINGS))


def _as_told(distinct: set[str], heading: str, positive: str) -> dict[str, float | None]:
    whole = plain(positive)
    chosen = {whole} if whole in distinct else {plain(part) for part in positive.split(",")}
    shares = {word: _share(word) for word in distinct}
    if None not in shares.values() and chosen in ({"0"}, {"1"}):
        return {w: s if chosen == {"1"} else 1 - s for w, s in shares.items() if s is not None}
    if not chosen <= distinct:
        raise InputError(
            f"--positive {positive} is not a label in the column '{heading}', which has "
            f"{listing(distinct)}."
        )
    # Told "yes", take "Y" and "true" too.
    answers = {_ANSWERS[word] for word in chosen if word in _ANSWERS}
    return {word: float(word in chosen or _answer(word) in answers) for word in distinct}


def _answer(word: str) -> float | None:
    return _ANSWERS.get(word, _share(word))


def _share(word: str) -> float | None:
    number = _number(word)
    return number if number is not None and 0 <= number <= 1 else None


def _number(word: str) -> float | None:
    try:
        figure, percent, rest = word.strip().replace(",", ".").partition("%")
        return None if rest else float(figure) / (100 if percent else 1)
    except ValueError:
        return None


def _translate(
    cells: pl.Series, words: dict[str, str], meanings: dict[str, float | None]
) -> pl.Series:
    values = pl.Series([meanings.get(word) for word in words.values()], dtype=pl.Float32)
    old = pl.Series(list(words), dtype=pl.String)
    return cells.replace_strict(old, values, default=None, return_dtype=pl.Float32)


def listing(words: set[str]) -> str:
    shown = ", ".join(f"'{word[:30]}'" for word in sorted(words)[:_LISTED])
    return shown + (f" and {len(words) - _LISTED:,} more" if len(words) > _LISTED else "")
