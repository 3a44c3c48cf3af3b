"""The bytes of a file or a pipe, gzipped or not, with a look at the start before reading on."""

import gzip
import io
import queue
import sys
import threading
import time
import weakref
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from itertools import chain
from pathlib import Path
from typing import Any

from topicboost.errors import DataError
from topicboost.limits import check_limit

HEAD_BYTES = 4_000_000
BLOCK_BYTES = 250_000
_FIRST_PAUSE_SECONDS = 0.25  # long enough that a file being piped in is seen as a whole
_PAUSE_SECONDS = 0.005
_BINARY_STARTS = (b"PK\x03\x04", b"PAR1", b"\xd0\xcf", b"%PDF")


class Stream:
    """A file. Standard input ("-") or a named pipe is first saved, to be read again."""

    live = False

    def __init__(self, name: str) -> None:
        self.name, self.path = "standard input" if name == "-" else name, Path(name).absolute()
        self._saved: Any = None
        with reading(self.name):
            if name == "-" or not self.path.is_file():
                import tempfile

                self._saved = tempfile.TemporaryFile()  # noqa: SIM115 (it lasts as long as the stream)
                weakref.finalize(self, self._saved.close)
                self._saved.writelines(_pipe_blocks(name))
        self.head = next(self.blocks(HEAD_BYTES), b"")
        self.complete = len(self.head) < HEAD_BYTES

    def blocks(self, size: int = BLOCK_BYTES) -> Iterator[bytes]:
        """All of the bytes, from the start."""
        with reading(self.name), nullcontext(self._saved) if self._saved else self.path.open("rb") as file:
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


class LiveStream(Stream):
    """Standard input or a named pipe, handed on once, as it arrives."""

    def __init__(self, name: str) -> None:
        self.name, self.path = "standard input" if name == "-" else name, Path(name)
        self.head, self.complete, self._spent = b"", False, False
        self._arrivals: queue.Queue[bytes | DataError] = queue.Queue(maxsize=16)
        # A thread, because Windows cannot wait on a pipe with a time limit.
        threading.Thread(target=self._receive, args=(name,), daemon=True).start()
        while len(self.head) < HEAD_BYTES and not self.complete and not self.live:
            self.head += (block := self._next())
            self.complete = not block
            has_lines = b"\n" in self.head.lstrip() and not self.head.startswith(_BINARY_STARTS)
            self.live = has_lines and self.is_idle(_FIRST_PAUSE_SECONDS)

    def blocks(self, size: int = BLOCK_BYTES) -> Iterator[bytes]:
        """All of the bytes, in the blocks in which they come."""
        if self._spent:
            raise DataError(f"{self.name} can be read only once. Save it as a file first.")
        self._spent = not self.complete
        return chain([self.head], () if self.complete else iter(self._next, b""))

    def is_idle(self, seconds: float = _PAUSE_SECONDS) -> bool:
        """Whether the writer pauses for `seconds`, so that what has arrived should be answered now."""
        deadline = time.monotonic() + seconds
        while not self.complete and self._arrivals.empty() and time.monotonic() < deadline:
            time.sleep(_PAUSE_SECONDS / 20)
        return not self.complete and self._arrivals.empty()

    def _next(self) -> bytes:
        if isinstance(arrival := self._arrivals.get(), DataError):
            raise arrival
        return arrival

    def _receive(self, name: str) -> None:
        try:
            with reading(self.name):
                for block in chain(_pipe_blocks(name), [b""]):
                    self._arrivals.put(block)
        except DataError as error:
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


def _unpacked(file: Any) -> Any:
    return gzip.GzipFile(fileobj=file, mode="rb") if file.peek(2).startswith(b"\x1f\x8b") else file


def _pipe_blocks(name: str) -> Iterator[bytes]:
    # A reader of our own: Python aborts at exit if a thread is waiting in that of sys.stdin.
    stdin: Any = getattr(sys.stdin, "buffer", io.BytesIO())
    with io.BufferedReader(getattr(stdin, "raw", stdin)) if name == "-" else Path(name).open("rb") as pipe:
        unpacked = _unpacked(pipe)
        yield from iter(lambda: unpacked.read1(BLOCK_BYTES), b"")
