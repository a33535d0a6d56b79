import functools
import subprocess
import sys

import pytest

from umbrage.detector import Detector
from umbrage.models.folder import BUNDLED
from umbrage.scanning import judge

_loaded = functools.cache(Detector)


def _shared_detector(model, threshold, threads, policy):
    """Load a bundled model once for all tests. A test's own files are read anew."""
    load = Detector if policy or model not in BUNDLED else _loaded
    return load(model, threshold, threads, policy)


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    """Each test has an empty folder to work in, and they share loaded models."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(judge, "Detector", _shared_detector)


@pytest.fixture
def save(tmp_path):
    def save(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    return save


@pytest.fixture
def start():
    """Start `umbrage scan` as a process of its own, with pipes for all three streams."""
    started = []

    def start(*arguments, **options):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        command = [sys.executable, "-m", "umbrage", "scan", *map(str, arguments)]
        started.append(subprocess.Popen(command, **pipes | options))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()
