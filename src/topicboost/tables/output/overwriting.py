"""Keeping a command from replacing a file that holds labels which it did not write.

A checksum of each file of rows is noted in the user's cache, so that an untouched output can be told from one
that a person has worked on. Without that note, the file's rows are looked for in the command's inputs.
"""

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from topicboost.atomic import StrPath, is_stream
from topicboost.errors import DataError, LimitError, OutputError
from topicboost.tables import names
from topicboost.tables.cells import Row, as_text, unguarded
from topicboost.tables.formats import open_table, suffix_of
from topicboost.tables.roles import Column, Roles
from topicboost.tables.table import Notes, Request, Table
from topicboost.text.column_names import ID, LABEL, TEXT

_ANY_FILE = Request("if any")
_DATABASE = b"SQLite format 3\0"
_TABLE_SUFFIXES = (".csv", ".tsv", ".jsonl", ".json", ".xlsx", ".xls", ".ods", ".parquet")


def record_written(path: Path) -> None:
    """Note that the file is as a command wrote it."""
    with suppress(OSError):
        record, key = _record(path)
        record.parent.mkdir(parents=True, exist_ok=True)
        record.write_text(f"{key} {_checksum(path)}", encoding="ascii")


def check_no_labels_lost(path: Path, inputs: Sequence[StrPath]) -> None:
    """Refuse to replace a file that may hold the only copy of some labels."""
    if is_stream(path) or not path.is_file() or not path.stat().st_size:
        return
    record, key = _record(path)
    noted_key = checksum = ""
    with suppress(OSError, ValueError):
        noted_key, checksum = record.read_text(encoding="ascii").split()
    if noted_key == key and checksum == _checksum(path):
        return
    advice = "Choose another name, or pass --overwrite to replace it."
    with suppress(OSError), path.open("rb") as file:
        if file.read(len(_DATABASE)) == _DATABASE:
            raise OutputError(f"{path} is a labelling project or another database. {advice}")
    try:
        table = open_table(path, _ANY_FILE)
        # Answers may have been corrected where they stand.
        if noted_key == key and names.added_columns(table.header):
            raise OutputError(f"{path} has been edited since it was written, and may hold labels. {advice}")
        labelled = set(_labelled_rows(table))
    except (DataError, LimitError, RecursionError) as error:
        if suffix_of(path.name) not in _TABLE_SUFFIXES or "is empty" in str(error):
            return  # such as a model
        raise OutputError(f"{error} It may hold labels, so it was not replaced. {advice}") from None
    for source in inputs:
        with suppress(DataError, LimitError):
            is_pipe = not (Path(source).is_file() or Path(source).is_dir())  # It can be read only once.
            if labelled and not is_pipe:
                other = open_table(source, _ANY_FILE)
                added = names.added_columns(other.header)
                labelled -= {_fingerprint(row, added) for rows in other.chunks(Notes()) for row in rows}
    if labelled:
        raise OutputError(f"{path} holds labels that would be lost (rows: {len(labelled):,}). {advice}")


def _labelled_rows(table: Table) -> Iterator[int]:
    """A fingerprint for each row that has something in a column which could be labels."""
    roles = Roles(table, _ANY_FILE)
    has_choice = not table.fixed and len(table.header) > 1
    columns = list(filter(_could_be_labels, roles.free())) if has_choice else roles.labels
    added = names.added_columns(table.header)
    for rows in table.chunks(Notes()) if columns else ():
        for row, *cells in zip(rows, *(column.of(rows) for column in columns), strict=True):
            if as_text(cells).strip():
                yield _fingerprint(row, added)


def _could_be_labels(column: Column) -> bool:
    is_full_of_other = column.filled > 0.9 and (column.prose or column.figures)
    is_other = column.rank(ID + TEXT) is not None or is_full_of_other
    return column.rank(LABEL) is not None or column.categories or not is_other


def _fingerprint(row: Row, added: set[int]) -> int:
    texts = (unguarded(as_text(cell)).strip() for place, cell in enumerate(row) if place not in added)
    return hash(tuple(filter(None, texts)))


def _record(path: Path) -> tuple[Path, str]:
    """The file with the note on `path`, and its key. Paths share 4,096 files, so these never pile up."""
    import platformdirs

    key = hashlib.sha256(os.fsencode(path.resolve())).hexdigest()
    return platformdirs.user_cache_path("topicboost") / "written" / key[:3], key


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
