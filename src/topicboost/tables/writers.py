"""Rows out: CSV, TSV, JSON Lines or Parquet, to a file or to standard output."""

import csv
import gzip
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import SimpleNamespace

from topicboost.atomic import StrPath, as_output_error, atomic_write, is_stream
from topicboost.errors import OutputError
from topicboost.tables.cells import Cell, as_json, guarded, spelled
from topicboost.tables.names import distinct
from topicboost.tables.source import Source

Rows = Iterable[Sequence[Cell]]
_TEXT_FORMATS = (".csv", ".tsv", ".jsonl")


def check_format(path: StrPath | None) -> None:
    """Refuse an output whose extension names no format that can be written."""
    _format(path)


@contextmanager
def write_rows(
    path: StrPath | None,
    header: list[str],
    *,
    like: Source | None = None,
    choices: Mapping[str, Sequence[Cell]] | None = None,
    replaceable: bool = True,
) -> Iterator[Callable[[Rows], None]]:
    """Yield a function that writes rows. `like` is the input whose columns come first in `header`.

    The extension picks the format. None is standard output: JSON Lines if the input was JSON, else CSV.
    """
    named = _format(path)
    kind = named or (".jsonl" if like and like.format.startswith("JSON") else ".csv")
    send: Callable[[str], None]
    with ExitStack() as stack:
        if path is None or str(path) == "-":
            stack.enter_context(as_output_error("standard output"))
            send = _to_standard_output
        else:
            temporary = stack.enter_context(atomic_write(path))
            if kind == ".parquet":
                from topicboost.tables.parquet import parquet_writer

                yield stack.enter_context(
                    parquet_writer(temporary, distinct(header), like.types if like else ())
                )
                return
            send = stack.enter_context(_file_sender(temporary, str(path).lower().endswith(".gz")))
        if kind == ".jsonl":
            keys = header if len(set(header)) == len(header) else distinct(header)
            yield lambda rows: send(
                "".join(as_json(dict(zip(keys, row, strict=True))) + "\n" for row in rows)
            )
            return
        # Excel takes a file for UTF-8 only if it starts with a byte-order mark.
        mark, line_end = ("\ufeff", "\r\n") if named else ("", "\n")
        delimiter = "\t" if kind == ".tsv" else ","
        send(mark + _delimited([header], delimiter, line_end))
        yield lambda rows: send(_delimited(rows, delimiter, line_end))


def _format(path: StrPath | None) -> str | None:
    """The extension that names the format, or None for a stream, which has none."""
    if path is None or str(path) == "-":
        return None
    name = str(path).lower()
    if name.endswith(".parquet") or name.removesuffix(".gz").endswith(_TEXT_FORMATS):
        return "." + name.removesuffix(".gz").rpartition(".")[2]
    if is_stream(path):
        return None
    raise OutputError(
        f"Cannot tell which format to write from the name {path}. End it in .csv (which Excel opens), "
        ".tsv, .jsonl or .parquet; add .gz to compress the first three."
    )


@contextmanager
def _file_sender(path: Path, compressed: bool) -> Iterator[Callable[[str], None]]:
    with path.open("wb") as file, ExitStack() as stack:
        # With no name or time in its header, the same rows give the same bytes.
        sink = stack.enter_context(gzip.GzipFile("", "wb", 6, file, mtime=0)) if compressed else file

        def send(text: str) -> None:
            sink.write(_encoded(text))

        yield send


def _to_standard_output(text: str) -> None:
    sys.stdout.flush()
    if hasattr(sys.stdout, "buffer"):
        sys.stdout.buffer.write(_encoded(text))
    else:  # a notebook
        sys.stdout.write(text)
    sys.stdout.flush()


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "backslashreplace")  # JSON input can hold half of a surrogate pair


def _delimited(rows: Rows, delimiter: str, line_end: str) -> str:
    lines: list[str] = []
    # The csv module quotes only the line breaks that its own line end holds, so it is given both.
    writer = csv.writer(SimpleNamespace(write=lines.append), delimiter=delimiter, lineterminator="\r\n")
    writer.writerows(map(_shown, row) for row in rows)
    return "".join(line[:-2] + line_end for line in lines)


def _shown(cell: Cell) -> str:
    if isinstance(cell, str):
        return guarded(cell)
    if isinstance(cell, list | tuple | dict):
        return as_json(cell)
    return "" if cell is None or cell != cell else guarded(spelled(cell))
