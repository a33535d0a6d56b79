"""Splitting run-together words by WordSegment's counts, with its result in far less time.

Its own search weighs every word after every possible word before it. Few of those pairs have a
count, so here the best way on from each place is found once, and again only for a counted pair.
"""

from functools import cache
from math import log10

import wordsegment

# The logarithm of a reading's probability, and its words.
Reading = tuple[float, tuple[str, ...]]


@cache
def word_counts() -> wordsegment.Segmenter:
    counts = wordsegment.Segmenter()
    counts.load()
    return counts


@cache
def _followers() -> dict[str, set[str]]:
    followers: dict[str, set[str]] = {}
    for first, _, second in (pair.partition(" ") for pair in word_counts().bigrams):
        followers.setdefault(first, set()).add(second)
    return followers


def segment(letters: str) -> tuple[str, ...]:
    """The likeliest words in a run of lower-case English letters."""
    counts, followers = word_counts(), _followers()
    known = counts.unigrams
    unknown = [log10(counts.score("?" * length)) for length in range(counts.limit + 1)]
    # For each place: the words that start there, each with the best reading of what follows it.
    onward: list[dict[str, Reading]] = [{} for _ in range(len(letters) + 1)]
    totals: list[dict[str, float]] = [{} for _ in onward]
    best: list[Reading] = [(0.0, ())] * len(onward)

    def choose(place: int, scores: dict[str, float]) -> Reading:
        total, word = max(zip(scores.values(), scores, strict=True))
        return total, (word, *onward[place][word][1])

    def after(previous: str, place: int) -> Reading:
        paired = {
            word: log10(counts.score(word, previous)) + onward[place][word][0]
            for word in followers[previous].intersection(onward[place])
        }
        return choose(place, totals[place] | paired) if paired else best[place]

    for start in reversed(range(len(letters))):
        for end in range(start + 1, min(start + counts.limit, len(letters)) + 1):
            word = letters[start:end]
            rest = onward[start][word] = after(word, end) if word in followers else best[end]
            alone = log10(counts.score(word)) if word in known else unknown[end - start]
            totals[start][word] = alone + rest[0]
        best[start] = choose(start, totals[start])
    # WordSegment reads the last five words again, without the word before them.
    leading = best[0][1][:-5]
    return leading + best[sum(map(len, leading))][1]
