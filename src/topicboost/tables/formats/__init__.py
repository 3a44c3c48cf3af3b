"""Telling what kind of input a path is, by its content first and its name second."""

import os
import re
from dataclasses import replace
from pathlib import Path

from topicboost.atomic import StrPath
from topicboost.errors import DataError
from topicboost.tables.decoding import Text
from topicboost.tables.formats import documents
from topicboost.tables.formats.delimited import TABLE_SUFFIXES, open_delimited
from topicboost.tables.formats.folders import open_document, open_folder
from topicboost.tables.formats.json_files import open_json
from topicboost.tables.formats.lines import open_fasttext, open_lines
from topicboost.tables.streams import LiveStream, Stream, reading
from topicboost.tables.table import Request, Table

WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MARKUP = re.compile(r"\s*(<(\?xml|!doctype|html|table)\b|\{\\rtf)", re.IGNORECASE)
_MODEL = re.compile(rb'.{8}\{"__metadata__":\{"topicboost"', re.DOTALL)


def suffix_of(name: str) -> str:
    """The extension in lower case, without any .gz."""
    return Path(name.lower().removesuffix(".gz")).suffix


def open_table(path: StrPath, request: Request) -> Table:
    """Open a file, a folder, or standard input if `path` is "-"."""
    name = os.fspath(path)
    if re.match(r"[A-Za-z][A-Za-z0-9+]+://", name):
        raise DataError(f"{name} is a web address, and topicboost does not download data. Download it first.")
    with reading(name):
        if name != "-" and Path(name).is_dir():
            return open_folder(name, request)
        is_pipe = name == "-" or not Path(name).is_file()
    stream = LiveStream(name) if is_pipe and request.labels == "none" else Stream(name)
    name, head, suffix = stream.name, stream.head, suffix_of(name)
    if _MODEL.match(head):
        raise DataError(
            f"{name} is a model, not data. A model cannot be added to: to learn from more labels, train "
            "again on all the labelled files, as in `topicboost train old.csv new.csv -o MODEL`."
        )
    kind = documents.kind_of(head, suffix)
    # A "CSV" or "xls" file that holds HTML is an export in disguise or a failed download.
    if kind and not (kind == "HTML" and suffix in (*TABLE_SUFFIXES, ".xls", ".xlsx", ".json", ".jsonl")):
        return open_document(stream, kind, suffix, request)
    if head.startswith(WORKBOOK_STARTS):
        from topicboost.tables.formats.workbooks import open_workbook

        return open_workbook(stream, request)
    if head.startswith(b"PAR1") and b"\x15" in head[:64]:
        from topicboost.tables.formats.parquet import open_parquet

        return open_parquet(stream)
    text = Text(stream, request.encoding)
    if not text.start.strip():
        raise DataError(f"{name} is empty.")
    if _MARKUP.match(text.start):
        raise DataError(f"{name} is a web page, XML or RTF, not a table. Save it as CSV, xlsx or DOCX.")
    table = open_json(text, suffix, request) or open_fasttext(text) or open_delimited(text, suffix, request)
    return replace(table or open_lines(text, request), text=text)
