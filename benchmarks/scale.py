"""`umbrage scan` at size. Run it on a quiet machine, with 2 GB free for temporary files.

A scan is timed as a whole process. `Detector.score` is timed as one call in a fresh process, on the
same texts, already in memory. For `files` and `ray`, the rivals take turns and each one's best time
counts, since a shared machine's speed drifts by more than the gap between them.
"""

from argparse import Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

import corpora
import on_ray
import polars as pl
from common import label, parser, scaled, show
from isolation import can_isolate
from polars.testing import assert_frame_equal
from processes import UMBRAGE, Usage, fresh, seconds, usage

from umbrage import Detector

FAST_ROWS = 500_000
# The other model gets as many rows as take it about this long.
MODEL_SECONDS = 40
TRIAL_ROWS = 1_000
ROUNDS = 3
POSTS_A_DAY = 500_000_000
FORMATS = {"parquet": "Parquet", "csv": "CSV"}


def score_rate(model: str, file: Path) -> float:
    texts = pl.read_parquet(file)["text"]
    return len(texts) / seconds(Detector(model).score, texts)


class Lab:
    """Makes each file and each scan once, whichever tables want them."""

    def __init__(self, folder: Path, options: Namespace) -> None:
        self.folder, self.model, self.fast = folder, options.model, options.fast
        self._scans: dict[tuple[str, int, str], Usage] = {}
        trial = self.file(scaled(TRIAL_ROWS, min(1, 10 * options.scale)), "parquet")
        self.model_rows = scaled(
            fresh(score_rate, self.model, trial) * MODEL_SECONDS, options.scale
        )
        self.fast_rows = scaled(FAST_ROWS, options.scale)
        self.jobs = ((self.fast, 10 * self.fast_rows), (self.model, self.model_rows))

    def file(self, rows: int, ending: str) -> Path:
        path = self.folder / f"{rows}.{ending}"
        return path if path.exists() else corpora.export(path, rows)

    def output(self, model: str, ending: str) -> Path:
        return self.folder / f"{'fast' if model == self.fast else 'model'}-scanned.{ending}"

    def scan(self, model: str, rows: int, ending: str, again: bool = False) -> Usage:
        if (key := (model, rows, ending)) not in self._scans or again:
            arguments = (self.file(rows, ending), "-o", self.output(model, ending), "--force")
            used = usage(*UMBRAGE, "scan", *arguments, "--model", model)
            self._scans[key] = min(used, self._scans.get(key, used))
        return self._scans[key]


def growth(lab: Lab) -> None:
    rows = []
    for ending, name in FORMATS.items():
        small, large = (lab.scan(lab.fast, times * lab.fast_rows, ending) for times in (1, 10))
        cells = [name]
        for first, second in ((small.seconds, large.seconds), (small.megabytes, large.megabytes)):
            cells += [f"{first:,.1f} / {second:,.1f}", f"{second / first:.2f}"]
        rows.append(cells)
    title = f"{label(lab.fast)} on {lab.fast_rows:,} / {10 * lab.fast_rows:,} rows"
    note = f"{len(corpora.posts()):,} real posts in turn; each fifth row mentions a new handle."
    show(title, ["", "Seconds", "Times", "Peak MB", "Times"], rows, note)


def files(lab: Lab) -> None:
    rows = []
    for model, count in lab.jobs:
        library = 0.0
        for _ in range(ROUNDS):
            library = max(library, fresh(score_rate, model, lab.file(count, "parquet")))
            rates = [count / lab.scan(model, count, end, again=True).seconds for end in FORMATS]
        cells = [f"{rate:,.0f} ({rate / library:.0%})" for rate in rates]
        rows.append([label(model), f"{count:,}", f"{library:,.0f}", *cells])
    show("File to file: rows a second", ["", "Rows", "`Detector.score`", *FORMATS.values()], rows)


def ray(lab: Lab) -> None:
    if not can_isolate():
        print("Ray was not timed: it needs a Linux network namespace to run in.\n")
        return
    count, output = lab.model_rows, lab.folder / "ray.parquet"
    arguments = (lab.file(count, "parquet"), "-o", output, "--force", "--model", lab.model)
    cluster = float("inf")
    for _ in range(ROUNDS):
        local = lab.scan(lab.model, count, "parquet", again=True).seconds
        cluster = min(cluster, on_ray.scan_on_ray(*arguments).seconds)
    expected = pl.read_parquet(lab.output(lab.model, "parquet"))
    assert_frame_equal(pl.read_parquet(output), expected, abs_tol=1e-4)
    rates = [f"{count / local:,.0f}", f"{count / cluster:,.0f} ({local / cluster:.0%})"]
    note = "The rows and scores were equal. Joining the cluster and starting workers are included."
    row = [label(lab.model), f"{count:,}", *rates]
    show("On the same cores: rows a second", ["", "Rows", "Local", "Ray"], [row], note)


def cores(lab: Lab) -> None:
    rows = []
    for model, count in lab.jobs:
        rate = count / lab.scan(model, count, "parquet").seconds / pl.thread_pool_size()
        rows.append([label(model), f"{rate:,.0f}", f"{POSTS_A_DAY / 86_400 / rate:,.2f}"])
    note = (
        f"From the Parquet scans on {pl.thread_pool_size()} cores, at an even load. These posts "
        f"have {corpora.posts().str.len_chars().mean():.0f} characters on average."
    )
    show(f"{POSTS_A_DAY:,} posts a day", ["", "Rows a second a core", "Cores"], rows, note)


def main() -> None:
    parts = {part.__name__: part for part in (growth, files, ray, cores)}
    options = parser(__doc__, parts).parse_args()
    with TemporaryDirectory() as folder:
        lab = Lab(Path(folder), options)
        for name in options.only:
            parts[name](lab)


if __name__ == "__main__":
    main()
