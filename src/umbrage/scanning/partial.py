"""An output that is still being written, kept in a hidden folder so that a scan can resume."""

import json
import os
import shutil
import time
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from types import TracebackType
from typing import Self

import polars as pl
from filelock import FileLock, Timeout

from umbrage.errors import InputError
from umbrage.scanning.summary import Summary
from umbrage.tables.atomic import put_in_place
from umbrage.tables.writing import Writer

_SECONDS_BETWEEN_SAVES = 1.0


class PartialOutput:
    """Rows are appended to a spool, and a record says how much of the spool is sound.

    The record is replaced only once the rows are on the disk, so a kill at any moment leaves the
    two in step. `job` stands for everything that decides the rows: another job starts over.
    """

    def __init__(self, path: Path, writer: Writer, job: str, force: bool) -> None:
        self._path, self._writer, self._job, self._force = path, writer, job, force
        self._folder = path.resolve().with_name(f".{path.name}.partial")
        self._record = self._folder / "progress.json"
        self._spool_path = self._folder / "rows"
        self._lock = FileLock(self._folder / "lock", timeout=0)
        self._saved_at = time.monotonic()

    def __enter__(self) -> Self:
        self._folder.mkdir(mode=0o700, exist_ok=True)
        try:
            self._lock.acquire()
        except Timeout as error:
            raise InputError(f"Another scan is writing {self._path}.") from error
        size, self.summary = self._saved()
        if not size:
            self._record.unlink(missing_ok=True)
        self._spool = self._spool_path.open("ab")
        self._spool.truncate(size)
        self._writer.defused = self.summary.defused
        if not size:
            self._writer.start(self._spool)
        return self

    def _saved(self) -> tuple[int, Summary]:
        with suppress(FileNotFoundError, ValueError, KeyError, TypeError):
            record = json.loads(self._record.read_bytes())
            if record["job"] == self._job and record["size"] <= self._spool_path.stat().st_size:
                return record["size"], Summary(**record["summary"])
        return 0, Summary()

    def write(self, rows: pl.DataFrame) -> None:
        """Add rows that `summary` already counts."""
        self._writer.append(self._spool, rows)
        if time.monotonic() - self._saved_at >= _SECONDS_BETWEEN_SAVES:
            self._save()

    def _save(self) -> None:
        self._spool.flush()
        os.fsync(self._spool.fileno())
        self.summary.defused = self._writer.defused
        record = {"job": self._job, "size": self._spool.tell(), "summary": asdict(self.summary)}
        draft = self._record.with_suffix(".new")
        draft.write_text(json.dumps(record), encoding="utf-8")
        draft.replace(self._record)
        self._saved_at = time.monotonic()

    def __exit__(
        self, kind: type | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        try:
            if error is None:
                self._finish()
        except BaseException as late:
            error = late
            raise
        finally:
            with suppress(OSError):
                self._spool.close()
            self._lock.release()
            # An interrupted scan can go on. Bad input would only fail again, and a full disk
            # needs its space back.
            if (
                error is None
                or isinstance(error, InputError | OSError)
                or not self._record.exists()
            ):
                shutil.rmtree(self._folder, ignore_errors=True)
            if isinstance(error, OSError) and not error.filename:
                error.filename = str(self._path)

    def _finish(self) -> None:
        self._save()
        self._spool.close()
        put_in_place(self._writer.finish(self._spool_path), self._path, force=self._force)
