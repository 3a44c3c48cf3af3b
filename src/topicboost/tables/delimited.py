"""CSV, TSV and their like: finding the dialect, or finding that the text is not a table."""

import re
from collections.abc import Iterator

from topicboost.tables import names
from topicboost.tables.cells import Row, is_blank
from topicboost.tables.columns import Request
from topicboost.tables.decoding import Lines, Text
from topicboost.tables.grids import grid_table, usual_width
from topicboost.tables.header import find_lone_header, find_top
from topicboost.tables.notes import Notes
from topicboost.tables.profiles import Profile
from topicboost.tables.records import Dialect, Parser
from topicboost.tables.table import Chunks, Table

TABLE_SUFFIXES = {".csv": ",", ".tsv": "\t", ".tab": "\t", ".psv": "|"}
_KINDS = {"\t": "TSV", ",": "CSV", ";": "CSV with semicolons", "|": "CSV with vertical bars"}
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)
_TRIAL_LINES = 300


def open_delimited(text: Text, suffix: str, request: Request) -> Table | None:
    """The table in `text`, or None if it reads better as a document a line."""
    lines, complete = text.first_lines, text.stream.complete
    declared = _DECLARATION.fullmatch(lines[0])
    if declared:
        del lines[0]
    expected = request.expected_names()
    trials = [
        _Trial(dialect, lines[:_TRIAL_LINES], complete and len(lines) <= _TRIAL_LINES, expected)
        for dialect in _dialects("".join(lines[:_TRIAL_LINES]), declared[1] if declared else "".join(_KINDS))
    ]
    usual = TABLE_SUFFIXES.get(suffix)
    numbered = any(name.isdecimal() and name != "1" for name in request.chosen.named())
    trusted = bool(declared) or numbered or (usual is not None and request.labels == "required")
    lone_header = find_lone_header([[line.strip('"\r\n')] for line in lines[:_TRIAL_LINES]], expected)
    tables = [
        trial
        for trial in trials
        if trial.named or (not lone_header.header and trial.is_table(trusted=trusted, live=text.stream.live))
    ]
    if tables:
        dialect = max(tables, key=lambda trial: (*trial.merit, trial.dialect.delimiter == usual)).dialect
    elif usual or lone_header.header:
        dialect = Dialect(usual or "\t")
    else:
        return None

    parser = Parser(dialect, text.name)
    if tables:
        parser.learn(lines, complete=complete)
        start = parser.sample(lines, Notes(), complete=complete)
        top = find_top(start, expected)
    else:
        start = [[dialect.delimiter.join(row)] for row in parser.sample(lines, Notes(), complete=complete)]
        top = find_lone_header(start, expected, likely=True)

    def chunks(notes: Notes) -> Chunks:
        every = text.lines(notes)
        return parser.rows(_after_first(every) if declared else every, notes)

    kind = _KINDS.get(dialect.delimiter, "CSV")
    return grid_table(f"{kind} in {text.encoding}", start, top, chunks, dialect.delimiter)


def _dialects(start: str, delimiters: str) -> Iterator[Dialect]:
    for delimiter in filter(start.__contains__, delimiters):
        yield Dialect(delimiter)
        if '\\"' in start:
            yield Dialect(delimiter, escape="\\")
        if f'{delimiter} "' in start:
            yield Dialect(delimiter, padded=True)
        if f"'{delimiter}" in start or f"{delimiter}'" in start:
            yield Dialect(delimiter, quote="'")


class _Trial:
    """How well one dialect fits the first lines."""

    def __init__(self, dialect: Dialect, lines: list[str], complete: bool, expected: set[str]) -> None:
        self.dialect, notes = dialect, Notes()
        rows = [row for row in Parser(dialect).sample(lines, notes, complete=complete) if not is_blank(row)]
        header = next((row for row in rows[:20] if _has_names(row, expected)), None)
        on_top = bool(rows) and header is rows[0]
        if header:
            rows = rows[rows.index(header) :]
        self.width = len(header) if header else usual_width(rows)
        self.rows = [row for row in rows if len(row) == self.width]
        self.even = len(self.rows) / max(len(rows), 1)
        self.split = sum(len(row) >= self.width for row in rows) / max(len(rows), 1)
        # Among plain lines, one such as "review,please" is not a header.
        self.named = header is not None and (
            self.split >= 0.7 or (on_top and any(map(names.is_sure, header)))
        )
        faults = notes.total()
        enclosed = sum(_is_enclosed(cell, dialect) for row in rows for cell in row)
        # Of dialects that are equally good, the plainest is listed first and wins.
        self.merit = (self.named, self.even - (faults + enclosed / self.width) / max(len(rows), 1))

    def is_table(self, *, trusted: bool, live: bool) -> bool:
        """Whether the delimiter parts columns, and is not just punctuation in the text."""
        if self.width < 2 or self.split < 0.7:
            return False
        if self.dialect.delimiter == "\t" or trusted:
            return True
        tight = sum(not row[1].startswith(" ") or not row[-1].startswith(" ") for row in self.rows)
        if len(self.rows) > 3 and any(
            column.categories for column in Profile.of_columns(self.rows, self.width)
        ):
            return self.split > 0.9
        return tight >= 0.9 * len(self.rows) and self.even > 0.7 and (len(self.rows) > 1 or not live)


def _has_names(row: Row, expected: set[str]) -> bool:
    if len(row) < 2 or any(len(cell) > 300 for cell in row):
        return False
    found = [cell for cell in row if names.is_known(cell) or names.folded(cell) in expected]
    like_a_sentence = all(cell.startswith(" ") for cell in row[1:])
    return len(found) > 1 or any(names.is_sure(cell) or not like_a_sentence for cell in found)


def _is_enclosed(cell: str, dialect: Dialect) -> bool:
    """Whether the cell still has quotes round it, which another dialect would have taken off."""
    bare = cell.strip()
    padded_quote = cell.startswith(' "') and bare.endswith('"')
    return padded_quote or (
        len(bare) > 1 and bare[0] == bare[-1] and bare[0] in "'\"" and bare[0] != dialect.quote
    )


def _after_first(chunks: Lines) -> Lines:
    for chunk in chunks:
        if chunk:
            yield chunk[1:]
            break
    yield from chunks
