import os
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from umbrage.cli import main

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

PUBLIC_DATA = os.environ.get("UMBRAGE_DATA")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """No test reads or fills the user's own cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("UMBRAGE_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.delenv("UMBRAGE_DATA", raising=False)
        yield


@pytest.fixture
def public_data(monkeypatch):
    """The folder of public data sets, which the package is pointed at too."""
    if not PUBLIC_DATA or not Path(PUBLIC_DATA).is_dir():
        pytest.skip("needs the public data sets: set UMBRAGE_DATA to their folder")
    monkeypatch.setenv("UMBRAGE_DATA", PUBLIC_DATA)
    return Path(PUBLIC_DATA)


@dataclass
class Run:
    status: int
    out: str
    err: str


@pytest.fixture
def umbrage(capsys):
    """Run the command in this process."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Run(stop.value.code or 0, *capsys.readouterr())

    return run
