"""Telling what kind of input a path is, by its content first and its name second."""

import re
from pathlib import Path

from topicboost.errors import DataError
from topicboost.tables.columns import Request
from topicboost.tables.decoding import Text
from topicboost.tables.delimited import open_delimited
from topicboost.tables.folders import open_folder
from topicboost.tables.json_files import is_json, open_json
from topicboost.tables.lines import open_fasttext, open_lines
from topicboost.tables.streams import FileStream, PipeStream, Stream, reading
from topicboost.tables.table import Table

_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MARKUP = re.compile(r"\s*<(\?xml|!doctype|html|table)\b", re.IGNORECASE)


def open_table(path: Path | None, name: str, request: Request) -> Table:
    """Open a file, a folder, or standard input if `path` is None."""
    if re.match(r"[A-Za-z][A-Za-z0-9+]+://", name):
        raise DataError(f"{name} is a web address, and topicboost opens no connections. Download it first.")
    with reading(name):
        is_folder, is_file = (path.is_dir(), path.is_file()) if path else (False, False)
    if path and is_folder:
        return open_folder(path, name, request)
    stream: Stream
    if path and is_file:
        stream = FileStream(path, name)
    else:
        stream = PipeStream(path, name, patient=request.seeks_labels)
    if stream.head.startswith(_WORKBOOK):
        from topicboost.tables.workbooks import open_workbook

        return open_workbook(stream, request)
    if stream.head.startswith(b"PAR1") and b"\x15" in stream.head[:64]:
        from topicboost.tables.parquet import open_parquet

        return open_parquet(stream)
    return _open_text(Text(stream, request.encoding), request)


def _open_text(text: Text, request: Request) -> Table:
    suffix = Path(text.name.lower().removesuffix(".gz")).suffix
    if not text.start.strip():
        raise DataError(f"{text.name} is empty.")
    if _MARKUP.match(text.start):
        raise DataError(f"{text.name} is a web page or XML, not a table. Save it as CSV or xlsx.")
    if is_json(text, suffix):
        return open_json(text, request)
    return open_fasttext(text) or open_delimited(text, suffix, request) or open_lines(text, request)
