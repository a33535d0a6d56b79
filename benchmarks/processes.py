"""Timing in fresh processes, which remember no text. Peak memory needs Linux or macOS."""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")
UMBRAGE = (sys.executable, "-m", "umbrage")


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def seconds(work: Callable[..., object], *arguments: Any) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def fresh(work: Callable[..., T], *arguments: Any) -> T:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(work, *arguments).result()


def usage(*command: object) -> Usage:
    """What a whole process takes.

    A child's peak memory starts at its parent's, so a small process of its own launches it.
    """
    return reported(sys.executable, __file__, *command)


def reported(*command: object, **settings: Any) -> Usage:
    """The figures on the last line that a command prints."""
    done = subprocess.run(
        list(map(str, command)), capture_output=True, encoding="utf-8", **settings
    )
    if done.returncode:
        sys.exit(done.stderr)
    return Usage(*json.loads(done.stdout.splitlines()[-1]))


def _launch(command: list[str]) -> Usage:
    import resource

    elapsed = seconds(lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True))
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    unit = 1 if sys.platform == "darwin" else 1024
    return Usage(elapsed, used.ru_utime + used.ru_stime, used.ru_maxrss * unit / 1e6)


if __name__ == "__main__":
    print(json.dumps(_launch(sys.argv[1:])))
