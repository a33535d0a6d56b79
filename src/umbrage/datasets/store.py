"""Where the files of the named data sets are kept, and fetching those that are missing."""

import os
import tomllib
from functools import cache
from importlib.resources import files
from pathlib import Path

from pydantic import BaseModel

from umbrage.downloads import download
from umbrage.errors import DownloadError
from umbrage.files import cache_folder, sha256


class Pin(BaseModel):
    sha256: str
    url: str | None = None


@cache
def pins() -> dict[str, Pin]:
    """Every file by its path under the data folder, such as "olid/labels-levela.csv"."""
    listing = (files("umbrage.datasets") / "files.toml").read_text(encoding="utf-8")
    return {file: Pin(**pin) for file, pin in tomllib.loads(listing).items()}


def files_of(name: str) -> list[str]:
    return [file for file in pins() if file.startswith(f"{name}/")]


def data_folder() -> Path:
    return Path(os.environ.get("UMBRAGE_DATA") or cache_folder() / "data").expanduser()


def find(file: str) -> Path | None:
    """The copy on this machine, if there is one."""
    places = (data_folder() / file, cache_folder() / "data" / file)
    return next((place for place in places if place.is_file()), None)


def obtainable(file: str) -> bool:
    return pins()[file].url is not None or find(file) is not None


def fetch(file: str) -> Path:
    """The path of a checked copy, downloaded if need be."""
    pin = pins()[file]
    if path := find(file):
        if sha256(path) != pin.sha256:
            raise DownloadError(
                f"{path} is damaged or changed: its SHA-256 should be {pin.sha256}. "
                + ("Delete it, and it will be downloaded again." if pin.url else "Replace it.")
            )
        return path
    if pin.url is None:
        raise DownloadError(
            f"{file} has no public download; docs/data.md says what it is made from. "
            f"If you have it, put it at {data_folder() / file}."
        )
    target = data_folder() / file
    nearest = next(folder for folder in target.absolute().parents if folder.exists())
    # A shared data folder may be read-only; what it lacks then goes to the user's cache.
    if not os.access(nearest, os.W_OK):
        target = cache_folder() / "data" / file
    return download(pin.url, target, pin.sha256)
