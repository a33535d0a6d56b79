"""What the server counts, for Prometheus. No label comes from a request's own words."""

from functools import cache

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from umbrage.server.refusals import Reason, Refusal


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        requests = Counter(
            "umbrage_requests", "Requests answered.", ["route", "status"], registry=registry
        )
        seconds = Histogram(
            "umbrage_request_seconds", "Time to answer a request.", ["route"], registry=registry
        )
        self._requests, self._seconds = cache(requests.labels), cache(seconds.labels)
        self.texts = Counter("umbrage_texts", "Texts scored.", registry=registry)
        self.waiting = Gauge(
            "umbrage_waiting_texts", "Texts accepted and not yet scored.", registry=registry
        )
        self._refusals = Counter(
            "umbrage_refusals", "Requests refused.", ["reason"], registry=registry
        )
        for reason in Reason:
            self._refusals.labels(reason.name)  # An alert on a rate needs the zero too.

    def answered(self, route: str, status: int, seconds: float) -> None:
        self._requests(route, status).inc()
        self._seconds(route).observe(seconds)

    def refused(self, refusal: Refusal) -> None:
        self._refusals.labels(refusal.reason.name).inc()
