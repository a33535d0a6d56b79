"""Judging on a Ray cluster.

Ray Data reads the texts on this machine, with the readers of a local scan, and has them judged
wherever there are cores. So the workers need neither the files nor the model on their own disks.
"""

import hashlib
import logging
import os
import socket
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any
from urllib.parse import urlsplit

import polars as pl
import ray
from ray.exceptions import RayError

from umbrage.errors import UmbrageError
from umbrage.files import cache_folder
from umbrage.scanning.inputs import Input
from umbrage.scanning.judge import Judge, Judged
from umbrage.scanning.options import Judging
from umbrage.tables import atomic_output

# On one core. Ray leaves it idle for about 0.2 s between tasks, and a lost task should cost little.
_TASK_SECONDS = 3.0
_TASK_BYTES = (1 << 14, 1 << 22)
_FIRST_TIMED_ROWS = 16
_TIMED_SECONDS = 0.25
_READ_TASKS = 64
_READERS = 2
_CONNECT_SECONDS = 10
_MODEL, _POLICY = "model", "policy"


def judge_on_cluster(
    address: str, work: Sequence[tuple[Input, int]], judge: Judge
) -> Iterator[Judged]:
    """Each batch with its verdicts, in order. Ray runs a lost task again on another node."""
    # Ray prints its news, such as a node's death, where a pipe expects rows.
    with redirect_stdout(sys.stderr), _connected(address):
        answers = _verdicts(work, judge)
        waiting = pl.DataFrame(schema=judge.schema)
        for source, skip in work:
            for rest in source.batches(skip):
                while rest.height:
                    while waiting.is_empty():
                        waiting = next(answers)
                    size = min(rest.height, waiting.height)
                    yield Judged(source, rest.head(size), waiting.head(size))
                    rest, waiting = rest.slice(size), waiting.slice(size)


@contextmanager
def _connected(address: str) -> Iterator[None]:
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    if "://" in address:
        raise UmbrageError("--ray takes the head's HOST:PORT, or 'auto', on one of the nodes.")
    try:
        # Ray itself would keep trying a wrong address for many minutes.
        if (head := urlsplit(f"//{address}")).port:
            socket.create_connection((head.hostname, head.port), _CONNECT_SECONDS).close()
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except (OSError, ValueError, RuntimeError) as error:
        raise UmbrageError(f"Could not join the Ray cluster at {address}: {error}") from error
    try:
        yield
    except RayError as error:
        cause = str(getattr(error, "cause", error)).strip().partition("\n")[0]
        raise UmbrageError(
            f"The Ray cluster failed ({cause}). Every node needs the same version of Umbrage. "
            "Run the same command again to resume."
        ) from error
    finally:
        ray.shutdown()


def _verdicts(work: Sequence[tuple[Input, int]], judge: Judge) -> Iterator[pl.DataFrame]:
    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    context.target_max_block_size = _task_bytes(work[0][0], judge)
    context.enable_progress_bars = False
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    here = {"ray.io/node-id": ray.get_runtime_context().get_node_id()}
    blocks = (
        ray.data.from_items(list(range(len(work))), override_num_blocks=min(len(work), _READ_TASKS))
        .map_batches(
            partial(_read, work=ray.put(work)),
            batch_size=None,
            batch_format="pyarrow",
            compute=ray.data.TaskPoolStrategy(size=_READERS),
            num_cpus=0,
            label_selector=here,
        )
        .map_batches(
            partial(_judge, options=judge.options, files=ray.put(_files(judge))),
            batch_size=None,
            batch_format="pyarrow",
            num_cpus=1,
        )
        .iter_batches(batch_size=None, batch_format="pyarrow")
    )
    return (pl.DataFrame(block).cast(judge.schema) for block in blocks)


def _task_bytes(source: Input, judge: Judge) -> int:
    """How much text makes a task. Models differ in speed a thousandfold, so this one is timed."""
    texts = source.texts(next(source.batches()))
    rows, seconds, rate = _FIRST_TIMED_ROWS, 0.0, 0.0
    # The first calls load word lists, and a quick model shows its speed only on many rows.
    while len(texts) and seconds < _TIMED_SECONDS:
        sample, texts = texts.head(rows), texts.slice(rows)
        started = time.process_time()
        judge(sample)
        seconds = max(time.process_time() - started, 1e-3)
        rate = max(rate, int(sample.str.len_bytes().sum()) / seconds)
        rows *= 4
    return min(max(int(rate * _TASK_SECONDS), _TASK_BYTES[0]), _TASK_BYTES[1])


def _files(judge: Judge) -> dict[str, bytes]:
    """The model folder and the policy, to be sent to the workers."""
    folder, policy = judge.detector.model.folder, judge.options.policy
    paths = {
        f"{_MODEL}/{path.relative_to(folder).as_posix()}": path
        for path in folder.rglob("*")
        if path.is_file()
    }
    if policy:
        paths[f"{_POLICY}/{policy.name}"] = policy
    return {name: path.read_bytes() for name, path in paths.items()}


def _read(numbers: Any, work: ray.ObjectRef) -> Iterator[Any]:
    inputs = ray.get(work)
    for number in numbers["item"].to_pylist():
        source, skip = inputs[number]
        for batch in source.batches(skip):
            yield _block(source.texts(batch).to_frame("text"))


def _judge(texts: Any, options: Judging, files: ray.ObjectRef) -> Any:
    return _block(_worker_judge(options, files)(pl.DataFrame(texts)["text"]))


def _block(frame: pl.DataFrame) -> Any:
    # Ray cuts blocks by their size, which it cannot tell from Arrow's newer string views.
    return frame.to_arrow(compat_level=pl.CompatLevel.oldest())


@lru_cache(maxsize=1)
def _worker_judge(options: Judging, files: ray.ObjectRef) -> Judge:
    """Load the model once in each worker process.

    A pool of actors would do that too, but a dead node's actors hold on to their tasks until
    there are cores to restart them on.
    """
    contents: dict[str, bytes] = ray.get(files)
    digest = hashlib.sha256()
    for name, content in sorted(contents.items()):
        digest.update(name.encode() + content)
    folder = cache_folder() / "shipped" / digest.hexdigest()
    for name, content in contents.items():
        if not (path := folder / name).exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            with atomic_output(path, force=True) as temporary:
                temporary.write_bytes(content)
    policy = options.policy and folder / _POLICY / options.policy.name
    return Judge(replace(options, model=str(folder / _MODEL), policy=policy), threads=1)
