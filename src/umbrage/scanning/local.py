"""Judging on this machine."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

import polars as pl

from umbrage.scanning.inputs import Input
from umbrage.scanning.judge import Judge, Judged

# Whatever the model's speed and the texts' length, a step takes about this long: progress shows,
# Ctrl-C waits little, and a kill loses little.
_STEP_SECONDS = 1.0
_FIRST_STEP_BYTES = 1 << 13
_MOST_STEP_BYTES = 3 << 20
_MOST_STEP_ROWS = 65_536
# The second step takes up the cores that the first leaves idle at its start and its end.
_STEPS_AT_ONCE = 2

Step = Callable[[], Judged]


def judge_here(work: Sequence[tuple[Input, int]], judge: Judge) -> Iterator[Judged]:
    """Each input's rows after those to skip, with their verdicts."""
    steps = _steps(work, judge)
    # A pipe's rows must be answered before the next ones are waited for.
    if pl.thread_pool_size() > 1 and all(source.path for source, _ in work):
        return _in_background(steps)
    return (step() for step in steps)


def _steps(work: Sequence[tuple[Input, int]], judge: Judge) -> Iterator[Step]:
    size = _FIRST_STEP_BYTES

    def step(source: Input, batch: pl.DataFrame, length: int) -> Judged:
        nonlocal size
        started = time.perf_counter()
        verdicts = judge(source.texts(batch))
        rate = length / max(time.perf_counter() - started, 1e-6)
        size = min(max(int(rate * _STEP_SECONDS), _FIRST_STEP_BYTES), _MOST_STEP_BYTES)
        return Judged(source, batch, verdicts)

    for source, skip in work:
        for rest in source.batches(skip):
            while rest.height:
                ends = source.texts(rest).head(_MOST_STEP_ROWS).str.len_bytes().cum_sum()
                rows = max(1, int((ends <= size).sum()))
                yield partial(step, source, rest.head(rows), ends[rows - 1])
                rest = rest.slice(rows)


def _in_background(steps: Iterable[Step]) -> Iterator[Judged]:
    """The steps' results in order, so that this thread is free to read and to write."""
    threads = ThreadPoolExecutor(_STEPS_AT_ONCE)
    started: deque[Future[Judged]] = deque()
    try:
        for step in steps:
            started.append(threads.submit(step))
            if len(started) > _STEPS_AT_ONCE:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()
    finally:
        threads.shutdown(cancel_futures=True)
