"""Rows out: xlsx, CSV, TSV, JSON Lines or Parquet, to a file or to standard output."""

import csv
import gzip
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from types import SimpleNamespace

from topicboost.atomic import StrPath, as_output_error, atomic_write, is_stream
from topicboost.errors import OutputError
from topicboost.tables.cells import Cell, as_json, guarded, spelled
from topicboost.tables.names import distinct
from topicboost.tables.output.overwriting import record_written
from topicboost.tables.source import Source

Rows = Iterable[Sequence[Cell]]
Write = Callable[[Rows], None]
_NAME = re.compile(r".*(?:(\.csv|\.tsv|\.jsonl)(?:\.gz)?|(\.xlsx|\.parquet))", re.IGNORECASE | re.DOTALL)
_CONFIDENCE = re.compile(r"confidence(_\d+)?")


def check_format(path: StrPath | None) -> str | None:
    """The extension that names the format of an output, or None for a stream. Any other name is refused."""
    if found := _NAME.fullmatch(str(path)):
        return (found[1] or found[2]).lower()
    if path is None or str(path) == "-" or is_stream(path):
        return None
    raise OutputError(
        f"Cannot tell which format to write from the name {path}. End it in .xlsx, .csv, .tsv, .jsonl or "
        ".parquet; add .gz to compress CSV, TSV or JSON Lines."
    )


@contextmanager
def write_rows(
    path: StrPath | None,
    header: list[str],
    *,
    like: Source | None = None,
    choices: Mapping[str, Sequence[Cell]] | None = None,
    replaceable: bool = True,
) -> Iterator[Write]:
    """Yield a function that writes rows. `like` is the input whose columns come first in `header`.

    The extension picks the format. None is standard output: JSON Lines if the input was JSON, else CSV.
    In a workbook, each column of `choices` gets a drop-down. A file that is not `replaceable` holds labels
    that a person gave, so that no later command may replace it unasked.
    """
    named = check_format(path)
    kind = named or (".jsonl" if like and like.format.startswith("JSON") else ".csv")
    rounded = [place for place, name in enumerate(header) if _CONFIDENCE.fullmatch(name)]
    if path is None or str(path) == "-":
        with as_output_error("standard output"):
            yield _text_writer(_to_standard_output, kind, header, rounded, for_excel=False)
        return
    writer: AbstractContextManager[Write]
    with atomic_write(path) as temporary:
        if kind == ".parquet":
            from topicboost.tables.output.parquet import parquet_writer

            writer = parquet_writer(temporary, distinct(header), like.types if like else ())
        elif kind == ".xlsx":
            from topicboost.tables.output.xlsx import xlsx_writer

            writer = xlsx_writer(temporary, header, rounded, choices or {})
        else:
            compressed = str(path).lower().endswith(".gz")
            writer = _text_file(temporary, compressed, kind, header, rounded, for_excel=bool(named))
        with writer as write:
            yield write
    if replaceable and not is_stream(path):
        record_written(Path(path))


@contextmanager
def _text_file(
    path: Path, compressed: bool, kind: str, header: list[str], rounded: list[int], *, for_excel: bool
) -> Iterator[Write]:
    # With no name or time in a gzip file's header, the same rows give the same bytes.
    with (
        path.open("wb") as file,
        gzip.GzipFile("", "wb", 6, file, mtime=0) if compressed else nullcontext(file) as sink,
    ):
        yield _text_writer(
            lambda text: sink.write(_encoded(text)), kind, header, rounded, for_excel=for_excel
        )


def _text_writer(
    send: Callable[[str], object], kind: str, header: list[str], rounded: list[int], *, for_excel: bool
) -> Write:
    keys = header if len(set(header)) == len(header) else distinct(header)

    def write_json(rows: Rows) -> None:
        send("".join(as_json(dict(zip(keys, row, strict=True))) + "\n" for row in rows))

    def write_delimited(rows: Rows) -> None:
        lines: list[str] = []
        # The csv module quotes only the line breaks that its own line end holds, so it is given both.
        writer = csv.writer(SimpleNamespace(write=lines.append), delimiter="\t" if kind == ".tsv" else ",")
        writer.writerows(_shown(row, rounded) for row in rows)
        send("".join(lines if for_excel else (line[:-2] + "\n" for line in lines)))

    if kind == ".jsonl":
        return write_json
    send("\ufeff" * for_excel)  # Excel takes a file for UTF-8 only if it starts with a byte-order mark.
    write_delimited([header])
    return write_delimited


def _shown(row: Sequence[Cell], rounded: list[int]) -> list[str]:
    texts = [guarded(cell) if type(cell) is str else _spelled(cell) for cell in row]
    for place in rounded:
        if isinstance(row[place], float) and texts[place]:
            texts[place] = f"{row[place]:.4f}"
    return texts


def _spelled(cell: Cell) -> str:
    if isinstance(cell, list | tuple | dict):
        return as_json(cell)
    return "" if cell is None or cell != cell else guarded(spelled(cell))


def _to_standard_output(text: str) -> None:
    sys.stdout.flush()
    if hasattr(sys.stdout, "buffer"):
        sys.stdout.buffer.write(_encoded(text))
    else:  # a notebook
        sys.stdout.write(text)
    sys.stdout.flush()


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "backslashreplace")  # JSON input can hold half of a surrogate pair
