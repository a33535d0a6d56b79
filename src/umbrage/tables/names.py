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
# Words that headings have and that short comments seldom do.
_HEADING = re.compile(
    rf"\b({_TEXT_WORDS}|{'|'.join(HEADLINES)}|feedback|response|answer|question|remark|note|input"
    r"|id|name|user|author|date|time|timestamp|label|column|kommentar|commentaire|comentario"
    r"|nachricht|texte|texto)s?\b|\A[a-z]+(_[a-z0-9]+)+\Z",
    re.IGNORECASE,
)


def name_key(name: str) -> str:
    """The name without its letter case, spaces and underscores."""
    return re.sub(r"[\s_-]", "", name).casefold()


def is_text_name(name: str) -> bool:
    return bool(_TEXT_NAME.fullmatch(name_key(name)))


def has_text_word(name: str) -> bool:
    """Looser than `is_text_name`: `html_body` and `cleanedText` count, `post_url` does not."""
    return is_text_name(name) or bool(re.search(f"({_TEXT_WORDS}|html)$", name_key(name)))


def has_heading_word(cell: str) -> bool:
    return has_text_word(cell) or bool(_HEADING.search(cell))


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
