"""Getting texts to the detector's threads, fairly and with a bound on what waits.

Small requests and large ones have threads of their own, so the operating system shares the cores
between them and no batch can hold up a single text. All bookkeeping is on the event loop.
"""

import asyncio
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from functools import partial
from typing import NamedTuple

from umbrage.detector import Detector
from umbrage.errors import InputError
from umbrage.results import Result, Span
from umbrage.server import limits
from umbrage.server.metrics import Metrics
from umbrage.server.refusals import Reason, Refusal

# A short text costs about as much as one of this many characters.
_LEAST_COST = 128
# One call to the detector. A small request fits in one, and a batch takes turns of one.
_CALL_COST = limits.COMMENT_BYTES
_SMALL_TEXTS = 16


class Judgement(NamedTuple):
    result: Result
    spans: list[Span] | None


class _Waiting(NamedTuple):
    texts: Sequence[str]
    answer: asyncio.Future[list[Judgement]]


class Scorer:
    def __init__(self, detector: Detector, threads: int, metrics: Metrics) -> None:
        self.detector = detector
        self._threads, self._metrics = threads, metrics
        self._small_pool = ThreadPoolExecutor(threads, "umbrage-small")
        self._large_pool = ThreadPoolExecutor(threads, "umbrage-large")
        self._queue: deque[_Waiting] = deque()
        self._busy_threads = self._small_requests = self._large_cost = 0

    async def judge(
        self, texts: Sequence[str], spans: bool = False, threshold: float | None = None
    ) -> list[Judgement]:
        """A judgement for each text, or a refusal at once if too much is waiting."""
        detector = self.detector if threshold is None else self._moved(threshold)
        cost = _cost(texts)
        self._metrics.waiting.inc(len(texts))
        try:
            if cost <= _CALL_COST and len(texts) <= _SMALL_TEXTS:
                judgements = await self._small(detector, texts, spans)
            else:
                judgements = await self._large(detector, texts, spans, cost)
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
        loop = asyncio.get_running_loop()
        self._small_requests += 1
        try:
            if spans or detector is not self.detector:
                return await loop.run_in_executor(self._small_pool, _judge, detector, texts, spans)
            answer = loop.create_future()
            self._queue.append(_Waiting(texts, answer))
            self._dispatch()
            return await answer
        finally:
            self._small_requests -= 1

    def _dispatch(self) -> None:
        """Give each free thread its share of the waiting requests, as one call."""
        while self._queue and self._busy_threads < self._threads:
            share = -(-self._small_requests // self._threads)
            group: list[_Waiting] = []
            cost = 0
            while self._queue and len(group) < share and cost < _CALL_COST // 4:
                group.append(self._queue.popleft())
                cost += _cost(group[-1].texts)
            texts = [text for waiting in group for text in waiting.texts]
            self._busy_threads += 1
            loop = asyncio.get_running_loop()
            call = loop.run_in_executor(self._small_pool, _judge, self.detector, texts, False)
            call.add_done_callback(partial(self._answer, group))

    def _answer(self, group: list[_Waiting], call: asyncio.Future[list[Judgement]]) -> None:
        self._busy_threads -= 1
        self._dispatch()
        start = 0
        for texts, answer in group:
            if answer.cancelled():
                pass
            elif error := call.exception():
                answer.set_exception(error)
            else:
                answer.set_result(call.result()[start : start + len(texts)])
            start += len(texts)

    async def _large(
        self, detector: Detector, texts: Sequence[str], spans: bool, cost: int
    ) -> list[Judgement]:
        if self._large_cost and self._large_cost + cost > limits.WAITING_BATCH_CHARACTERS:
            raise Refusal(Reason.queue_full)
        loop = asyncio.get_running_loop()
        # With only so many of its calls queued at a time, a batch takes turns with the others.
        turns = asyncio.Semaphore(self._threads)

        async def judge_part(part: Sequence[str]) -> list[Judgement]:
            async with turns:
                return await loop.run_in_executor(self._large_pool, _judge, detector, part, spans)

        self._large_cost += cost
        try:
            parts = _parts(texts, min(_CALL_COST, cost // self._threads))
            return [one for part in await asyncio.gather(*map(judge_part, parts)) for one in part]
        finally:
            self._large_cost -= cost


def _judge(detector: Detector, texts: Sequence[str], spans: bool) -> list[Judgement]:
    judgements = []
    for text, result in zip(texts, detector.check_many(texts), strict=True):
        found = None
        if spans and result.offensive is not None:
            found = detector.explain(text) if result.offensive else []
        judgements.append(Judgement(result, found))
    return judgements


def _cost(texts: Sequence[str]) -> int:
    return sum(max(len(text), _LEAST_COST) for text in texts)


def _parts(texts: Sequence[str], size: int) -> Iterator[Sequence[str]]:
    start = cost = 0
    for end, text in enumerate(texts, 1):
        cost += _cost([text])
        if cost >= size or end == len(texts):
            yield texts[start:end]
            start, cost = end, 0
