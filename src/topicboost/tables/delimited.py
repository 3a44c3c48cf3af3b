"""CSV, TSV and their like, or the finding that a text is not a table."""

import re
from itertools import chain, islice

from topicboost.tables.cells import Row
from topicboost.tables.columns import Request
from topicboost.tables.decoding import Text
from topicboost.tables.dialects import Dialect, find_dialect, is_unquoted, parse, with_quoting
from topicboost.tables.grids import START_ROWS, grid_table, usual_width
from topicboost.tables.header import find_lone_header, find_top, has_names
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
        if lone_header or not (trusted or _parts_columns(rows, bool(usual), text.stream.live)):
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
        table.remarks.append(
            "Its quotes do not pair up, so each line is a row and quotes are part of the text."
        )
    elif reader.line_num > len(start) and is_unquoted(dialect, lines[: reader.line_num]):
        table.remarks.append(
            "Some quoted cells span lines that look like rows. If those are rows, remove the stray quotes."
        )
    return table


def _parts_columns(rows: list[Row], named_as_table: bool, live: bool) -> bool:
    """Whether the delimiter of rows with no known header is more than the punctuation of sentences."""
    width = usual_width(rows)
    even = [row for row in rows if len(row) == width]
    columns = Profile.of_columns(even, width)
    if len(even) > 3 and len(even) > 0.9 * len(rows) and any(column.categories for column in columns):
        return True
    tight = sum(not row[1].startswith(" ") or not row[-1].startswith(" ") for row in even if width > 1)
    regular = tight >= 0.9 * len(even) and len(even) > 0.7 * len(rows) and (len(even) > 1 or not live)
    return regular and (named_as_table or any(column.words < 1.5 for column in columns))
