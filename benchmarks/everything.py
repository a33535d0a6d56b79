"""Times every feature through every interface, to show the gaps and what outgrows its input.

Each job takes the next texts of its kind, and they come round again, so Umbrage has met many of
their words before. speed.py has the figures for text that is all new.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import kinds
import psutil
from common import label, parser, scaled, show
from features import Feature, Features, Job

Clock = Callable[[], float]

PARTS = {
    "library": "The library",
    "profiles": "Cleaning profiles",
    "scan": "`umbrage scan`",
    "commands": "Other commands",
    "http": "HTTP, on one connection",
    "train": "`umbrage train`, one epoch and one fold",
}
# Training from the bundled models takes English only, and has a fixed cost of many seconds.
# Nor can `evaluate` measure them on text that they do not judge.
ONLY_ON = {"train": ("Tweets",), "commands": ("Short chat", "Tweets", "Long comments", "Emoji")}
FEWEST_TEXTS = {"commands": 4, "train": 40}
SLOW_LENGTH = 999_900
ABUSE = " you stupid fucking idiot"
# A length is not tried where the two before it foretell more than this.
MOST_SECONDS = 20


def cpu_time() -> float:
    """With the servers that this process has started."""
    children = (child.cpu_times() for child in psutil.Process().children())
    return time.process_time() + sum(used.user + used.system for used in children)


def timed(job: Job, clock: Clock) -> float:
    start = clock()
    job()
    return max(clock() - start, 1e-6)


def take(texts: Iterator[str], characters: int, fewest: int = 1) -> list[str]:
    taken: list[str] = []
    while characters > 0 or len(taken) < fewest:
        taken.append(next(texts))
        characters -= len(taken[-1])
    return taken


def ordinary_table(
    part: str, features: Features, streams: dict[str, Iterator[str]], scale: float, clock: Clock
) -> None:
    chosen = {kind: streams[kind] for kind in ONLY_ON.get(part, streams)}
    fewest = FEWEST_TEXTS.get(part, 1)

    def cost(feature: Feature, stream: Iterator[str], times: int) -> str:
        texts = take(stream, scaled(feature.characters * times, scale), fewest * times)
        return f"{1e6 * timed(feature.prepare(texts), clock) / len(texts):,.1f}".removesuffix(".0")

    rows = []
    for feature in getattr(features, part)():
        # The first call imports modules and loads word lists.
        feature.prepare([t for stream in chosen.values() for t in take(stream, 1, fewest)])()
        cells = [" / ".join(cost(feature, s, times) for times in (1, 10)) for s in chosen.values()]
        rows.append([feature.name, f"{scaled(feature.characters, scale):,}", *cells])
    title = f"{PARTS[part]}: microseconds a text, at the usual size / at ten times that"
    show(title, ["", "Usual characters", *chosen], rows)


def growth(feature: Feature, make: Callable[[int], str], length: int, clock: Clock) -> str:
    def spent(size: int) -> float:
        return timed(feature.prepare([make(size) + ABUSE]), clock)

    spent(length // 1000)
    trial, short = spent(length // 100), spent(length // 10)
    if short * short / trial > MOST_SECONDS:
        return f"{1000 * short:,.0f} / **too slow to try**"
    return f"{1000 * short:,.0f} / {1000 * spent(length):,.0f}"


def slow_table(features: Features, scale: float, clock: Clock) -> None:
    fast, model = label(features.fast), label(features.model)
    longest = scaled(SLOW_LENGTH, min(1, scale))
    lengths = {
        f"{fast} check": longest,
        f"{fast} scan, `--censor`": longest,
        f"{fast} score, policy": longest,
        f"{model} check": longest // 20,
        "`glove`": longest // 20,
        "`bert`": longest // 20,
    }
    every = {f.name: f for f in chain(features.library(), features.scan(), features.profiles())}
    rows = [
        [name, *(growth(every[chosen], make, length, clock) for chosen, length in lengths.items())]
        for name, make in kinds.SLOW.items()
    ]
    header = ["", *(f"{name}, {length:,}" for name, length in lengths.items())]
    note = "Each ends in an insult. In proportion, the second figure is ten times the first."
    title = "One text built to be slow: milliseconds at a tenth of this many characters / at all"
    show(title, header, rows, note)


def main() -> None:
    arguments = parser(__doc__, [*PARTS, "slow"])
    arguments.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    options = arguments.parse_args()
    clock = cpu_time if options.cpu else time.perf_counter
    streams = kinds.ordinary()
    for part in options.only:
        with TemporaryDirectory() as folder, ExitStack() as servers:
            features = Features(options.model, options.fast, Path(folder), servers)
            if part == "slow":
                slow_table(features, options.scale, clock)
            else:
                ordinary_table(part, features, streams, options.scale, clock)


if __name__ == "__main__":
    main()
