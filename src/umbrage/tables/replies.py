"""Messages in lists inside JSON records: a comment's replies, or the messages of each chat."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from umbrage.tables.json_documents import Record
from umbrage.tables.names import is_text_name
from umbrage.tables.values import to_json

# Other lists with a `text` in them, such as Slack's blocks, are pieces of the record's own.
_LISTS = "replies|comments|children|messages|posts|answers|responses|tweets|reviews"
_LIST_NAME = re.compile(rf"(?:{_LISTS})\Z", re.IGNORECASE)
_MAY_HOLD_ONE = re.compile(r":\s*\[\s*\{")
# A ticket or a post is a row in its own right, whatever comments hang from it.
_HEADLINES = ("title", "subject", "description")


def has_text(value: object, column: str | None, also: tuple[str, ...] = ()) -> bool:
    """Whether an object has a text outside its lists: the one in `column`, if that is given."""
    wanted = column and column.split(".")[-1].casefold()
    return isinstance(value, dict) and any(
        (
            isinstance(inner, str)
            and (key.casefold() == wanted if wanted else is_text_name(key) or key in also)
        )
        or has_text(inner, column, also)
        for key, inner in value.items()
    )


def is_only_a_holder(value: object, column: str | None) -> bool:
    return not has_text(value, column, _HEADLINES)


def empty_list(value: object, column: str | None) -> str | None:
    """The list that would hold the messages, if this is the export of a channel with none."""
    if not (isinstance(value, dict) and is_only_a_holder(value, column)):
        return None
    empty = (key for key, inner in value.items() if inner == [])
    return next((key for key in empty if key == "items" or _LIST_NAME.search(key)), None)


def inner_lists(record: Record) -> list[str]:
    """For each message nested in a record, the name of its list."""
    value, text = record
    if not _MAY_HOLD_ONE.search(text):
        return []
    return [name for name, item in _inner_items(value) if has_text(item, None)]


def inner_records(records: Iterable[Record | None], name: str) -> Iterator[Record | None]:
    """The objects in every list called `name`, however deep, each before its own replies."""
    for record in records:
        if record is None:
            yield None
            continue
        for item in (item for key, item in _inner_items(record[0]) if key == name):
            own = _without(item, name)
            yield own, to_json(own)


def _inner_items(value: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    # A stack, since a thread of replies may be deeper than Python's recursion.
    stack: list[tuple[str, Any]] = [("", value)]
    while stack:
        name, value = stack.pop()
        if isinstance(value, list):
            stack += [(name, item) for item in reversed(value)]
        elif isinstance(value, dict):
            if _LIST_NAME.search(name):
                yield name, value
            stack += [(k if isinstance(v, list) else "", v) for k, v in reversed(value.items())]


def _without(value: Any, name: str) -> Any:
    """The object with its lists called `name` emptied, as their items are rows too."""
    if not isinstance(value, dict):
        return value
    return {
        key: [] if key == name and isinstance(inner, list) else _without(inner, name)
        for key, inner in value.items()
    }
