"""The page that `umbrage explore` writes: the analysis of de Bruijn (2019), section 5.2."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np
import polars as pl

from umbrage.datasets import Labelled
from umbrage.evaluation import summary
from umbrage.evaluation.charts import bar_chart, line_chart, word_cloud
from umbrage.evaluation.coverage import coverage_table
from umbrage.evaluation.metrics import TASK_CLASSES, gold_by_task
from umbrage.evaluation.page import Html, page, paragraphs, side_by_side, table, tag
from umbrage.evaluation.summary import Table
from umbrage.text.thesis import clean_text
from umbrage.text.thesis.emojis import find_emoji
from umbrage.text.thesis.emoticons import EMOTICON

_CLOUD_WORDS = 80
_TOP = 10
_LENGTH_BINS = 25
_LONGEST_WORD = 40
_HASHTAG = re.compile(r"(?<![\w/&])#(?=\w*[^\W\d])\w+")

ByClass = Mapping[str, list[str]]


def exploration_page(data: Labelled, embeddings: Sequence[str]) -> str:
    texts = data.examples["text"]
    gold = gold_by_task(data.examples)
    by_class = _by_class(texts, gold)
    parts = paragraphs(summary.provenance(data))
    if gold:
        parts += [tag("h2", "Class balance"), side_by_side(map(_balance, gold, gold.values()))]
    parts += [*_words(by_class), *_lengths(by_class)]
    for name, find in (("Hashtags", hashtags), ("Emoji", find_emoji), ("Emoticons", emoticons)):
        parts += _usage(name, find, by_class)
    if embeddings:
        parts += [tag("h2", "Vocabulary coverage"), table(coverage_table(texts, embeddings))]
    return page(f"Exploring {summary.data_name(data)}", parts)


def hashtags(text: str) -> list[str]:
    return _HASHTAG.findall(text.lower())


def emoticons(text: str) -> list[str]:
    return [match[0] for match in EMOTICON.finditer(text)]


def _by_class(texts: pl.Series, gold: Mapping[str, np.ndarray]) -> ByClass:
    """Split by the first task that has more than one class, which is nearly always level A."""
    for task, classes in gold.items():
        found = {n: texts.filter(classes == i).to_list() for i, n in enumerate(TASK_CLASSES[task])}
        found = {name: members for name, members in found.items() if members}
        if len(found) > 1:
            return found
    return {"all texts": texts.to_list()}


def _balance(task: str, classes: np.ndarray) -> Html:
    counts = {name: int((classes == i).sum()) for i, name in enumerate(TASK_CLASSES[task])}
    return bar_chart(summary.title(task), counts)


def _words(by_class: ByClass) -> Iterator[Html]:
    yield tag("h2", "Common words")
    yield tag("p", "Without English stop words, handles and links.")
    clouds = []
    for i, (name, texts) in enumerate(by_class.items()):
        words = (word for text in texts for word in clean_text(text, "svm").split())
        counts = Counter(w for w in words if 1 < len(w) <= _LONGEST_WORD and w[0].isalpha())
        clouds.append(word_cloud(name, counts.most_common(_CLOUD_WORDS), i))
    yield side_by_side(clouds)


def _lengths(by_class: ByClass) -> Iterator[Html]:
    lengths = {name: np.array([len(text) for text in texts]) for name, texts in by_class.items()}
    longest = _round_up(np.percentile(np.concatenate(list(lengths.values())), 99))
    edges = np.linspace(0, longest, _LENGTH_BINS + 1)
    shares = {name: 100 * np.histogram(n, edges)[0] / len(n) for name, n in lengths.items()}
    series = {name: ((edges[1:] + edges[:-1]) / 2, share) for name, share in shares.items()}
    limits = longest, _round_up(max(share.max() for share in shares.values()))
    rows = [
        [name, f"{n.mean():,.1f}", f"{np.median(n):,.0f}", f"{n.max():,}"]
        for name, n in lengths.items()
    ]
    chart = line_chart("Characters a text", series, ("Characters", "% of the class"), limits)
    yield tag("h2", "Length")
    yield side_by_side([chart, table(Table("", ["Class", "Mean", "Median", "Longest"], rows))])


def _usage(kind: str, find: Callable[[str], list[str]], by_class: ByClass) -> Iterator[Html]:
    found = {name: [find(text) for text in texts] for name, texts in by_class.items()}
    found["all texts"] = [items for lists in found.values() for items in lists]
    rows, commonest = [], []
    for name, lists in found.items():
        counts = Counter(item for items in lists for item in items)
        having = sum(map(bool, lists))
        each = f"{counts.total() / having:.2f}" if having else "-"
        rows.append([name, f"{having:,}", f"{having / len(lists):.2%}", each, f"{len(counts):,}"])
        top = [[item[:_LONGEST_WORD], f"{count:,}"] for item, count in counts.most_common(_TOP)]
        commonest += [table(Table("", [name, "Uses"], top))] if top else []
    yield tag("h2", kind)
    header = ["Class", "Texts with any", "Share", "Mean in those", "Distinct"]
    yield table(Table("", header, rows))
    yield side_by_side(commonest)


def _round_up(value: float) -> float:
    """An axis limit whose fifths are round numbers."""
    step = 5 * 10 ** np.floor(np.log10(max(value, 5) / 5))
    return float(max(np.ceil(value / step), 1) * step)
