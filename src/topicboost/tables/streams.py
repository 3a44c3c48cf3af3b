"""The bytes of a file or a pipe, gzipped or not, with a look at the start before reading on."""

import gzip
import io
import queue
import sys
import threading
import weakref
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from itertools import chain
from pathlib import Path
from typing import IO, Any

from topicboost.errors import DataError
from topicboost.limits import check_limit

HEAD_BYTES = 4_000_000
BLOCK_BYTES = 250_000
_FIRST_PAUSE_SECONDS = 0.25  # long enough that a file being piped in is seen as a whole
_PAUSE_SECONDS = 0.005


class Stream:
    """A file. Standard input (`path` is None) or a named pipe is first saved, to be read again."""

    rereadable, live = True, False

    def __init__(self, path: Path | None, name: str) -> None:
        self.path, self.name = path, name
        self._saved: IO[bytes] | None = None
        with reading(name):
            if path is None or not path.is_file():
                import tempfile

                self._saved = tempfile.TemporaryFile()  # noqa: SIM115 (it lasts as long as the stream)
                weakref.finalize(self, self._saved.close)
                self._saved.writelines(_pipe_blocks(path))
        self.head = next(self.blocks(HEAD_BYTES), b"")
        self.complete = len(self.head) < HEAD_BYTES

    def blocks(self, size: int = BLOCK_BYTES) -> Iterator[bytes]:
        """All of the bytes, from the start."""
        with reading(self.name), self._open() as file:
            file.seek(0)
            unpacked = _unpacked(file)
            yield from iter(lambda: unpacked.read(size), b"")

    def whole(self, limit: int) -> bytes:
        """All of the bytes at once, for a format that cannot be streamed."""
        held = io.BytesIO()
        for block in self.blocks():
            held.write(block)
            advice = "Save it as CSV or JSON Lines, which may be of any size."
            check_limit(held.tell(), limit, f"or more unpacked bytes in {self.name}", advice)
        return held.getvalue()

    def is_idle(self) -> bool:
        """Whether a pipe's writer has paused, so that what has arrived should be answered now."""
        return False

    def _open(self) -> Any:
        return nullcontext(self._saved) if self._saved or not self.path else self.path.open("rb")


class LiveStream(Stream):
    """Standard input or a named pipe, handed on as it arrives."""

    rereadable = False

    def __init__(self, path: Path | None, name: str) -> None:
        self.path, self.name = None, name
        self._arrivals: queue.Queue[bytes | Exception] = queue.Queue(maxsize=16)
        self._ahead: bytes | Exception | None = None
        self._spent = self.complete = False
        # A thread, because Windows cannot wait on a pipe with a time limit.
        threading.Thread(target=self._receive, args=(path,), daemon=True).start()
        head = bytearray()
        while len(head) < HEAD_BYTES and not self.complete and not self.live:
            head += (block := self._next())
            self.complete = not block
            self.live = bool(block) and _could_be_lines(head) and self.is_idle(_FIRST_PAUSE_SECONDS)
        self.head = bytes(head)

    def blocks(self, size: int = BLOCK_BYTES) -> Iterator[bytes]:
        """All of the bytes, in the blocks in which they come."""
        if self._spent:
            raise DataError(f"{self.name} can be read only once. Save it as a file first.")
        self._spent = not self.complete
        return chain([self.head], () if self.complete else iter(self._next, b""))

    def is_idle(self, seconds: float = _PAUSE_SECONDS) -> bool:
        """Whether nothing more arrives within `seconds`."""
        try:
            if self._ahead is None and not self.complete:
                self._ahead = self._arrivals.get(timeout=seconds)
        except queue.Empty:
            return True
        return False

    def _next(self) -> bytes:
        arrival, self._ahead = self._arrivals.get() if self._ahead is None else self._ahead, None
        if isinstance(arrival, Exception):
            with reading(self.name):
                raise arrival
        return arrival

    def _receive(self, path: Path | None) -> None:
        try:
            for block in chain(_pipe_blocks(path), [b""]):
                self._arrivals.put(block)
        except (OSError, EOFError, zlib.error) as error:
            self._arrivals.put(error)


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Turn the ways in which reading fails into a message."""
    try:
        yield
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise DataError(f"{name} is a damaged or cut-off gzip file ({error}).") from error
    except OSError as error:
        raise DataError(f"Cannot read {name}: {error.strerror or error}.") from error


def _could_be_lines(head: bytearray) -> bool:
    return b"\n" in head.lstrip() and not head.startswith((b"PK\x03\x04", b"PAR1", b"\xd0\xcf", b"%PDF"))


def _unpacked(file: Any) -> Any:
    return gzip.GzipFile(fileobj=file, mode="rb") if file.peek(2).startswith(b"\x1f\x8b") else file


def _pipe_blocks(path: Path | None) -> Iterator[bytes]:
    if path or sys.stdin:
        # A reader of our own: Python aborts at exit if a thread is waiting in that of sys.stdin.
        stdin: Any = None if path else getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
        with path.open("rb") if path else io.BufferedReader(stdin) as pipe:
            unpacked = _unpacked(pipe)
            yield from iter(lambda: unpacked.read1(BLOCK_BYTES), b"")
