"""Judging on this machine."""

import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import polars as pl

from umbrage.scanning.inputs import Input
from umbrage.scanning.judge import Judge, Judged

# Whatever the model's speed, a step takes about this long: progress shows, and a kill loses little.
_STEP_SECONDS = 1.0
_FIRST_STEP_ROWS = 128
_MOST_STEP_ROWS = 16_384

T = TypeVar("T")


def judge_here(work: Sequence[tuple[Input, int]], judge: Judge) -> Iterator[Judged]:
    """Each input's rows after those to skip, with their verdicts."""
    batches = ((source, batch) for source, skip in work for batch in source.batches(skip))
    # A thread that waits on a pipe could not be stopped.
    if pl.thread_pool_size() > 1 and all(source.path for source, _ in work):
        return _steps(_ahead(batches), judge)
    return _steps(batches, judge)


def _steps(batches: Iterable[tuple[Input, pl.DataFrame]], judge: Judge) -> Iterator[Judged]:
    size = _FIRST_STEP_ROWS
    for source, rest in batches:
        while rest.height:
            batch, rest = rest.head(size), rest.slice(size)
            started = time.perf_counter()
            verdicts = judge(source.texts(batch))
            rate = batch.height / max(time.perf_counter() - started, 1e-6)
            size = min(max(int(rate * _STEP_SECONDS), _FIRST_STEP_ROWS), _MOST_STEP_ROWS)
            yield Judged(source, batch, verdicts)


def _ahead(items: Iterator[T]) -> Iterator[T]:
    """The same items, each made in a thread while the one before it is being used."""
    with ThreadPoolExecutor(1) as thread:
        coming = thread.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = thread.submit(next, items, None)
            yield item
