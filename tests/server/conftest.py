import socket
import subprocess
import sys
import threading
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

import httpx
import numpy as np
import pytest

from umbrage import Detector, Span
from umbrage.models import Manifest
from umbrage.models.folder import seal
from umbrage.models.perspective_scale import ATTRIBUTES
from umbrage.results import OUTPUTS
from umbrage.server import Access, create_app, listen, page_address
from umbrage.server.running import http_server

RUDENESS = {"idiot": 4.0, "clown": 1.0, "silly": -1.0}


class WordRuntime:
    """Knows three insults. A text with "hold" waits for `release`, and one with "crash" fails."""

    def __init__(self, outputs):
        self.outputs = outputs
        self.holding, self.release = threading.Semaphore(0), threading.Event()
        self.calls = []

    def logits(self, texts):
        texts = list(texts)
        self.calls.append(texts)
        if any("hold" in text for text in texts):
            self.holding.release()
            assert self.release.wait(60)
        if any("crash" in text for text in texts):
            raise RuntimeError(texts)
        rude = [max((r for word, r in RUDENESS.items() if word in t), default=-4) for t in texts]
        raised = ("offensive", "targeted", "individual", "insult")
        return np.array([[r if name in raised else -5.0 for name in self.outputs] for r in rude])

    def blame(self, texts, least):
        return [[Span(at, at + 5) for w in RUDENESS if (at := t.find(w)) >= 0] for t in texts]


@dataclass
class Served:
    url: str
    http: httpx.Client
    runtime: WordRuntime

    @property
    def port(self):
        return httpx.URL(self.url).port

    def metric(self, name):
        lines = self.http.get("/metrics").text.splitlines()
        return next(float(line.split()[-1]) for line in lines if line.startswith(f"{name} "))


@pytest.fixture(scope="session")
def word_detector(tmp_path_factory):
    """Makes a real detector around a `WordRuntime`. Its scale takes our 0.5 to 0.8."""

    def make(policy=None, **changes):
        folder = tmp_path_factory.mktemp("model")
        fields = {
            "name": "words",
            "version": "1",
            "runtime": "lookup",
            "profile": "standard",
            "languages": ["en"],
            "outputs": OUTPUTS,
            "perspective_scale": {name: [(0, 0), (0.5, 0.8), (1, 1)] for name in ATTRIBUTES},
        }
        runtime = WordRuntime(seal(folder, Manifest(**fields | changes)).outputs)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("umbrage.models.model._load_runtime", lambda *_: runtime)
            return Detector(folder, threads=1, policy=policy)

    return make


@contextmanager
def serving(detector, access=None, **options):
    app = create_app(detector, access or Access(), **options)
    server = http_server(app)
    with listen("127.0.0.1", 0) as listener:
        url = page_address(listener)
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            with httpx.Client(base_url=url, trust_env=False, timeout=60, verify=False) as http:
                http.get("/health")
                yield Served(url, http, detector.model.runtime)
        finally:
            detector.model.runtime.release.set()
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="session")
def server(word_detector):
    """A server with the default settings, shared by the tests that leave no trace in it."""
    with serving(word_detector()) as served:
        yield served


@pytest.fixture
def serve(word_detector):
    """Starts a server of the test's own."""
    with ExitStack() as stack:
        yield lambda detector=None, **options: stack.enter_context(
            serving(detector or word_detector(), **options)
        )


@pytest.fixture
def serve_command():
    """Starts `umbrage serve` with the bundled model, and gives its process and address."""
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "umbrage", "serve", "--port=0", *map(str, arguments)]
            process = stack.enter_context(
                subprocess.Popen(
                    command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
                )
            )
            stack.callback(process.kill)
            greeting = process.stdout.readline()
            assert "http://127.0.0.1:" in greeting, greeting
            return process, next(word for word in greeting.split() if word.startswith("http"))

        yield start


@pytest.fixture
def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]
