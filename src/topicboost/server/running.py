"""Take a port, and serve on it until told to stop."""

import asyncio
import gc
import logging
import os
import signal
import socket
from collections.abc import Callable

import uvicorn
from fastapi import FastAPI

from topicboost.errors import SettingError

GRACE_SECONDS = 10  # For requests under way at a stop; about as long as service managers wait.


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


def url_of(listener: socket.socket) -> str:
    """The address at which clients reach `listener`."""
    address, port = listener.getsockname()[:2]
    return f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"


def run(app: FastAPI, listener: socket.socket, ready: Callable[[], None]) -> None:
    """Call `ready`, and serve until a signal to stop. Do any setting up and tidying around this call.

    Requests under way get `GRACE_SECONDS` to finish, or none after a second Ctrl-C.
    """
    config = uvicorn.Config(
        app,
        ws="none",
        lifespan="off",
        log_level="warning",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=GRACE_SECONDS,
    )
    server = uvicorn.Server(config)

    def is_a_fault(record: logging.LogRecord) -> bool:
        """Requests that are given up at a stop are not faults, though uvicorn logs them as errors."""
        error = record.exc_info[1] if record.exc_info else None
        return not server.should_exit or not isinstance(error, asyncio.CancelledError | None)

    logging.getLogger("uvicorn.error").addFilter(is_a_fault)
    # Once it has shut down, uvicorn raises the signal again for the handler that it found.
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        stop = getattr(signal, name, None)  # Windows has no SIGHUP.
        if stop and signal.getsignal(stop) != signal.SIG_IGN:
            signal.signal(stop, server.handle_exit)
    gc.freeze()  # A full collection would otherwise walk all of Numba while every request waits.
    ready()
    server.run([listener])
