"""Listening, and stopping without dropping a request."""

import gc
import os
import signal
import socket
from ipaddress import ip_address

import uvicorn
from starlette.types import ASGIApp

from umbrage.errors import InputError
from umbrage.server import limits
from umbrage.server.connection import Connection


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        code = error.errno or 0
        cause = os.strerror(code) if code > 0 else "the name is not known"
        raise InputError(
            f"Cannot listen on {host}, port {port}: {cause}. Choose another --port or --host."
        ) from error
    # Connections inherit this. Without it a reply's body waits for its head to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def page_address(listener: socket.socket) -> str:
    """Where a browser on this machine finds the review page."""
    host, port, *_ = listener.getsockname()
    if ip_address(host).is_unspecified:
        host = "::1" if ":" in host else "127.0.0.1"
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def http_server(app: ASGIApp) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        http=Connection,
        log_config=None,
        access_log=False,  # It would print query strings, and those hold keys.
        log_level="warning",
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=75,  # Longer than proxies and clients keep an idle connection.
        timeout_graceful_shutdown=limits.SHUTDOWN_SECONDS,
    )
    return uvicorn.Server(config)


def run(app: ASGIApp, listener: socket.socket) -> None:
    """Serve until SIGTERM or Ctrl+C, then finish the requests in flight."""
    server = http_server(app)
    # Uvicorn raises the signal again once it has stopped, which would make that a failure.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, server.handle_exit)
    gc.freeze()  # Or the collector stops every request to go through all that has been loaded.
    server.run([listener])
