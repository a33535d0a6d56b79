"""Speed beside the peers, on the same cores. Run it on a quiet machine.

Umbrage remembers words that it has cleaned, so each timing has a fresh process, and no text is
judged twice in it. Figures are the median of three runs, but for Detoxify's rates, which are slow.
"""

import os
import sys
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import corpora
import numpy as np
from common import label, parser, scaled, show
from peers import AltProfanity, Detoxify
from polars import thread_pool_size
from processes import UMBRAGE, fresh, seconds, usage

from umbrage import Detector

RUNS = 3
DETOXIFY_TEXTS = 1_000
SINGLE_TEXTS = 100
WARM_UP_TEXTS = 64
SCAN_ROWS = 5_000, 500_000
TEST_SETS = {"OLID's test tweets": "olid", "GoEmotions' test comments": "goemotions"}
PEERS = {peer.name: peer for peer in (Detoxify, AltProfanity)}


def bulk_seconds(system: str, batches: list[list[str]]) -> list[float]:
    judge = PEERS[system]() if system in PEERS else Detector(system)
    return [seconds(judge.score, batch) for batch in batches]


def single_seconds(system: str, texts: list[str]) -> list[float]:
    if system in PEERS:
        peer = PEERS[system]()
        return [seconds(peer.score, [text]) for text in texts]
    detector = Detector(system)
    return [seconds(detector.check, text) for text in texts]


def timed(work: Callable[..., list[float]], system: str, items: list[Any]) -> np.ndarray:
    runs = 1 if system == Detoxify.name else RUNS
    return np.median([fresh(work, system, items) for _ in range(runs)], axis=0)


def test_texts(name: str) -> list[str]:
    return corpora.distinct(name, split="test").to_list()


def warm_up(scale: float) -> list[str]:
    return corpora.tweets().head(scaled(WARM_UP_TEXTS, min(1, 10 * scale))).to_list()


def bulk(options: Namespace) -> None:
    rows = []
    for title, name in TEST_SETS.items():
        texts = test_texts(name)
        texts = texts[: scaled(len(texts), options.scale)]
        fewer = texts[: scaled(DETOXIFY_TEXTS, options.scale)]
        ours, theirs = (
            len(batch) / timed(bulk_seconds, system, [warm_up(options.scale), batch])[1]
            for system, batch in ((options.model, texts), (Detoxify.name, fewer))
        )
        counts = f"{len(texts):,} / {len(fewer):,}"
        rows.append([title, counts, f"{ours:,.0f}", f"{theirs:,.1f}", f"{ours / theirs:.1f}"])
    header = ["", "Texts, ours / theirs", label(options.model), Detoxify.name, "Times"]
    show("In bulk: texts a second", header, rows, "One call, after one on a few other texts.")


def fast(options: Namespace) -> None:
    rows = []
    for title, pool in (("Tweets", corpora.tweets()), ("Mixed posts", corpora.posts())):
        size = min(scaled(len(pool) // 3, options.scale), len(pool) // 3)
        batches = [pool.slice(call * size, size).to_list() for call in range(3)]
        times = [timed(bulk_seconds, s, batches) for s in (options.fast, AltProfanity.name)]
        for calls, part in (("first call", slice(1)), ("next two calls", slice(1, 3))):
            ours, theirs = (size / spent[part].mean() for spent in times)
            rates = [f"{ours:,.0f}", f"{theirs:,.0f}", f"{ours / theirs:.2f}"]
            rows.append([f"{title}, {calls}", f"{size:,}", *rates])
    header = ["", "Texts a call", label(options.fast), AltProfanity.name, "Times"]
    note = "Lists of real texts, from the public training sets, none of which comes twice."
    show("In bulk, cleaning included: texts a second", header, rows, note)


def single(options: Namespace) -> None:
    before, count = warm_up(options.scale)[:8], scaled(SINGLE_TEXTS, options.scale)
    samples = [test_texts(name)[:count] for name in TEST_SETS.values()]
    texts = [*before, *(text for texts in samples for text in texts)]
    edges = np.cumsum([len(before), *map(len, samples)])[:-1]
    rows = []
    for model, peer in ((options.model, Detoxify.name), (options.fast, AltProfanity.name)):
        times = (np.split(1000 * timed(single_seconds, s, texts), edges)[1:] for s in (model, peer))
        for title, ours, theirs in zip(TEST_SETS, *times, strict=True):
            cells = [f"{each.mean():.2f} / {np.median(each):.2f}" for each in (ours, theirs)]
            ratio = theirs.mean() / ours.mean()
            rows.append([f"{label(model)} and {peer}", title, *cells, f"{ratio:.1f}"])
    header = ["", "Texts", "Ours", "The peer's", "Times, by the mean"]
    show("One text a call: mean / median ms", header, rows, f"{count:,} texts of each set.")


def start(options: Namespace) -> None:
    # Offline, so that the peer's time holds no call to the hub.
    program = (
        f"import os, sys; os.environ['HF_HUB_OFFLINE'] = '1'; sys.path[0] = {sys.path[0]!r}\n"
        "from peers import Detoxify; Detoxify().score(['hello'])"
    )
    commands = {
        label(model): (*UMBRAGE, "check", "hello", "--model", model)
        for model in (options.model, options.fast)
    } | {Detoxify.name: (sys.executable, "-c", program)}
    runs = range(scaled(RUNS, min(1, options.scale)))
    used = {name: np.median([usage(*run) for _ in runs], axis=0) for name, run in commands.items()}
    rows = [
        [name, f"{spent:.2f}", f"{spent / used[Detoxify.name][0]:.2f}", f"{megabytes:,.0f}"]
        for name, (spent, _, megabytes) in used.items()
    ]
    header = ["", "Seconds", "Share of Detoxify's", "Peak MB"]
    show('A whole process that judges "hello"', header, rows)


def memory(options: Namespace) -> None:
    rows = []
    for model, count in zip((options.model, options.fast), SCAN_ROWS, strict=True):
        with TemporaryDirectory() as folder:
            count = scaled(count, options.scale)
            file = corpora.export(Path(folder, "posts.csv"), count)
            used = usage(*UMBRAGE, "scan", file, "-o", Path(folder, "out.csv"), "--model", model)
        rows.append([label(model), f"{count:,}", f"{used.megabytes:,.0f}"])
    show("Memory of a scan, CSV to CSV", ["", "Rows", "Peak MB"], rows)


def main() -> None:
    parts = {part.__name__: part for part in (bulk, fast, single, start, memory)}
    options = parser(__doc__, parts).parse_args()
    # PyTorch gets as many threads as Umbrage takes, whatever this shell has set.
    os.environ["OMP_NUM_THREADS"] = str(thread_pool_size())
    print(f"On {thread_pool_size()} cores.\n")
    for name in options.only:
        parts[name](options)


if __name__ == "__main__":
    main()
