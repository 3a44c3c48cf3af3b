"""CSV, TSV and their like, or the finding that a text is not a table."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile, islice
from typing import Any, NamedTuple

from topicboost.errors import DataError, LimitError
from topicboost.limits import DOCUMENT_CHARACTERS
from topicboost.tables.cells import Row, is_blank, unguarded
from topicboost.tables.decoding import Text, split_lines
from topicboost.tables.formats.grids import START_ROWS, Grid, usual_width
from topicboost.tables.formats.header import has_names, is_text_name
from topicboost.tables.profiles import profiles
from topicboost.tables.table import Chunks, Request, Table

TABLE_SUFFIXES = {".csv": ",", ".tsv": "\t", ".tab": "\t", ".psv": "|"}
KINDS = {"\t": "TSV", ",": "CSV", ";": "CSV with semicolons", "|": "CSV with vertical bars"}
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)
_NO_CELLS: Row = []
_TRIAL_ROWS, _SNIFFED_CHARACTERS = 100, 20_000


class Dialect(NamedTuple):
    """Settings for `csv.reader`."""

    delimiter: str
    quotechar: str | None = '"'
    escapechar: str | None = None
    skipinitialspace: bool = False

    def reader(self, lines: Iterable[str], *, strict: bool = True) -> Any:
        """A `csv.reader` of `lines`."""
        csv.field_size_limit(max(csv.field_size_limit(), DOCUMENT_CHARACTERS))
        return csv.reader(lines, strict=strict, **self._asdict())

    def trial(self, lines: list[str]) -> list[Row]:
        """The first rows that are not blank, read leniently."""
        rows = islice(filter(None, self.reader(lines, strict=False)), _TRIAL_ROWS)
        return [row for row in rows if not is_blank(row)]


def open_delimited(text: Text, suffix: str, request: Request) -> Table | None:
    """The table in `text`, or None if it reads better as a document a line."""
    lines, expected, usual = text.first_lines, request.expected_names(), TABLE_SUFFIXES.get(suffix)
    if declared := _DECLARATION.fullmatch(lines[0]):
        lines[0] = "\n"  # It is then skipped with the other rows above the table.
    starts_with_name = is_text_name(next(filter(str.strip, lines), "").strip('"\r\n'), expected)
    found = _find_dialect(lines, declared[1] if declared else "".join(KINDS), expected)
    if found and not declared and not has_names(found.trial(lines), expected):
        found = found if not starts_with_name and _has_columns(found, text, bool(usual), request) else None
    if not (found or usual or starts_with_name):
        return None
    dialect = _with_quoting(found or Dialect(usual or "\t"), text, one_column=not found)
    reader, mark = dialect.reader(lines, strict=False), dialect.delimiter
    start = _unguarded([row if found else [mark.join(row)] for row in islice(reader, START_ROWS)])
    grid, kind = Grid(text.name, start, expected, mark), KINDS.get(mark, "CSV")
    table = grid.table(kind, lambda: map(_unguarded, parse(text.blocks(), dialect, text.name)))
    if dialect.quotechar is None:
        table.remarks.append("Its quotes do not pair up, so quotes are part of the text.")
    elif reader.line_num > len(start) and _is_unquoted(lines[: reader.line_num], mark):
        table.remarks.append("Quoted cells span lines that look like rows. If they are, remove the quotes.")
    return table


def parse(blocks: Iterator[str], dialect: Dialect, name: str) -> Chunks:
    """The rows in pieces of text that each end with a line. A row that does not parse is refused."""
    parsed = handed = 0  # lines

    def lines_of(block: str) -> list[str]:
        nonlocal handed
        handed += len(lines := split_lines(block))
        return lines

    try:
        for block in blocks:
            if dialect[1:] == ('"', None, False) and '"' not in block:
                # The csv module would give the same cells, several times more slowly.
                lines = block.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n")
                parsed = handed = handed + len(lines)
                yield [line.split(dialect.delimiter) if line else _NO_CELLS for line in lines if block]
                continue
            # The reader takes further blocks only to finish a quoted cell.
            more_lines = chain.from_iterable(map(lines_of, blocks))
            reader, before = dialect.reader(chain(lines_of(block), more_lines)), parsed
            while parsed < (block_end := handed):
                rows = []
                while parsed < block_end:
                    rows.append(next(reader))
                    parsed = before + reader.line_num
                yield rows
    except csv.Error as error:
        place = f"{name}, line {parsed + 1}"
        if "field limit" in str(error):
            limit = f"the limit of {DOCUMENT_CHARACTERS:,} characters"
            raise LimitError(f"{place}: a cell is over {limit}, or is not closed.") from None
        raise DataError(
            f"{place}: a quoted cell is not closed properly, so it is not clear where the row ends. "
            'Close the quote, and write any quote inside the cell twice ("").'
        ) from None


def _find_dialect(lines: list[str], delimiters: str, expected: set[str]) -> Dialect | None:
    """Standard CSV where one delimiter fits best, and otherwise the dialect that CleverCSV finds."""
    start = "".join(lines[:_TRIAL_ROWS])
    trials = {mark: Dialect(mark).trial(lines) for mark in delimiters if mark in start}
    named = [mark for mark, rows in trials.items() if has_names(rows, expected)]
    # The rows that a delimiter does not split may be titles and footers.
    splitting = [mark for mark, rows in trials.items() if sum(len(row) > 1 for row in rows) > 0.7 * len(rows)]
    if not (marks := named or splitting):
        return None
    # Sniffers misread a few standard files in a hundred, so those that need none are not put to one.
    marks = [mark for mark in marks if len(set(map(len, trials[mark]))) == 1] or marks
    marks = [mark for mark in marks if _is_tight(trials[mark])] or marks
    dialect, first_row = Dialect(marks[0]), trials[marks[0]][0]
    single_quoted = any(len(cell) > 1 and cell[0] == cell[-1] == "'" for cell in first_row)
    if len(marks) > 1 or single_quoted:
        import clevercsv

        found = clevercsv.Sniffer().sniff(start[:_SNIFFED_CHARACTERS], marks)
        if found and found.delimiter in marks:
            dialect = Dialect(found.delimiter, (single_quoted and found.quotechar) or '"')
    spaced = f'{dialect.delimiter} "' in start and all(cell.startswith(" ") for cell in first_row[1:])
    return dialect._replace(skipinitialspace=spaced)


def _has_columns(dialect: Dialect, text: Text, named_as_table: bool, request: Request) -> bool:
    """Whether the delimiter of rows with no known header is more than the punctuation of sentences."""
    numbered = any(name.isdecimal() and name != "1" for name in request.chosen.named())
    if dialect.delimiter == "\t" or numbered or (named_as_table and request.labels == "required"):
        return True
    rows = dialect.trial(text.first_lines)
    width = usual_width(rows)
    even = [row for row in rows if len(row) == width]
    columns = profiles(even, width)
    labels = [column for column in columns if column.categories and len(column.counts) > 1]
    has_labels = any(request.seeks_labels or request.knows(column.texts) for column in labels)
    if has_labels and len(even) > max(3, 0.9 * len(rows)):
        return True
    has_codes = bool(labels) or any(column.words < 1.5 for column in columns)
    enough = len(even) > max(0.7 * len(rows), text.stream.live)  # One line on a pipe shows nothing.
    return width > 1 and enough and _is_tight(even) and (named_as_table or has_codes)


def _with_quoting(dialect: Dialect, text: Text, *, one_column: bool) -> Dialect:
    """`dialect` if it parses the first lines; or else one with backslashes or no quoting, where that does."""
    lines, mark = text.first_lines, dialect.delimiter
    for quoting in (dialect, dialect._replace(escapechar="\\")):
        try:
            deque(quoting.reader(lines), maxlen=0)
        except csv.Error as error:
            # A cell that is still open may go on after these lines, or be a stray quote.
            if text.stream.complete or "end of data" not in str(error) or _is_unquoted(lines, mark):
                continue
        return quoting
    return dialect._replace(quotechar=None) if one_column or _is_unquoted(lines, mark) else dialect


def _is_unquoted(lines: list[str], delimiter: str) -> bool:
    """Whether each line is a whole row when quotes are plain text, and most rows have no quoted cell."""
    rows = [line.split(delimiter) for line in lines if line.strip()]
    width = usual_width(rows[:_TRIAL_ROWS])
    body = list(dropwhile(lambda row: len(row) != width, rows))
    quoted = sum(any(cell.startswith('"') for cell in row) for row in body)
    return width > 1 and all(len(row) == width for row in body) and 2 * quoted < len(body)


def _is_tight(rows: list[Row]) -> bool:
    """Whether nearly no row has a space after its delimiters, as a sentence would."""
    return sum(len(row) > 1 and row[1][:1] == row[-1][:1] == " " for row in rows) <= 0.1 * len(rows)


def _unguarded(rows: list[Row]) -> list[Row]:
    for row in filter(None, rows):
        for cell in row:
            if cell and cell[0] == "'":
                row[:] = map(unguarded, row)
                break
    return rows
