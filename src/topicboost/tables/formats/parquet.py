"""Reading Parquet, through DuckDB."""

import glob
import re
import tempfile
from pathlib import Path

import duckdb

from topicboost import limits
from topicboost.errors import DataError
from topicboost.tables.streams import BLOCK_BYTES, HEAD_BYTES, Stream
from topicboost.tables.table import SAMPLE_ROWS, Chunks, Notes, Table

_READ = "FROM read_parquet(?, hive_partitioning = false)"
_MICROSECOND_LENGTH = len("2024-03-04 05:06:07.123456")
_QUERY_BYTES = 64_000_000
_VECTOR_ROWS = 2_048  # DuckDB unpacks this many rows at a time, however long they are.


def connect() -> duckdb.DuckDBPyConnection:
    """A DuckDB that downloads nothing and prints nothing."""
    connection = duckdb.connect(
        config={"autoinstall_known_extensions": False, "autoload_known_extensions": False, "threads": 1}
    )
    connection.execute("SET enable_progress_bar = false")
    return connection


def open_parquet(stream: Stream) -> Table:
    """The rows of a Parquet file, with the types of its columns."""
    path, spool, connection = stream.path, None, connect()
    # Parquet keeps its index at the end, so it must be a plain file.
    if not path.is_file() or path.name == "-" or path.suffix.lower() == ".gz":
        spool = tempfile.TemporaryDirectory()
        path = Path(spool.name, "input.parquet")
        path.write_bytes(stream.whole(limits.WORKBOOK_BYTES))

    def query(sql: str, rows_at_once: int = limits.COLUMNS + 1) -> Chunks:
        _ = spool  # The folder lasts as long as this function does.
        try:
            with connection.cursor() as cursor:
                cursor.execute(sql, [glob.escape(str(path))])
                yield from iter(lambda: list(map(list, cursor.fetchmany(rows_at_once))), [])
        except duckdb.Error as error:
            raise DataError(f"{stream.name} is not a Parquet file that can be read ({error}).") from error

    described = next(query(f"DESCRIBE {_READ}"))
    header, types = [row[0] for row in described], [row[1] for row in described]
    limits.check_columns(len(header), stream.name)
    sizes = [_size_sql(number, kind) for number, kind in enumerate(types, 1)]
    count, size = next(query(f"SELECT count(*), coalesce(sum(list_sum([{', '.join(sizes)}])), 0) {_READ}"))[0]
    limit = max(limits.JSON_BYTES, limits.PACKING_RATIO * path.stat().st_size)
    limits.check_limit(size, limit, f"unpacked bytes in {stream.name}", "Does it repeat one long value?")
    row_bytes = size // max(count, 1) + 1
    window = count + 1 if row_bytes * _VECTOR_ROWS < _QUERY_BYTES else _QUERY_BYTES // row_bytes + 1
    columns = ", ".join(_value_sql(f"#{number}", kind) for number, kind in enumerate(types, 1))

    def chunks(_: Notes, rows_at_once: int = BLOCK_BYTES // row_bytes + 1) -> Chunks:
        for offset in range(0, count, window):
            limit = f"LIMIT {window} OFFSET {offset}" * (window <= count)
            yield from query(f"SELECT {columns} {_READ} {limit}", rows_at_once)

    sample = next(chunks(Notes(), min(SAMPLE_ROWS, HEAD_BYTES // row_bytes + 1)), [])
    return Table(stream.name, "Parquet", header, sample, chunks, types=types)


def _size_sql(number: int, kind: str) -> str:
    if kind in ("VARCHAR", "BLOB"):
        return f"{'strlen' if kind == 'VARCHAR' else 'octet_length'}(#{number})"
    return f"32 * len(#{number})" if kind.endswith("[]") else "8"


def _value_sql(column: str, kind: str) -> str:
    """The column's values; as text where Python has no faithful one, as for infinity or a nanosecond."""
    if not re.fullmatch(r"DATE|TIMESTAMP(_\w+)?", kind):
        return f"{column}::VARCHAR" if re.fullmatch(r"(TIME|INTERVAL)[^[]*", kind) else column
    plain = kind.partition("_")[0]
    either = f"UNION(moment {plain}, text VARCHAR)"
    fits = f"year({column}) BETWEEN 1 AND 9999 AND strlen({column}::VARCHAR) <= {_MICROSECOND_LENGTH}"
    return f"if({fits}, {column}::{plain}::{either}, {column}::VARCHAR::{either})"
