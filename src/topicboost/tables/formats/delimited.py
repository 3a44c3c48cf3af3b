"""CSV, TSV and their like, or the finding that a text is not a table."""

import re
from itertools import chain, islice

from topicboost.tables.cells import Row
from topicboost.tables.columns import Request
from topicboost.tables.decoding import Text
from topicboost.tables.formats.dialects import (
    Dialect,
    find_dialect,
    is_tight,
    is_unquoted,
    parse,
    with_quoting,
)
from topicboost.tables.formats.grids import START_ROWS, grid_table, usual_width
from topicboost.tables.formats.header import find_lone_header, find_top, has_names
from topicboost.tables.notes import Notes
from topicboost.tables.profiles import Profile
from topicboost.tables.table import Chunks, Table

TABLE_SUFFIXES = {".csv": ",", ".tsv": "\t", ".tab": "\t", ".psv": "|"}
KINDS = {"\t": "TSV", ",": "CSV", ";": "CSV with semicolons", "|": "CSV with vertical bars"}
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)


def open_delimited(text: Text, suffix: str, request: Request) -> Table | None:
    """The table in `text`, or None if it reads better as a document a line."""
    lines, complete, expected = text.first_lines, text.stream.complete, request.expected_names()
    declared = _DECLARATION.fullmatch(lines[0])
    if declared:
        lines[0] = "\n"
    usual = TABLE_SUFFIXES.get(suffix)
    lone_header = find_lone_header([[line.strip('"\r\n')] for line in lines[:3]], expected).header
    dialect = find_dialect(lines, declared[1] if declared else "".join(KINDS), expected, complete=complete)
    if dialect and not declared and not has_names(rows := dialect.first_rows(lines), expected):
        numbered = any(name.isdecimal() and name != "1" for name in request.chosen.named())
        trusted = dialect.delimiter == "\t" or numbered or (usual and request.labels == "required")
        too_few = text.stream.live and len(rows) < 2
        if lone_header or not (trusted or (not too_few and _parts_columns(rows, request, bool(usual)))):
            dialect = None
    single = dialect is None
    if dialect is None:
        if not usual and not lone_header:
            return None
        dialect = with_quoting(Dialect(usual or "\t"), lines, complete=complete, single=True)

    reader = dialect.reader(lines, strict=False)
    start = list(islice(reader, START_ROWS))
    if len(start) > 1 and not complete and not text.stream.live and reader.line_num == len(lines):
        start.pop()  # it may be cut short
    if single:
        start = [[dialect.delimiter.join(row)] for row in start]
    top = find_lone_header(start, expected, likely=True) if single else find_top(start, expected)

    def chunks(notes: Notes) -> Chunks:
        blocks = text.blocks(notes)
        if declared:
            blocks = chain([next(blocks).replace(declared[0], "\n", 1)], blocks)
        return parse(blocks, dialect, text.name)

    table = grid_table(KINDS.get(dialect.delimiter, "CSV"), text.name, start, top, chunks, dialect.delimiter)
    if dialect.quotechar is None:
        table.remarks.append("Its quotes do not pair up, so quotes are part of the text.")
    elif reader.line_num > len(start) and is_unquoted(dialect, lines[: reader.line_num]):
        table.remarks.append("Quoted cells span lines that look like rows. If they are, remove the quotes.")
    return table


def _parts_columns(rows: list[Row], request: Request, named_as_table: bool) -> bool:
    """Whether the delimiter of rows with no known header is more than the punctuation of sentences."""
    width = usual_width(rows)
    even = [row for row in rows if len(row) == width]
    columns = Profile.of_columns(even, width)
    labels = [column for column in columns if column.categories and len(column.counts) > 1]
    if len(even) > max(3, 0.9 * len(rows)) and any(
        request.seeks_labels or request.knows(column.texts) for column in labels
    ):
        return True
    has_codes = bool(labels) or any(column.words < 1.5 for column in columns)
    return width > 1 and is_tight(even) and len(even) > 0.7 * len(rows) and (named_as_table or has_codes)
