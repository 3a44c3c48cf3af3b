"""Writing Parquet, through DuckDB."""

import glob
import json
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path

import duckdb

from topicboost.limits import DOCUMENT_CHARACTERS
from topicboost.tables.cells import Cell, as_json, spelled
from topicboost.tables.formats.parquet import connect

# The first type that holds every kind of cell in a column is its type. Text holds them all.
_TYPES = {
    "BOOLEAN": {"bool"},
    "BIGINT": {"int", "long"},
    "DOUBLE": {"int", "float"},
    "DATE": {"date"},
    "TIMESTAMP": {"date", "datetime"},
}
_encode = json.JSONEncoder(ensure_ascii=False, default=spelled).encode  # DuckDB reads NaN and Infinity


@contextmanager
def parquet_writer(
    path: Path, header: list[str], types: Sequence[str]
) -> Iterator[Callable[[Iterable[Sequence[Cell]]], None]]:
    """Write `path` on leaving the block. The first columns have `types`; the rest follow their cells."""
    # A column's type is known only after its last cell, so the rows wait on disk.
    keys = [f"c{place}" for place in range(len(header))]
    kinds: dict[str, set[str]] = {key: set() for key in keys[len(types) :]}
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as folder:
        waiting = Path(folder, "rows.jsonl")
        with waiting.open("w", encoding="utf-8", errors="replace") as file:

            def write(rows: Iterable[Sequence[Cell]]) -> None:
                for row in rows:
                    record = dict(zip(keys, row, strict=True))
                    for key, seen in kinds.items():
                        seen.update(_kinds(record[key]))
                        if isinstance(record[key], dict):
                            record[key] = as_json(record[key])
                    file.write(_encode(record) + "\n")

            yield write
        _convert(
            waiting, path, dict(zip(keys, [*types, *map(_column_type, kinds.values())], strict=True)), header
        )


def _convert(source: Path, target: Path, types: dict[str, str], header: list[str]) -> None:
    columns = ", ".join(
        '{} AS "{}"'.format(key, name.replace('"', '""').replace("\0", ""))
        for key, name in zip(types, header, strict=True)
    )
    try:
        with connect() as connection:
            connection.execute(
                f"COPY (SELECT {columns} FROM read_json($source, format = 'newline_delimited', "
                "columns = $types, hive_partitioning = false, "
                f"maximum_object_size = {8 * DOCUMENT_CHARACTERS})) "
                "TO $target (FORMAT parquet, USE_TMP_FILE false)",
                {"source": glob.escape(str(source)), "types": types, "target": str(target)},
            )
    except duckdb.Error as error:
        raise OSError(str(error)) from error


def _kinds(cell: Cell) -> list[str]:
    """The kind of a cell; for a list, "[]" and the kinds of its items, each followed by "[]"."""
    if isinstance(cell, list | tuple):
        return ["[]", *(f"{kind}[]" for item in cell for kind in _kinds(item))]
    if type(cell) is int and abs(cell) > 2**53:  # A float would round it.
        return ["long" if abs(cell) < 2**63 else "str"]
    if isinstance(cell, float) or (isinstance(cell, Decimal) and Decimal(repr(float(cell))) == cell):
        return ["float"]
    return [] if cell is None else [type(cell).__name__]


def _column_type(kinds: set[str]) -> str:
    if kinds and all(kind.endswith("[]") for kind in kinds):
        return _column_type({kind.removesuffix("[]") for kind in kinds} - {""}) + "[]"
    return next((name for name, held in _TYPES.items() if kinds and kinds <= held), "VARCHAR")
