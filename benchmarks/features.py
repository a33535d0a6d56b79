"""Each feature through each interface, as a job that can be timed."""

import gzip
import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from functools import partial
from http.client import HTTPConnection
from io import StringIO
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import polars as pl
from common import label
from http_load import umbrage_server

from umbrage import Detector, cli, tables
from umbrage.server import limits
from umbrage.text import PROFILES, clean

Job = Callable[[], object]
# The usual size of a job in characters, by how quick its feature is.
BULK, EACH, HEAVY = 50_000, 5_000, 1_500
POLICY = 'allow = ["kill switch", "Dick Cheney"]\nblock = ["free nitro", "liberals", "sudo"]\n'
FORMATS = ("csv", "tsv", "jsonl", "json", "parquet", "xlsx", "txt", "csv.gz")


class Feature(NamedTuple):
    """`prepare` does what is not to be timed, such as writing a file, and gives the rest."""

    name: str
    characters: int
    prepare: Callable[[list[str]], Job]


def at_once(name: str, characters: int, work: Callable[[list[str]], object]) -> Feature:
    return Feature(name, characters, lambda texts: partial(work, texts))


def one_by_one(name: str, characters: int, work: Callable[[str], object]) -> Feature:
    return at_once(name, characters, lambda texts: list(map(work, texts)))


def run(*arguments: object, stdin: Path = Path(os.devnull)) -> None:
    """A command, in this process: speed.py times the start of one."""
    with (
        stdin.open(encoding="utf-8") as source,
        Path(os.devnull).open("w", encoding="utf-8") as sink,
        patch.object(sys, "stdin", source),
        redirect_stdout(sink),
        redirect_stderr(StringIO()) as messages,
    ):
        try:
            cli.main(list(map(str, arguments)))
        except SystemExit as ending:
            if ending.code:
                sys.exit(messages.getvalue())


def save(texts: list[str], path: Path) -> Path:
    """With ids, and labels that mean nothing."""
    frame = pl.DataFrame({"text": texts}).with_row_index("id").with_columns(label=pl.col("id") % 2)
    match path.suffix:
        case ".json":
            path.write_text(json.dumps({"items": frame.to_dicts()}), encoding="utf-8")
        case ".txt":
            path.write_text("\n".join(text.replace("\n", " ") for text in texts), encoding="utf-8")
        case ".gz":
            path.write_bytes(gzip.compress(frame.write_csv().encode(), compresslevel=1))
        case _:
            tables.write_table(frame, path, force=True)
    return path


