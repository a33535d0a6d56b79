"""Self-contained HTML pages. Every string is escaped unless `tag` made it."""

from collections.abc import Iterable
from html import escape
from importlib.resources import files

from umbrage.evaluation.summary import Table

# A second lock: even markup that slipped through could neither run nor fetch anything.
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


class Html(str):
    """Markup, as opposed to text."""


def tag(name: str, *children: str | Iterable[str], **attributes: object) -> Html:
    """An element. In an attribute's name, "_" stands for "-" and is dropped at the end."""
    settings = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(str(value))}"'
        for key, value in attributes.items()
    )
    parts = [part for child in children for part in ([child] if isinstance(child, str) else child)]
    inside = "".join(part if isinstance(part, Html) else escape(part) for part in parts)
    return Html(f"<{name}{settings}>{inside}</{name}>")


def paragraphs(lines: Iterable[str]) -> list[Html]:
    return [tag("p", line) for line in lines]


def side_by_side(parts: Iterable[Html]) -> Html:
    return tag("div", parts, class_="row")


def table(content: Table) -> Html:
    def row(cell: str, values: Iterable[str]) -> Html:
        kinds = ("words" if i < content.words else "figure" for i in range(len(content.header)))
        # bdi keeps right-to-left text from reordering its neighbours.
        cells = (tag(cell, tag("bdi", v), class_=k) for v, k in zip(values, kinds, strict=True))
        return tag("tr", cells)

    caption = [tag("caption", content.title)] if content.title else []
    body = tag("tbody", (row("td", values) for values in content.rows))
    return tag("div", tag("table", caption, tag("thead", row("th", content.header)), body))


def page(title: str, parts: Iterable[Html]) -> str:
    style = (files("umbrage.evaluation") / "page.css").read_text(encoding="utf-8")
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"{tag('title', title)}<style>{style}</style></head>"
        f"{tag('body', tag('h1', title), parts)}</html>\n"
    )
