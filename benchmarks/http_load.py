"""The server's figures.

load       single-text requests at 16 connections, beside the library's bulk rate and a plain
           FastAPI wrapper around Detoxify's network
soak       twice the server's capacity for five minutes: its answers and its memory
agreement  the served scores against Perspective's own, on the test-only rows
"""

import argparse
import json
import os
import re
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from itertools import count, islice
from typing import Any

import numpy as np
from common import markdown
from http_client import Tally, at_rate, in_turn

from umbrage import Detector, datasets

try:
    from uvloop import run
except ImportError:  # as on Windows
    from asyncio import run

CONNECTIONS = 16
WARM_UP_SECONDS = 2
LONGEST_SECONDS = 600


def tweets() -> Iterator[str]:
    """OLID's training tweets, shuffled. After the first round each ends in its round's number."""
    texts = datasets.load("olid", "train")["text"].unique(maintain_order=True).shuffle(0).to_list()
    return (f"{text} {lap}" if lap else text for lap in count() for text in texts)


def serve_wrapper(port: int) -> None:
    """What people write when they need Detoxify behind HTTP."""
    import uvicorn
    from fastapi import FastAPI
    from peers import Detoxify
    from pydantic import BaseModel

    class Comment(BaseModel):
        text: str

    app, model = FastAPI(), Detoxify()

    @app.post("/v1/check")
    def check(comment: Comment) -> dict[str, Any]:
        return {"score": model.score([comment.text])[0].tolist()}

    uvicorn.run(app, host="127.0.0.1", port=port, log_level="warning")


@contextmanager
def started(*arguments: str) -> Iterator[int]:
    """Runs a server as a process of its own, and gives its port once it listens."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, *arguments, f"--port={port}"]
    with subprocess.Popen(command, env=os.environ | {"UMBRAGE_API_KEYS": ""}) as process:
        try:
            while process.poll() is None:
                with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.2)
            else:
                sys.exit("The server did not start.")
            yield port
        finally:
            process.terminate()


def umbrage_server(model: str) -> Any:
    return started("-m", "umbrage", "serve", f"--model={model}")


def ask(port: int, path: str, body: Any = None) -> bytes:
    connection = HTTPConnection("127.0.0.1", port, timeout=60)
    connection.request("POST" if body else "GET", path, body and json.dumps(body))
    with connection.getresponse() as answer:
        return answer.read()


def at_full_speed(port: int, seconds: float) -> Tally:
    texts = tweets()
    run(in_turn(port, texts, CONNECTIONS, WARM_UP_SECONDS))
    tally = run(in_turn(port, texts, CONNECTIONS, seconds))
    if set(tally.statuses) != {"200"}:
        sys.exit(f"Not every answer was a 200: {dict(tally.statuses)}")
    return tally


def milliseconds(tally: Tally, percentile: int) -> float:
    return 1000 * float(np.percentile(tally.latencies, percentile))


def load(model: str, seconds: float) -> None:
    with umbrage_server(model) as port:
        ours = at_full_speed(port, seconds)
    detector, texts = Detector(model), tweets()
    detector.score(list(islice(texts, 500)))
    column = list(islice(texts, ours.statuses["200"]))
    start = time.perf_counter()
    detector.score(column)
    bulk = len(column) / (time.perf_counter() - start)
    with started(__file__, "wrapper") as port:
        theirs = at_full_speed(port, seconds)

    rows = [
        [name, f"{tally.rate:,.1f}", *(f"{milliseconds(tally, p):,.0f}" for p in (50, 99))]
        for name, tally in [("`umbrage serve`", ours), ("Detoxify's network in FastAPI", theirs)]
    ]
    rows.append(["`Detector.score`, in bulk", f"{bulk:,.1f}", "", ""])
    print(markdown(["", "Texts a second", "p50, ms", "p99, ms"], rows))
    print(
        f"{ours.rate / theirs.rate:.1f} times the wrapper's rate, {ours.rate / bulk:.0%} of bulk,"
    )
    print(f"and {milliseconds(ours, 99) / milliseconds(theirs, 99):.3f} of the wrapper's p99.")


def soak(model: str, seconds: float) -> None:
    with umbrage_server(model) as port, ThreadPoolExecutor(1) as background:
        capacity = at_full_speed(port, min(seconds, 10)).rate
        running = background.submit(run, at_rate(port, tweets(), 2 * capacity, seconds))
        megabytes = []
        while not running.done():
            wait([running], seconds / 10)
            # Prometheus's client reports this on Linux only.
            sizes = re.findall(rb"\nprocess_resident_memory_bytes (\S+)", ask(port, "/metrics"))
            megabytes += [f"{float(size) / 1e6:.0f}" for size in sizes]
    tally = running.result()
    offered = tally.statuses.total() / seconds
    print(f"Capacity {capacity:,.0f} a second; sent {offered:,.0f} a second for {seconds:g} s.")
    print(f"Answers: {dict(tally.statuses)}")
    print(f"200s: {tally.rate:,.0f} a second, p99 {milliseconds(tally, 99):,.0f} ms.")
    print(f"Resident memory after each tenth, MB: {', '.join(megabytes)}")


def share(hits: np.ndarray) -> str:
    return f"{hits.mean():.2f}" if len(hits) else "no rows"


def agreement(model: str) -> None:
    from scipy.stats import spearmanr

    from umbrage.training.perspective import published_scores

    attributes = list(Detector(model).model.manifest.perspective_scale)
    if not attributes:
        sys.exit("This model has no Perspective scale.")
    rows = datasets.load("perspective_scores", "test")
    wanted = {"requestedAttributes": {name: {} for name in attributes}}
    with umbrage_server(model) as port:
        bodies = (wanted | {"comment": {"text": text}} for text in rows["text"])
        replies = [json.loads(ask(port, "/v1alpha1/comments:analyze", body)) for body in bodies]
    scores = [reply.get("attributeScores") for reply in replies]
    print(f"{len(rows):,} comments; {scores.count(None)} got an error and count as 0.\n")
    print("| Attribute | Spearman | Precision / recall at 0.7 | at 0.8 | at 0.9 ", end="")
    print("| Agreement at 0.8 | Perspective's rows at 0.8 |\n|---|---|---|---|---|---|---|")
    for name in attributes:
        ours = np.array([found[name]["summaryScore"]["value"] if found else 0 for found in scores])
        theirs = published_scores(rows, name)
        cells = [f"`{name}`", f"{spearmanr(ours, theirs).statistic:.2f}"]
        for cut in (0.7, 0.8, 0.9):
            precision, recall = share(theirs[ours >= cut] >= cut), share(ours[theirs >= cut] >= cut)
            cells.append(f"{precision} / {recall}")
        toxic = theirs >= 0.8
        balanced = ((ours[toxic] >= 0.8).mean() + (ours[~toxic] < 0.8).mean()) / 2
        print(f"| {' | '.join(cells)} | {balanced:.1%} | {toxic.sum()} |")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("part", choices=["load", "soak", "agreement", "wrapper"])
    parser.add_argument("--model", default="default")
    parser.add_argument("--seconds", type=float, help="by default 30 for load and 300 for soak")
    parser.add_argument("--port", type=int, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.seconds is not None and not 0 < options.seconds <= LONGEST_SECONDS:
        parser.error(f"--seconds must be over 0 and at most {LONGEST_SECONDS}")
    match options.part:
        case "load":
            load(options.model, options.seconds or 30)
        case "soak":
            soak(options.model, options.seconds or 300)
        case "agreement":
            agreement(options.model)
        case "wrapper":
            serve_wrapper(options.port)


if __name__ == "__main__":
    main()