class Features:
    """The quick model shows the cost of all that surrounds a model; the other, what users get."""

    def __init__(self, model: str, fast: str, folder: Path, servers: ExitStack) -> None:
        self.model, self.fast, self.folder, self.servers = model, fast, folder, servers
        self.policy = folder / "rules.toml"
        self.policy.write_text(POLICY, encoding="utf-8")

    def library(self) -> Iterator[Feature]:
        for model, bulk, each in ((self.fast, BULK, EACH), (self.model, HEAVY, HEAVY)):
            detector, ruled = Detector(model), Detector(model, policy=self.policy)
            name = label(model)
            yield one_by_one(f"{name} check", each, detector.check)
            yield at_once(f"{name} check_many", bulk, detector.check_many)
            yield at_once(f"{name} score", bulk, detector.score)
            yield at_once(f"{name} score, spans", bulk, partial(detector.score, spans=True))
            yield one_by_one(f"{name} censor", each, detector.censor)
            yield at_once(f"{name} score, policy", bulk, ruled.score)

    def profiles(self) -> Iterator[Feature]:
        yield one_by_one("`standard`, one text", EACH, lambda text: clean([text], "standard"))
        yield at_once("`standard`, a column", BULK, lambda rows: clean(pl.Series(rows), "standard"))
        for profile in PROFILES[PROFILES.index("standard") + 1 :]:
            yield at_once(f"`{profile}`", EACH, partial(clean, profile=profile))

    def scan(self) -> Iterator[Feature]:
        for ending in FORMATS:
            output = ending if ending in tables.formats.WRITTEN else "csv"
            yield self._scan(f"{ending} to {output}", self.fast, BULK, ending, output)

        def piped(texts: list[str]) -> Job:
            lines = save(texts, self.folder / "in.txt")
            return partial(run, "scan", "-", "--model", self.fast, stdin=lines)

        yield Feature(f"{label(self.fast)} scan, pipe to pipe", BULK, piped)
        for option in (["--spans"], ["--censor"], ["--policy", self.policy]):
            yield self._scan(f"`{option[0]}`", self.fast, BULK, "csv", "csv", *option)
        yield self._scan("csv to csv", self.model, HEAVY, "csv", "csv")

    def commands(self) -> Iterator[Feature]:
        model, name = ("--model", self.fast), label(self.fast)
        page = (self.folder / "page.html", "--force")
        yield at_once(f"{name} check", EACH, lambda texts: run("check", *model, "--", *texts))
        yield self._on_file(f"{name} evaluate", BULK, "csv", "evaluate", *model)
        yield self._on_file(
            f"{name} evaluate, report", BULK, "csv", "evaluate", *model, "--report", *page
        )
        yield self._on_file("explore", BULK // 4, "csv", "explore", "-o", *page)

    def train(self) -> Iterator[Feature]:
        folder = self.folder / "model"
        for model, characters in ((self.fast, 5 * EACH), (self.model, EACH)):
            options = ("--base", model, "--epochs=1", "--set=folds=1", "-o", folder, "--force")
            yield self._on_file(f"train from {label(model)}", characters, "csv", "train", *options)

    def http(self) -> Iterator[Feature]:
        for model, bulk, each in ((self.fast, BULK, HEAVY), (self.model, HEAVY, HEAVY)):
            port = self.servers.enter_context(umbrage_server(model))
            yield from _requests(port, model, bulk, each)

    def _scan(
        self, name: str, model: str, size: int, source: str, output: str, *more: object
    ) -> Feature:
        options = ("--model", model, "-o", self.folder / f"out.{output}", "--force", *more)
        return self._on_file(f"{label(model)} scan, {name}", size, source, "scan", *options)

    def _on_file(self, name: str, size: int, ending: str, command: str, *more: object) -> Feature:
        path = self.folder / f"in.{ending}"
        return Feature(name, size, lambda texts: partial(run, command, save(texts, path), *more))


def _requests(port: int, model: str, bulk: int, each: int) -> Iterator[Feature]:
    def post(path: str, bodies: Iterator[dict[str, Any]]) -> None:
        connection = HTTPConnection("127.0.0.1", port)
        for body in bodies:
            connection.request("POST", path, json.dumps(body))
            answer = connection.getresponse()
            content = answer.read()
            # The Perspective API refuses a language that the model lacks.
            if answer.status != 200 and b"LANGUAGE_NOT_SUPPORTED" not in content:
                sys.exit(f"{path} answered {answer.status}: {content.decode()}")
        connection.close()

    def check(texts: list[str], **options: bool) -> None:
        post("/v1/check", ({"text": text, **options} for text in texts))

    def batch(texts: list[str]) -> None:
        most = limits.BATCH_TEXTS
        post("/v1/batch", ({"texts": texts[at : at + most]} for at in range(0, len(texts), most)))

    def analyze(texts: list[str]) -> None:
        wanted = {"requestedAttributes": {"TOXICITY": {}}}
        post("/v1alpha1/comments:analyze", (wanted | {"comment": {"text": t}} for t in texts))

    name = label(model)
    yield at_once(f"{name} /v1/check", each, check)
    yield at_once(f"{name} /v1/check, spans", each, partial(check, spans=True))
    yield at_once(f"{name} /v1/batch", bulk, batch)
    if Detector(model).model.manifest.perspective_scale:
        yield at_once(f"{name} comments:analyze", each, analyze)
