"""Take a port, and serve on it until told to stop."""

import gc
import os
import signal
import socket
from collections.abc import Callable

import uvicorn
from fastapi import FastAPI

from topicboost.errors import SettingError

_GRACE_SECONDS = 10


def listen(host: str, port: int) -> socket.socket:
    """A listening socket; with port 0, on any free one. Clients that connect wait until `run` starts."""
    if not 0 <= port <= 65_535:
        raise SettingError(f"A port is a number from 0 to 65535, not {port}.")
    if not host.strip():  # It would mean every address, and is more likely an unset variable.
        raise SettingError("The host is empty. To listen on every address, give --host 0.0.0.0.")
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "No such host"
        raise SettingError(
            f"Cannot listen on {host} port {port}: {reason}. Choose another --port or --host."
        ) from error
    # Connections inherit this. Without it, a response's body can wait 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def run(app: FastAPI, listener: socket.socket, ready: Callable[[], None]) -> None:
    """Call `ready`, and serve until SIGINT or SIGTERM. Requests under way are finished first."""
    config = uvicorn.Config(
        app,
        ws="none",
        log_level="warning",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
    server = uvicorn.Server(config)
    # Once it has shut down, uvicorn raises the signal again for the handler that it found.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, server.handle_exit)
    gc.freeze()  # A full collection would otherwise walk all of Numba while every request waits.
    ready()
    server.run([listener])
