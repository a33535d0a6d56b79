"""A load generator for loopback, light enough to share its cores with the server."""

import asyncio
import json
import re
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

_LENGTH = re.compile(rb"content-length: (\d+)", re.IGNORECASE)
_MOST_CONNECTIONS = 800
_TICK_SECONDS = 0.005
_TIMEOUT_SECONDS = 60


@dataclass
class Tally:
    statuses: Counter[str] = field(default_factory=Counter)
    latencies: list[float] = field(default_factory=list)
    seconds: float = 0.0

    @property
    def rate(self) -> float:
        return self.statuses["200"] / self.seconds


class Connection:
    """One request at a time, on a socket that stays open."""

    def __init__(self, port: int, tally: Tally) -> None:
        self._port, self._tally = port, tally
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def post(self, text: str) -> None:
        started = time.perf_counter()
        try:
            async with asyncio.timeout(_TIMEOUT_SECONDS):
                status = await self._exchange(json.dumps({"text": text}).encode())
        except (OSError, asyncio.IncompleteReadError) as error:
            status = type(error).__name__
            self.close()
        self._tally.statuses[status] += 1
        if status == "200":
            self._tally.latencies.append(time.perf_counter() - started)

    async def _exchange(self, body: bytes) -> str:
        if self._streams and self._streams[0].at_eof():
            self.close()  # The server closed it while it lay idle, as keep-alive allows.
        self._streams = self._streams or await asyncio.open_connection("127.0.0.1", self._port)
        reader, writer = self._streams
        writer.write(
            b"POST /v1/check HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n"
            b"Content-Length: %d\r\n\r\n%s" % (len(body), body)
        )
        head = await reader.readuntil(b"\r\n\r\n")
        await reader.readexactly(int(_LENGTH.findall(head)[0]))
        return head[9:12].decode()

    def close(self) -> None:
        if self._streams:
            self._streams[1].close()
        self._streams = None


async def in_turn(port: int, texts: Iterator[str], connections: int, seconds: float) -> Tally:
    """Each connection sends its next request as soon as it has an answer."""
    tally, started = Tally(), time.perf_counter()

    async def keep_busy() -> None:
        connection = Connection(port, tally)
        while time.perf_counter() - started < seconds:
            await connection.post(next(texts))
        connection.close()

    await asyncio.gather(*(keep_busy() for _ in range(connections)))
    tally.seconds = time.perf_counter() - started
    return tally


async def at_rate(port: int, texts: Iterator[str], rate: float, seconds: float) -> Tally:
    """Requests go out on schedule, whether or not the earlier ones have been answered."""
    tally, started, sent = Tally(), time.perf_counter(), 0
    idle = [Connection(port, tally) for _ in range(_MOST_CONNECTIONS)]

    async def post(connection: Connection) -> None:
        await connection.post(next(texts))
        idle.append(connection)

    async with asyncio.TaskGroup() as requests:
        while (elapsed := time.perf_counter() - started) < seconds:
            while idle and sent < elapsed * rate:
                requests.create_task(post(idle.pop()))
                sent += 1
            await asyncio.sleep(_TICK_SECONDS)
    tally.seconds = time.perf_counter() - started
    for connection in idle:
        connection.close()
    return tally
