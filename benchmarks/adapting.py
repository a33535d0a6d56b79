"""What `umbrage train` gains with no options: a learning curve, and a model for German.

    python benchmarks/adapting.py curve OUT [ROWS ...] [--base fast] [--seed N]
    python benchmarks/adapting.py german OUT

Models and the labelled files that they were trained on stay in OUT. Each figure is level A's
macro-F1 on a test split, where a text that was not judged counts as not flagged.
"""

import argparse
import time
from pathlib import Path

import polars as pl

from umbrage import Detector, datasets
from umbrage.evaluation.metrics import macro_f1
from umbrage.training import train
from umbrage.training.languages import MULTILINGUAL


def on_test(model: str | Path, name: str) -> float:
    test = datasets.load(name, "test").drop_nulls("offensive")
    flagged = Detector(model).score(test["text"])["offensive"].fill_null(False)
    return macro_f1(test["offensive"] >= datasets.YES, flagged)


def timed_training(data: str | Path, folder: Path, **settings: object) -> str:
    """Train, and give the seconds that it took on the clock and on the processor."""
    clock, processor = time.monotonic(), time.process_time()
    train(data, folder, device="cpu", force=True, **settings)
    return f"{time.monotonic() - clock:.0f} | {time.process_time() - processor:.0f}"


def curve(out: Path, sizes: list[int], base: str, seed: int) -> None:
    # The training split alone has fewer than 2,000 rows.
    pool = pl.concat(datasets.load("convabuse", split) for split in ("train", "validation"))
    pool = pool.sample(fraction=1, shuffle=True, seed=seed)
    start = on_test(base, "convabuse")
    print("| Rows | ConvAbuse | Error removed | OLID A | Seconds | CPU seconds |")
    print("|---|---|---|---|---|---|")
    print(f"| none | {start:.3f} | | {on_test(base, 'olid'):.3f} | | |", flush=True)
    for rows in sizes:
        file, folder = out / f"convabuse-{rows}.csv", out / f"convabuse-{rows}"
        pool.head(rows).select("text", label=pl.col("offensive") >= datasets.YES).write_csv(file)
        seconds = timed_training(file, folder, base=base)
        reached, olid = on_test(folder, "convabuse"), on_test(folder, "olid")
        removed = (reached - start) / (1 - start)
        print(f"| {rows:,} | {reached:.3f} | {removed:.0%} | {olid:.3f} | {seconds} |", flush=True)


def german(out: Path) -> None:
    seconds = timed_training("germeval2018", out / "german", base=MULTILINGUAL)
    print("| GermEval 2018 | Seconds | CPU seconds |\n|---|---|---|")
    print(f"| {on_test(out / 'german', 'germeval2018'):.3f} | {seconds} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", choices=("curve", "german"))
    parser.add_argument("out", type=Path)
    parser.add_argument("rows", type=int, nargs="*", default=[100, 300, 600, 1000, 2000])
    parser.add_argument("--base", default="default")
    parser.add_argument("--seed", type=int, default=0, help="which rows are drawn")
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    if arguments.run == "german":
        german(arguments.out)
    else:
        curve(arguments.out, arguments.rows, arguments.base, arguments.seed)
