"""Column names: which ones mean "the text", and how two spellings are compared."""

import re
from collections.abc import Iterable

from umbrage.tables.values import as_text

_TEXT_WORDS = "text|comment|tweet|message|msg|body|content|post|review|sentence|utterance|reply"
_TEXT_NAME = re.compile(
    rf"(full|raw|original|user|chat)?({_TEXT_WORDS})s?(text|body|content|original|display|html)?"
)
# What a post or a picture says. None of these is obviously a table's one text.
HEADLINES = ("title", "selftext", "subject", "description", "caption")
# A site's export often has one text twice; the plain copy is the one to read.
SECOND_COPY = re.compile("display|html", re.IGNORECASE)
# What stands under such a key, in a dotted name, was not written as part of this message.
NOT_ITS_OWN = re.compile(
    r"(?:\A|[._])(?:user|author|member|owner|profile|sender|from|mention|reaction|channel|guild"
    r"|room|quote|referenc|repl(?:y|ied)_?to|in_?reply|parent|previous|related|similar|error"
    r"|warning)[^.]*\.",
    re.IGNORECASE,
)
_ABOUT_A_MESSAGE = re.compile(
    r"(?:\b|_)(?:id|by|from|at)\Z|(?:name|user|author|actor|type|status|state|reason|error|label"
    r"|category|tag|topic|source|agent|location|place|address|date|time)s?\Z",
    re.IGNORECASE,
)
_PLAIN_WORD = re.compile(r"(?<!\S)[^\W\d_]{2,}[!?.,]*(?!\S)")
# Words that headings have and that short comments seldom do.
_HEADING_WORD = re.compile(
    rf"({_TEXT_WORDS}|{'|'.join(HEADLINES)}|feedback|response|answer|question|remark|note|input"
    r"|data|string|value|prompt|phrase|line|word|sample|example|item|entry|replies|opinion|thought"
    r"|complaint|suggestion|reason|detail|summary|transcript|verbatim|chat|quote|document|survey"
    r"|id|name|user|author|customer|respondent|speaker|sender|ticket|date|time|timestamp|label"
    r"|category|source|col|column|field|q|v|kommentare?|commentaire|comentario|commento|nachricht"
    r"|bemerkung|antwort|texte|texto|testo|tekst|mensaje)s?",
    re.IGNORECASE,
)
_QUALIFIER = re.compile(
    "a|an|and|or|the|of|to|for|your|any|other|additional|further|general|overall|free|open|raw|full"
    "|original|clean|cleaned|check|scan|student|guest|employee|product|app",
    re.IGNORECASE,
)
# Headings with no such word: a form's question, a name from a program, or pandas' 0.
_WHOLE_HEADING = re.compile(
    r"(?i:what (did you|do you think (of|about) (our|us)|do you think\?|they said|(can|could) we)"
    r"|how (can|could|did) we|how (was|is) your (experience|visit|stay|order)|how would you rate"
    r"|(is there )?anything else|do you have any (other|further|additional|comments|feedback)"
    r"|tell us|please (share|tell us|describe|give us|leave (a|any|your)))(?!\w)"
    r"|[a-z]+(_[a-z0-9]+)+\Z|0\Z"
)
_WORD = re.compile(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+(?![a-z])")


def name_key(name: str) -> str:
    """The name without its letter case, spaces and underscores."""
    return re.sub(r"[\s_-]", "", name).casefold()


def is_text_name(name: str) -> bool:
    return bool(_TEXT_NAME.fullmatch(name_key(name)))


def has_text_word(name: str) -> bool:
    """Looser than `is_text_name`: `html_body` and `cleanedText` count, `post_url` does not."""
    return is_text_name(name) or bool(re.search(f"({_TEXT_WORDS}|html)$", name_key(name)))


def is_wording(name: str, text: str, words: int = 2) -> bool:
    """Whether a field reads like a message, rather than an id, a link, a status or a name."""
    is_phrase = len(text.split()) >= words and not text.istitle()
    return is_phrase and bool(_PLAIN_WORD.search(text)) and not _ABOUT_A_MESSAGE.search(name)


def has_heading_word(cell: str) -> bool:
    return bool(_WHOLE_HEADING.match(cell)) or any(map(_is_heading_word, _WORD.findall(cell)))


def is_heading(cell: str) -> bool:
    """Stricter than `has_heading_word`: "Hotel Reviews" counts, "dumb question" does not."""
    words = _WORD.findall(cell)
    others = [word for word in words if not (_is_heading_word(word) or _QUALIFIER.fullmatch(word))]
    like_a_name = len(parts := cell.split()) <= 2 and all(part[0].isupper() for part in parts)
    return bool(_WHOLE_HEADING.match(cell)) or (
        has_heading_word(cell) and (not others or like_a_name or cell.isidentifier())
    )


def _is_heading_word(word: str) -> bool:
    return is_text_name(word) or bool(_HEADING_WORD.fullmatch(word))


def unique_names(header: Iterable[str]) -> list[str]:
    """A name for each heading: `column_3` for a blank one, `text_2` for a second `text`."""
    # Polars cannot hold a blank name, and takes one between ^ and $ for a pattern.
    usable = [re.sub(r"\A\^.*\$\Z", "", as_text(heading) or "") for heading in header]
    reserved = set(usable)
    names: dict[str, None] = {}
    for position, heading in enumerate(usable, 1):
        name = stem = heading or f"column_{position}"
        repeat = 1
        while name in names or (name != heading and name in reserved):
            repeat += 1
            name = f"{stem}_{repeat}"
        names[name] = None
    return list(names)


def listed(names: Iterable[str], limit: int = 40) -> str:
    """Names for a message."""
    shown = [f"'{name[:80]}'" for name in names]
    more = f" and {len(shown) - limit} more" if len(shown) > limit else ""
    return ", ".join(shown[:limit]) + more
