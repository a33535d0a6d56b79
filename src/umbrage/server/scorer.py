"""Getting texts to the detector's threads, fairly and with a bound on what waits.

Small requests and large ones have threads of their own, so the operating system shares the cores
between them and no batch can hold up a single text. All counting is on the event loop.
"""

import asyncio
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from copy import copy
from itertools import compress, groupby
from math import ceil
from typing import NamedTuple

from umbrage.detector import Detector
from umbrage.errors import InputError
from umbrage.results import Result, Span
from umbrage.server import limits
from umbrage.server.metrics import Metrics
from umbrage.server.refusals import Reason, Refusal

# A short text costs about as much as one of this many characters.
_LEAST_COST = 128
_SMALL_COST = limits.COMMENT_BYTES
_SMALL_TEXTS = 16
# A batch takes turns of one call to the detector. A look-up model needs long ones to be quick.
_TURN_COST = 20_000
_LOOKUP_TURN_COST = 250_000


class Judgement(NamedTuple):
    result: Result
    spans: list[Span] | None


class _Waiting(NamedTuple):
    detector: Detector
    texts: Sequence[str]
    spans: bool
    answer: asyncio.Future[list[Judgement]]


class Scorer:
    def __init__(self, detector: Detector, threads: int, metrics: Metrics) -> None:
        self.detector = detector
        self._threads, self._metrics = threads, metrics
        self._is_lookup = detector.model.manifest.runtime == "lookup"
        # On a few texts it spends its time in Python, where a second thread only gets in the way.
        self._small_threads = 1 if self._is_lookup else threads
        self._small_pool = ThreadPoolExecutor(self._small_threads, "umbrage-small")
        self._large_pool = ThreadPoolExecutor(threads, "umbrage-large")
        self._queue: deque[_Waiting] = deque()
        self._awake_threads = self._small_requests = self._large_cost = 0

    async def judge(
        self, texts: Sequence[str], spans: bool = False, threshold: float | None = None
    ) -> list[Judgement]:
        """A judgement for each text, or a refusal at once if too much is waiting."""
        detector = self.detector if threshold is None else self._moved(threshold)
        is_small = len(texts) <= _SMALL_TEXTS and _cost(texts) <= _SMALL_COST
        self._metrics.waiting.inc(len(texts))
        try:
            judgements = await (self._small if is_small else self._large)(detector, texts, spans)
        finally:
            self._metrics.waiting.dec(len(texts))
        self._metrics.texts.inc(len(texts))
        return judgements

    def _moved(self, threshold: float) -> Detector:
        if "offensive" not in self.detector.thresholds:
            raise InputError("This model gives no offensive score for a threshold to cut.")
        detector = copy(self.detector)
        detector.thresholds = {**detector.thresholds, "offensive": threshold}
        return detector

    async def _small(
        self, detector: Detector, texts: Sequence[str], spans: bool
    ) -> list[Judgement]:
        if self._small_requests >= limits.WAITING_REQUESTS:
            raise Refusal(Reason.queue_full)
        waiting = _Waiting(detector, texts, spans, asyncio.get_running_loop().create_future())
        self._small_requests += 1
        self._queue.append(waiting)
        self._wake_a_thread()
        try:
            return await waiting.answer
        finally:
            self._small_requests -= 1

    def _wake_a_thread(self) -> None:
        if self._queue and self._awake_threads < self._small_threads:
            self._awake_threads += 1
            loop = asyncio.get_running_loop()
            serving = loop.run_in_executor(self._small_pool, self._serve_queue, loop)
            serving.add_done_callback(self._thread_rests)

    def _thread_rests(self, _: object) -> None:
        self._awake_threads -= 1
        self._wake_a_thread()  # A request may have come since it last looked.

    def _serve_queue(self, loop: asyncio.AbstractEventLoop) -> None:
        """On a thread. A call to the detector has a cost of its own, so requests share one."""
        while taken := self._take_share():
            for (detector, spans), alike in groupby(taken, lambda one: (one.detector, one.spans)):
                group = list(alike)
                outcome: list[Judgement] | Exception
                try:
                    outcome = _judge(detector, [text for one in group for text in one.texts], spans)
                except Exception as error:
                    outcome = error
                loop.call_soon_threadsafe(_answer, group, outcome)

    def _take_share(self) -> list[_Waiting]:
        share = max(1, ceil(self._small_requests / self._small_threads))
        taken: list[_Waiting] = []
        cost = 0
        with suppress(IndexError):  # Another thread may empty the queue at any moment.
            while len(taken) < share and cost < _SMALL_COST // 4:
                taken.append(self._queue.popleft())
                cost += _cost(taken[-1].texts)
        return taken

    async def _large(
        self, detector: Detector, texts: Sequence[str], spans: bool
    ) -> list[Judgement]:
        cost = _cost(texts)
        if self._large_cost and self._large_cost + cost > limits.WAITING_BATCH_CHARACTERS:
            raise Refusal(Reason.queue_full)
        loop = asyncio.get_running_loop()
        # With only so many of its calls queued at a time, a batch takes turns with the others.
        turns = asyncio.Semaphore(self._threads)

        async def judge_part(part: Sequence[str]) -> list[Judgement]:
            async with turns:
                return await loop.run_in_executor(self._large_pool, _judge, detector, part, spans)

        size = _LOOKUP_TURN_COST if self._is_lookup else min(_TURN_COST, cost // self._threads)
        self._large_cost += cost
        try:
            parts = await asyncio.gather(*map(judge_part, _parts(texts, size)))
            return [judgement for part in parts for judgement in part]
        finally:
            self._large_cost -= cost


def _judge(detector: Detector, texts: Sequence[str], spans: bool) -> list[Judgement]:
    results = detector.check_many(texts)
    if not spans:
        return [Judgement(result, None) for result in results]
    located = iter(detector.locate(compress(texts, (result.offensive for result in results))))
    return [
        Judgement(one, next(located) if one.offensive else None if one.offensive is None else [])
        for one in results
    ]


def _answer(group: list[_Waiting], outcome: list[Judgement] | Exception) -> None:
    start = 0
    for _, texts, _, answer in group:
        if answer.cancelled():
            pass
        elif isinstance(outcome, Exception):
            answer.set_exception(outcome)
        else:
            answer.set_result(outcome[start : start + len(texts)])
        start += len(texts)


def _cost(texts: Sequence[str]) -> int:
    return sum(max(len(text), _LEAST_COST) for text in texts)


def _parts(texts: Sequence[str], size: int) -> Iterator[Sequence[str]]:
    start = cost = 0
    for end, text in enumerate(texts, 1):
        cost += _cost([text])
        if cost >= size or end == len(texts):
            yield texts[start:end]
            start, cost = end, 0
