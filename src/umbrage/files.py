"""Where Umbrage keeps its own files, and how it tells that one has changed."""

import hashlib
import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    """The root of everything that can be downloaded or computed again."""
    return Path(os.environ.get("UMBRAGE_CACHE") or user_cache_path("umbrage"))


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
