"""Messages in lists inside JSON records: a comment's replies, or the messages of each chat."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from umbrage.tables.json_documents import Record
from umbrage.tables.names import HEADLINES, NOT_ITS_OWN, is_text_name, is_wording
from umbrage.tables.values import to_json

# The key that a reply gets as a row: how many of the messages above it it hangs from.
DEPTH = "reply_depth"

# Other lists with a `text` in them, such as Slack's blocks, are pieces of the record's own.
_LISTS = "replies|comments|children|messages|posts|answers|responses|tweets|reviews"
# Facebook's are in `comments.data`.
_LIST_NAME = re.compile(rf"(?:{_LISTS})(?:\.(?:data|items|nodes))?\Z", re.IGNORECASE)
_OTHER_LIST = re.compile(
    "error|warning|log_?messages|related|similar|referenced|quoted|parent|previous", re.IGNORECASE
)
# A title alone is a link to a post, or a person's form of address.
_BODIES = ("selftext", "description", "caption")
_SENTENCE_WORDS = 4
# Where a site's API lists a page of results.
_PAGES = ("data", "items", "results", "statuses")
MAY_HOLD_REPLIES = re.compile(r'"\s*:\s*\[\s*\{')


def has_text(value: object, column: str | None, also: tuple[str, ...] = ()) -> bool:
    """Whether an object has a text outside its lists: the one in `column`, if that is given."""
    wanted = column and column.split(".")[-1].casefold()
    return isinstance(value, dict) and any(
        (
            # Telegram's `text` may be a list of pieces.
            (isinstance(inner, str) or (key == "text" and isinstance(inner, list)))
            and (key.casefold() == wanted if wanted else is_text_name(key) or key in also)
        )
        or (
            isinstance(inner, dict)
            and has_text(inner, column, () if NOT_ITS_OWN.search(f"{key}.") else also)
        )
        for key, inner in value.items()
    )


def empty_list(value: object, column: str | None) -> str | None:
    """The list that would hold the messages, if this is the export of a channel with none."""
    if not isinstance(value, dict) or _says_something(value, column):
        return None
    empty = (key for key, inner in value.items() if inner == [])
    return next((key for key in empty if key in _PAGES or _LIST_NAME.search(key)), None)


def has_replies(value: object, column: str | None) -> bool:
    return any(_is_row(item, column) for item in _inner_items(value))


def are_holders(sample: Iterable[Record], column: str | None) -> bool:
    """Whether records are chats or pages of results, which only hold the messages."""
    return not any(_says_something(value, column) for value, _ in sample)


def _says_something(value: object, column: str | None) -> bool:
    """A ticket, a post or a prompt is a row in its own right, whatever comments hang from it."""
    fields = value.items() if isinstance(value, dict) and not column else ()
    return has_text(value, column, HEADLINES) or any(
        isinstance(text, str) and is_wording(key, text, _SENTENCE_WORDS) for key, text in fields
    )


def with_replies(
    records: Iterable[Record | None], column: str | None, holders: bool
) -> Iterator[Record | None]:
    """Each record, and after it each message in it. Mere `holders` are left out."""
    for record in records:
        if record and "[" in record[1] and MAY_HOLD_REPLIES.search(record[1]):
            own_row = not (holders and are_holders([record], column))
            inner = list(_messages(record[0], column, int(own_row)))
            yield from [record, *inner] if own_row or not inner else inner
        else:
            yield record


def _messages(value: Any, column: str | None, depth: int) -> Iterator[Record]:
    """The messages in a record, each before its own replies. Its nearest are at `depth`."""
    items = _inner_items(value)
    for key in _PAGES if isinstance(value, dict) and not depth else ():
        if isinstance(page := value.get(key), list) and any(has_text(i, column) for i in page):
            items = [item for item in page if isinstance(item, dict)]
    if not any(_is_row(item, column) for item in items):
        return
    # A stack, since a thread of replies may be deeper than Python's recursion.
    stack = [(item, depth) for item in reversed(items)]
    while stack:
        item, depth = stack.pop()
        # At depth 0 there is no parent's row for a message without a text to stay in.
        if not depth or _is_row(item, column):
            own = without_replies(item, column)
            own |= {DEPTH: depth} if depth and DEPTH not in own else {}
            yield own, to_json(own)
            stack += [(inner, depth + 1) for inner in reversed(_inner_items(item))]


def _is_row(item: object, column: str | None) -> bool:
    """A deleted message has no text, but may still have replies."""
    return _is_message(item, column) or has_replies(item, column)


def _is_message(item: object, column: str | None) -> bool:
    return has_text(item, None, _BODIES) or has_text(item, column)


def _inner_items(value: Any, under: str = "") -> list[dict[str, Any]]:
    """The objects in the lists of messages nearest to `value`."""
    if isinstance(value, list):
        return [item for inner in value for item in _inner_items(inner)]
    found: list[dict[str, Any]] = []
    for key, inner in value.items() if isinstance(value, dict) else ():
        if is_list_of_messages(f"{under}.{key}", inner):
            found += [item for item in inner if isinstance(item, dict)]
        elif isinstance(inner, dict | list):
            found += _inner_items(inner, key)
    return found


def is_list_of_messages(dotted: str, value: object) -> bool:
    found = isinstance(value, list) and _LIST_NAME.search(dotted)
    return bool(found) and not _OTHER_LIST.search(dotted)


def without_replies(value: Any, column: str | None, under: str = "") -> Any:
    """The object without the messages in its lists, as those are rows of their own."""
    if isinstance(value, list):
        return [without_replies(item, column) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        key: [item for item in inner if not (isinstance(item, dict) and _is_row(item, column))]
        if is_list_of_messages(f"{under}.{key}", inner)
        else without_replies(inner, column, key)
        for key, inner in value.items()
    }
