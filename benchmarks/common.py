"""What the benchmarks share: their options, samples, and tables."""

import argparse
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import polars as pl


def parser(description: str | None, parts: Iterable[str]) -> argparse.ArgumentParser:
    parts = list(parts)
    options = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    options.add_argument("--model", default="default", help="the model in the place of `default`")
    options.add_argument("--fast", default="fast", help="the model in the place of `fast`")
    options.add_argument("--only", nargs="+", choices=parts, default=parts, help="parts to run")
    options.add_argument(
        "--scale", type=_positive, default=1.0, help="multiplies the sizes; 0.01 for a quick trial"
    )
    return options


def _positive(typed: str) -> float:
    if not 0 < float(typed) < float("inf"):
        raise argparse.ArgumentTypeError("must be a number over 0")
    return float(typed)


def scaled(count: float, scale: float) -> int:
    return max(1, round(count * scale))


def sample(rows: pl.DataFrame, count: int) -> pl.DataFrame:
    """Always the same rows, and a smaller sample is the start of a larger one."""
    return rows[np.random.default_rng(0).permutation(len(rows))[:count]]


def label(model: str) -> str:
    """Without its folders, since the tables get published."""
    return f"`{Path(model).name}`"


def markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = (header, ["---"] * len(header), *rows)
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def show(title: str, header: Sequence[str], rows: Iterable[Sequence[str]], note: str = "") -> None:
    parts = (f"### {title}\n", markdown(header, rows), f"{note}\n" if note else "")
    print("\n".join(filter(None, parts)), flush=True)
