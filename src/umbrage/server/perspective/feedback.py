"""`comments:suggestscore`, and the file of labelled texts that it adds to."""

import asyncio
import json
import os
import threading
from pathlib import Path
from typing import Any, BinaryIO

from umbrage.errors import InputError
from umbrage.models.perspective_scale import ATTRIBUTES
from umbrage.server.perspective.analysis import detected_languages
from umbrage.server.perspective.errors import unknown_attribute
from umbrage.server.perspective.messages import NAMES, SuggestCommentScoreRequest
from umbrage.server.refusals import Reason, Refusal

_OWNER_ONLY = 0o600
_ROW_START = b'{"text": '
# More than the longest row, in which every byte of the text is written as an escape.
_TAIL_BYTES = 1 << 18


class Feedback:
    """JSON Lines for `umbrage train`: the text, and a column for each output, null if not given."""

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() not in (".jsonl", ".ndjson"):
            raise InputError(f"Feedback is JSON Lines: name it {path.stem}.jsonl, not {path.name}.")
        self._path = path
        self._lock = threading.Lock()
        self._open().close()  # A file that cannot be written should stop the start.
        path.chmod(_OWNER_ONLY)

    def append(self, text: str, labels: dict[str, float]) -> None:
        """Returns once the row is on the disk."""
        row = {"text": text, **dict.fromkeys(ATTRIBUTES.values()), **labels}
        with self._lock, self._open() as file:
            file.write(f"{json.dumps(row, ensure_ascii=False)}\n".encode())
            file.flush()
            os.fsync(file.fileno())

    def _open(self) -> BinaryIO:
        # Opened anew for each row, so that the file can be moved away while the server runs.
        file = open(self._path, "a+b", opener=_for_owner)  # noqa: SIM115
        _end_last_line(file)
        return file


def _for_owner(path: str, flags: int) -> int:
    return os.open(path, flags, _OWNER_ONLY)


def _end_last_line(file: BinaryIO) -> None:
    """Drop a row that a kill or a full disk cut short: nobody was told that it was kept."""
    size = file.seek(0, os.SEEK_END)
    file.seek(max(0, size - _TAIL_BYTES))
    last = file.read().rpartition(b"\n")[2]
    if last and _ROW_START.startswith(last[: len(_ROW_START)]) and not _is_json(last):
        file.truncate(size - len(last))
    elif last:
        file.write(b"\n")


def _is_json(line: bytes) -> bool:
    try:
        json.loads(line)
    except ValueError:
        return False
    return True


async def suggest(request: SuggestCommentScoreRequest, feedback: Feedback) -> dict[str, Any]:
    text = request.comment.checked_text()
    if not request.attribute_scores:
        raise Refusal(Reason.invalid_request, "Missing attribute_scores")
    labels = {}
    for name, scores in request.attribute_scores.items():
        if name not in NAMES:
            raise unknown_attribute(name)
        if scores.summary_score is None:
            raise Refusal(Reason.invalid_request, f"Missing summary_score for attribute {name}")
        labels[ATTRIBUTES[NAMES[name]]] = scores.summary_score.value
    detected = await asyncio.to_thread(detected_languages, text)
    await asyncio.to_thread(feedback.append, text, labels)
    return {"detectedLanguages": detected, "requestedLanguages": request.languages} | request.echo()
