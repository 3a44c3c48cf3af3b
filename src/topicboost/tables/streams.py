"""The bytes of a file or a pipe, gzipped or not, with a look at the start before reading on."""

import gzip
import io
import queue
import sys
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO, Any

from topicboost.errors import DataError

HEAD_BYTES = 4_000_000
_BLOCK_BYTES = 1 << 18
_GZIP = b"\x1f\x8b"
_FIRST_PAUSE_SECONDS = 0.25  # long enough that a file being piped in is seen as a whole
_PAUSE_SECONDS = 0.005

Blocks = Iterator[bytes | None]  # None: a live pipe has nothing more for the moment


class FileStream:
    def __init__(self, path: Path, name: str) -> None:
        self.path, self.name = path, name
        with reading(name), self._open() as file:
            self.head = file.read(HEAD_BYTES)
        self.complete = len(self.head) < HEAD_BYTES
        self.live = False

    def blocks(self) -> Blocks:
        with reading(self.name), self._open() as file:
            yield from iter(lambda: file.read(_BLOCK_BYTES), b"")

    def _open(self) -> IO[bytes] | gzip.GzipFile:
        with self.path.open("rb") as file:
            self.gzipped = file.read(2) == _GZIP
        return gzip.open(self.path) if self.gzipped else self.path.open("rb")


class PipeStream:
    """Standard input or a named pipe. Unless `patient`, it says when the writer has paused."""

    def __init__(self, path: Path | None, name: str, *, patient: bool) -> None:
        self.name, self._patient = name, patient
        self._arrivals: queue.Queue[bytes | OSError | EOFError | zlib.error] = queue.Queue(maxsize=16)
        self._spent = self.complete = self.live = False
        # A thread, because Windows cannot wait on a pipe with a time limit.
        threading.Thread(target=self._receive, args=(path,), daemon=True).start()
        head = bytearray()
        while len(head) < HEAD_BYTES and not self.complete and not self.live:
            block = self._next(_FIRST_PAUSE_SECONDS if _could_be_lines(head) else None)
            self.live, self.complete = block is None, block == b""
            head += block or b""
        self.head = bytes(head)

    def blocks(self) -> Blocks:
        if self._spent:
            raise DataError(f"{self.name} can be read only once. Save it as a file first.")
        self._spent = not self.complete
        return chain([self.head], () if self.complete else self._rest())

    def _rest(self) -> Blocks:
        while (block := self._next(_PAUSE_SECONDS)) != b"":
            yield block
            if block is None:
                if not (block := self._next(None)):
                    return
                yield block

    def _next(self, seconds: float | None) -> bytes | None:
        with reading(self.name):
            try:
                arrival = self._arrivals.get(timeout=None if self._patient else seconds)
            except queue.Empty:
                return None
            if isinstance(arrival, Exception):
                raise arrival
            return arrival

    def _receive(self, path: Path | None) -> None:
        try:
            for block in _pipe_blocks(path):
                self._arrivals.put(block)
            self._arrivals.put(b"")
        except (OSError, EOFError, zlib.error) as error:
            self._arrivals.put(error)


Stream = FileStream | PipeStream


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Turn the ways in which reading fails into a message."""
    try:
        yield
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise DataError(f"{name} is a damaged or cut-off gzip file ({error}).") from error
    except OSError as error:
        raise DataError(f"Cannot read {name}: {error.strerror or error}.") from error


def whole(stream: Stream) -> bytes:
    return b"".join(filter(None, stream.blocks()))


def _could_be_lines(head: bytearray) -> bool:
    return b"\n" in head.lstrip() and not head.startswith((b"PK\x03\x04", b"PAR1", b"\xd0\xcf"))


def _pipe_blocks(path: Path | None) -> Iterator[bytes]:
    if path:
        pipe = path.open("rb")
    elif sys.stdin is None:
        return
    else:
        # A reader of our own: Python aborts at exit if a thread is waiting in that of sys.stdin.
        buffered: Any = sys.stdin.buffer
        pipe = io.BufferedReader(getattr(buffered, "raw", buffered))
    with pipe:
        source = gzip.GzipFile(fileobj=pipe) if pipe.peek(2).startswith(_GZIP) else pipe
        yield from iter(lambda: source.read1(_BLOCK_BYTES), b"")
