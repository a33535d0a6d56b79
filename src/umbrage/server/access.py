"""Who may use the server: API keys, host names and origins."""

import hashlib
import os
import re
from collections.abc import Iterable, Mapping
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from umbrage.errors import InputError
from umbrage.server.refusals import Reason, Refusal

KEYS_VARIABLE = "UMBRAGE_API_KEYS"
_HOST = re.compile(r"(?:([\w.-]+?)\.?|\[([0-9a-f:.]+)\])(?::\d+)?", re.ASCII)


def read_keys(file: Path | None) -> list[str]:
    """The keys in the environment and in the file, where `#` starts a line of comment."""
    keys = _split(os.environ.get(KEYS_VARIABLE, ""))
    if file is not None:
        try:
            lines = file.read_text(encoding="utf-8-sig").splitlines()
        except UnicodeDecodeError as error:
            raise InputError(f"{file} is not UTF-8 text. Save it as that.") from error
        in_file = _split(" ".join(line for line in lines if not line.lstrip().startswith("#")))
        if not in_file:
            raise InputError(f"There is no key in {file}. Put one on each line.")
        keys += in_file
    if not all(key.isascii() and key.isprintable() for key in keys):
        raise InputError("An API key may hold only ASCII letters, digits and punctuation.")
    return keys


def presented_key(headers: Mapping[str, str], query: str) -> str | None:
    """The key that a request carries, in any of the places where clients put one."""
    scheme, _, token = headers.get("authorization", "").partition(" ")
    return (
        dict(parse_qsl(query)).get("key")
        or headers.get("x-goog-api-key")
        or headers.get("x-api-key")
        or (token.strip() if scheme.lower() == "bearer" else None)
    )


class Access:
    """The rules for a server that listens on `host`, and answers to `allowed_hosts` as well."""

    def __init__(
        self, host: str = "127.0.0.1", allowed_hosts: Iterable[str] = (), keys: Iterable[str] = ()
    ) -> None:
        self._names = set(map(_allowed_name, allowed_hosts))
        # Comparing digests takes a time that says nothing about the keys.
        self._digests = set(map(_digest, keys))
        self._public = not _is_loopback(host.lower())
        if (self._public or self._names) and not self._digests:
            cause = f"Listening on '{host}'" if self._public else "--allow-host"
            raise InputError(
                f"{cause} opens the server to others, so it needs API keys. "
                f"Set {KEYS_VARIABLE}, or give --keys-file FILE."
            )

    def check_site(self, headers: Mapping[str, str]) -> None:
        """Keep out other sites' pages, also one whose name has been pointed at this machine."""
        host = headers.get("host", "").lower()
        if not self._answers_to(_name_in(host)):
            raise Refusal(Reason.foreign_host)
        if "origin" in headers:
            origin = headers["origin"].lower().partition("://")[2]
            # A proxy may have replaced the Host header that the browser sent.
            if origin != host and _name_in(origin) not in self._names:
                raise Refusal(Reason.foreign_origin)

    def check_key(self, headers: Mapping[str, str], query: str) -> None:
        if not self._digests:
            return
        if not (key := presented_key(headers, query)):
            raise Refusal(Reason.missing_key)
        if _digest(key) not in self._digests:
            raise Refusal(Reason.wrong_key)

    def _answers_to(self, name: str) -> bool:
        if name in self._names or _is_loopback(name):
            return True
        # Keys guard a public server. It cannot know its own names unless it is told them.
        return self._public and bool(name) and (not self._names or _is_address(name))


def _split(keys: str) -> list[str]:
    return keys.replace(",", " ").split()


def _digest(key: str) -> bytes:
    return hashlib.sha256(key.encode(errors="replace")).digest()


def _name_in(host: str) -> str:
    """A Host header without its port; empty if it is malformed."""
    match = _HOST.fullmatch(host)
    return (match[1] or match[2]) if match else ""


def _allowed_name(typed: str) -> str:
    """People also type a port, or paste a whole URL."""
    if name := _name_in((urlsplit(typed).netloc if "://" in typed else typed).lower()):
        return name
    raise InputError(f"--allow-host takes one name, such as umbrage.example.org, not '{typed}'.")


def _is_loopback(name: str) -> bool:
    return name in ("127.0.0.1", "localhost") or (
        _is_address(name) and ip_address(name).is_loopback
    )


def _is_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True
