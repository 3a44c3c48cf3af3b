"""Parquet, in and out, through DuckDB."""

import datetime
import glob
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import duckdb

from topicboost.errors import DataError
from topicboost.limits import DOCUMENT_CHARACTERS
from topicboost.tables.cells import Cell, as_json
from topicboost.tables.streams import FileStream, Stream, whole
from topicboost.tables.table import SAMPLE_ROWS, Chunks, Table

_READ = "read_parquet(?, hive_partitioning = false)"
_TYPES: dict[frozenset[type], str] = {
    frozenset({bool}): "BOOLEAN",
    frozenset({int}): "BIGINT",
    frozenset({float}): "DOUBLE",
    frozenset({int, float}): "DOUBLE",
    frozenset({datetime.date}): "DATE",
    frozenset({datetime.datetime}): "TIMESTAMP",
    frozenset({datetime.date, datetime.datetime}): "TIMESTAMP",
}


def open_parquet(stream: Stream) -> Table:
    if isinstance(stream, FileStream) and not stream.gzipped:
        path, spool = stream.path, None
    else:  # Parquet keeps its index at the end, so it has to be a plain file
        spool = tempfile.TemporaryDirectory()
        path = Path(spool.name, "input.parquet")
        path.write_bytes(whole(stream))

    def query(sql: str) -> Chunks:
        _ = spool  # the folder lasts as long as this function does
        try:
            with _connect() as connection:
                result = connection.execute(sql, [glob.escape(str(path))])
                while rows := result.fetchmany(SAMPLE_ROWS):
                    yield list(map(list, rows))
        except duckdb.Error as error:
            raise DataError(f"{stream.name} is not a Parquet file that can be read ({error}).") from error

    described = [row for chunk in query(f"DESCRIBE SELECT * FROM {_READ}") for row in chunk or ()]
    header, types = [row[0] for row in described], [row[1] for row in described]
    # Python has no faithful value for these without further packages, so they travel as text.
    columns = ", ".join(
        f"#{number}::VARCHAR" if "TIME ZONE" in kind or "INTERVAL" in kind or "_NS" in kind else f"#{number}"
        for number, kind in enumerate(types, 1)
    )
    select = f"SELECT {columns} FROM {_READ}"
    sample = next(query(f"{select} LIMIT {SAMPLE_ROWS}"), None) or []
    return Table("Parquet", header, sample, lambda _: query(select), types=types)


@contextmanager
def parquet_writer(
    path: Path, header: list[str], types: Sequence[str]
) -> Iterator[Callable[[Iterable[Sequence[Cell]]], None]]:
    """Write `path` on leaving the block. The first columns have `types`; the rest follow their cells."""
    # A column's type is known only after its last cell, so the rows wait on disk.
    keys = [f"c{place}" for place in range(len(header))]
    seen: list[set[type]] = [set() for _ in header]
    items: list[set[type]] = [set() for _ in header]
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as folder:
        waiting = Path(folder, "rows.jsonl")
        with waiting.open("w", encoding="utf-8", errors="replace") as file:

            def write(rows: Iterable[Sequence[Cell]]) -> None:
                for row in rows:
                    for cell, kinds, item_kinds in zip(row, seen, items, strict=True):
                        kinds.add(_kind(cell))
                        if isinstance(cell, list | tuple):
                            item_kinds.update(map(_kind, cell))
                    file.write(as_json(dict(zip(keys, row, strict=True))) + "\n")

            yield write
        every_type = [*types, *list(map(_column_type, seen, items))[len(types) :]]
        _convert(waiting, path, dict(zip(keys, every_type, strict=True)), header)


def _convert(source: Path, target: Path, types: dict[str, str], header: list[str]) -> None:
    columns = ", ".join(
        '{} AS "{}"'.format(key, name.replace('"', '""').replace("\0", ""))
        for key, name in zip(types, header, strict=True)
    )
    try:
        with _connect() as connection:
            connection.execute(
                f"COPY (SELECT {columns} FROM read_json($source, format = 'newline_delimited', "
                "columns = $types, hive_partitioning = false, "
                f"maximum_object_size = {8 * DOCUMENT_CHARACTERS})) "
                "TO $target (FORMAT parquet, USE_TMP_FILE false)",
                {"source": glob.escape(str(source)), "types": types, "target": str(target)},
            )
    except duckdb.Error as error:
        raise OSError(str(error)) from error


def _kind(cell: Cell) -> type:
    if isinstance(cell, float):
        return float
    if type(cell) is int and abs(cell) >= 2**63:
        return str
    return list if isinstance(cell, tuple) else type(cell)


def _column_type(kinds: set[type], item_kinds: set[type]) -> str:
    present = frozenset(kinds - {type(None)})
    if present == {list}:
        return _column_type(item_kinds, set()) + "[]"
    return _TYPES.get(present, "VARCHAR")


def _connect() -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect(
        config={"autoinstall_known_extensions": False, "autoload_known_extensions": False, "threads": 1}
    )
    connection.execute("SET enable_progress_bar = false")  # it would be drawn on standard output
    return connection
