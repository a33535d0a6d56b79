"""Fetching one file: it appears whole and with the right checksum, or not at all."""

import hashlib
import sys
import uuid
from http.client import HTTPException
from pathlib import Path
from urllib.error import URLError
from urllib.request import urlopen

from rich.console import Console
from rich.progress import DownloadColumn, Progress

from umbrage.errors import DownloadError

_CHUNK_BYTES = 1 << 20
_SILENCE_SECONDS = 60


def download(url: str, path: Path, sha256: str | None) -> Path:
    """Save `url` as `path`, unless that exists already, and return `path`.

    `sha256` is None only for a file whose makers publish no checksum.
    """
    if path.exists():
        return path
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        found = _copy(url, partial, path.name)
        if sha256 is not None and found != sha256:
            raise DownloadError(
                f"{url} is not the expected file: its SHA-256 is {found}, not {sha256}. "
                "Nothing was saved."
            )
        partial.replace(path)
    except (OSError, HTTPException) as error:
        reason = error.reason if isinstance(error, URLError) else error
        raise DownloadError(
            f"Could not download {url} ({reason}). Try again, or put the file at {path}."
        ) from error
    finally:
        if partial.exists():
            partial.unlink()
    return path


def _copy(url: str, path: Path, label: str) -> str:
    """Stream the answer into `path` and return its SHA-256."""
    digest = hashlib.sha256()
    progress = Progress(
        *Progress.get_default_columns(),
        DownloadColumn(),
        console=Console(stderr=True),
        transient=True,
        disable=not sys.stderr.isatty(),
    )
    with path.open("wb") as file, urlopen(url, timeout=_SILENCE_SECONDS) as answer, progress:
        promised = int(answer.headers.get("Content-Length", 0))
        task = progress.add_task(label, total=promised or None)
        while chunk := answer.read(_CHUNK_BYTES):
            file.write(chunk)
            digest.update(chunk)
            progress.advance(task, len(chunk))
        # Reading in pieces, http.client takes a dropped connection for the end of the file.
        if file.tell() < promised:
            raise ConnectionError(f"it stopped after {file.tell():,} of {promised:,} bytes")
    return digest.hexdigest()
