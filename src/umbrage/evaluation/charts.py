"""Charts as inline SVG, which needs no plotting library."""

from collections.abc import Mapping, Sequence

import numpy as np

from umbrage.evaluation.page import Html, tag

_WIDTH, _HEIGHT = 340, 270
_LEFT, _RIGHT, _TOP, _BOTTOM = 52, 325, 10, 230
_MOST_POINTS = 400
_FEW_POINTS = 12
_COLOURS = 3


def line_chart(
    title: str,
    series: Mapping[str, tuple[np.ndarray, np.ndarray]],
    axes: tuple[str, str],
    limits: tuple[float, float] = (1, 1),
    diagonal: bool = False,
) -> Html:
    """Lines on axes that run from 0 to `limits`."""
    parts = _grid(axes, limits)
    if diagonal:
        parts.append(tag("line", x1=_LEFT, y1=_BOTTOM, x2=_RIGHT, y2=_TOP, stroke_dasharray=4))
    for i, (xs, ys) in enumerate(series.values()):
        kept = np.unique(np.linspace(0, len(xs) - 1, _MOST_POINTS).round().astype(int))
        points = [(_x(xs[j] / limits[0]), _y(ys[j] / limits[1])) for j in kept]
        dots = [tag("circle", cx=x, cy=y, r=3) for x, y in points if len(points) <= _FEW_POINTS]
        line = tag("polyline", points=" ".join(f"{x},{y}" for x, y in points))
        parts.append(tag("g", line, dots, class_=colour(i)))
    legend = (tag("span", f"● {name}", class_=colour(i)) for i, name in enumerate(series))
    return _figure(title, parts, _HEIGHT, tag("div", legend, class_="legend"))


def bar_chart(title: str, counts: Mapping[str, int]) -> Html:
    """A bar for each class, with its count and share."""
    total, step = sum(counts.values()), 44
    parts = []
    for i, (name, count) in enumerate(counts.items()):
        parts.append(tag("text", f"{name}: {count:,} ({count / total:.1%})", x=0, y=i * step + 16))
        width = round(_WIDTH * count / total, 1)
        parts.append(tag("rect", y=i * step + 22, width=width, height=16, class_=colour(i)))
    return _figure(title, parts, step * len(counts))


def word_cloud(title: str, counts: Sequence[tuple[str, int]], series: int) -> Html:
    """Words sized by their counts, the commonest in the middle; the browser lays them out."""
    most = max((count for _, count in counts), default=1)
    words = (
        tag("bdi", word, style=f"font-size:{0.4 + 2 * (n / most) ** 0.7:.2f}rem", title=f"{n:,}")
        for word, n in [*counts[1::2][::-1], *counts[::2]]
    )
    cloud = tag("div", words, class_=f"cloud {colour(series)}")
    return tag("figure", tag("figcaption", title), cloud, style="width:30rem")


def colour(series: int) -> str:
    return f"series-{series % _COLOURS}"


def _grid(axes: tuple[str, str], limits: tuple[float, float]) -> list[Html]:
    middle = {"text_anchor": "middle"}
    parts = [
        tag("text", axes[0], x=_x(0.5), y=_HEIGHT - 6, **middle),
        tag("text", axes[1], x=-_y(0.5), y=12, transform="rotate(-90)", **middle),
    ]
    for share in np.linspace(0, 1, 6):
        x, y = _x(share), _y(share)
        parts += [
            tag("line", x1=x, x2=x, y1=_TOP, y2=_BOTTOM),
            tag("line", x1=_LEFT, x2=_RIGHT, y1=y, y2=y),
            tag("text", f"{share * limits[0]:g}", x=x, y=_BOTTOM + 16, **middle),
            tag("text", f"{share * limits[1]:g}", x=_LEFT - 6, y=y + 4, text_anchor="end"),
        ]
    return parts


def _figure(title: str, parts: list[Html], height: int, *below: Html) -> Html:
    drawing = tag("svg", parts, viewBox=f"0 0 {_WIDTH} {height}", role="img", aria_label=title)
    return tag("figure", tag("figcaption", title), drawing, below)


def _x(share: float) -> float:
    return round(_LEFT + float(share) * (_RIGHT - _LEFT), 1)


def _y(share: float) -> float:
    return round(_BOTTOM - float(share) * (_BOTTOM - _TOP), 1)
