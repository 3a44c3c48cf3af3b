"""One input, opened: its columns are settled at once, and its documents are streamed in batches."""

import copy
import os
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Any

from topicboost.atomic import StrPath
from topicboost.errors import DataError, SettingError
from topicboost.limits import DOCUMENT_CHARACTERS, check_limit
from topicboost.tables.cells import Cell, Row, as_text, unguarded
from topicboost.tables.columns import Request
from topicboost.tables.formats import open_table
from topicboost.tables.nested import too_deep
from topicboost.tables.notes import Notes, quoted
from topicboost.tables.roles import choose_roles
from topicboost.tables.roles.label import UNTAUGHT_VERDICTS
from topicboost.tables.roles.label_reader import LabelReader, LabelRow
from topicboost.tables.roles.layout import Chooser
from topicboost.tables.table import Table

BATCH_CHARACTERS, BATCH_ROWS = 4_000_000, 10_000
_BATCH_CHUNKS = 128  # This bounds the bytes of the columns that only pass through.


@dataclass
class Batch:
    """Consecutive documents of a source."""

    fields: dict[str, list[str]]  # "text", and any of "title", "abstract" and "keywords"
    label_rows: list[LabelRow]
    extra: dict[str, list[Cell]]  # the cells of the further columns that were asked for
    _cells: list[Row] = field(repr=False)
    _guarded: bool = field(repr=False)

    def __len__(self) -> int:
        return len(self._cells)

    @cached_property
    def rows(self) -> list[Row]:
        """The input's own cells, in the order of its header."""
        return list(map(_unguarded, self._cells)) if self._guarded else self._cells


class Source:
    """A file, a folder or standard input, with its columns found. `InputOptions.open` makes one."""

    def __init__(self, path: StrPath, request: Request) -> None:
        piped = os.fspath(path) == "-"
        self.name = "standard input" if piped else os.fspath(path)
        self._path = None if piped else Path(path).absolute()
        self._request, self.exact_labels = request, request.exact_labels
        with self._shallow():
            table = self._table
            chooser = Chooser(table, self.name, request)
            try:
                self.unmatched = choose_roles(chooser)
            except DataError as error:  # How the file was read, such as from which sheet, may be the cause.
                error.args = (" ".join([str(error), *table.remarks]),)
                raise
        self.header, self.format, self.types = table.header, table.format, table.types
        self._layout = layout = chooser.layout
        samples = {layout.names[place]: self._cells(table.sample, place) for place in layout.labels}
        separator = request.chosen.separator or ("none" if table.fixed else None)
        self._reader = self._unused_reader = LabelReader(self.name, samples, separator, request)
        self.multilabel = self._reader.multilabel
        self.columns = replace(
            chooser.columns(), separator=request.chosen.separator if table.fixed else self._reader.separator
        )
        self._notes, self._count = Notes(), 0

    @cached_property
    def _table(self) -> Table:
        return open_table(self._path, self.name, self._request)

    def __getstate__(self) -> dict[str, Any]:
        if self._path is None:
            raise DataError("Standard input cannot be shared with other processes. Save it as a file first.")
        return {key: value for key, value in vars(self).items() if key != "_table"}

    def batches(self, characters: int = BATCH_CHARACTERS, rows: int = BATCH_ROWS) -> Iterator[Batch]:
        """A batch ends with the document that brings it to `characters` or `rows`, or when a pipe pauses."""
        if characters < 1 or rows < 1:
            raise SettingError("A batch must have room for at least one character and one row.")
        self._notes, self._count, self._reader = Notes(), 0, copy.copy(self._unused_reader)
        cells: list[Row] = []
        fields, size, chunks, text = self._fields([]), 0, 0, self._table.text
        with self._shallow():
            for chunk in self._table.chunks(self._notes):
                arrived = self._fields(chunk)
                ends = list(accumulate(self._lengths(arrived), initial=0))
                start, chunks = 0, chunks + 1
                while start < len(chunk):
                    full = bisect_left(ends, ends[start] + characters - size, start + 1)
                    stop = min(full, start + rows - len(cells), len(chunk))
                    cells += chunk[start:stop]
                    for name, texts in arrived.items():
                        fields[name] += texts[start:stop]
                    size, start = size + ends[stop] - ends[start], stop
                    if size >= characters or len(cells) >= rows:
                        yield self._batch(fields, cells)
                        cells, fields, size, chunks = [], self._fields([]), 0, 0
                if cells and (chunks >= _BATCH_CHUNKS or (text and text.stream.is_idle())):
                    yield self._batch(fields, cells)
                    cells, fields, size, chunks = [], self._fields([]), 0, 0
            if cells:
                yield self._batch(fields, cells)

    def notes(self) -> list[str]:
        """What the last pass over `batches` read, changed and left out."""
        table, layout = self._table, self._layout
        roles = {
            "text": layout.text,
            **{side: [place] for side, place in layout.sides.items()},
            "label": layout.labels,
        }
        used = [
            f"{role} from {quoted(layout.names[place] for place in places)}"
            for role, places in roles.items()
            if places
        ]
        form = f"{table.format} in {table.text.encoding}" if table.text else table.format
        summary = f"Read {self._count:,} document{'s' * (self._count != 1)} from {self.name} ({form})"
        summary += "." if table.fixed else f": {', '.join(used)}."
        unmatched = [f"It has no columns to choose from, so {quoted(self.unmatched)} did not apply."]
        remarks = [
            *table.remarks,
            *layout.remarks,
            *unmatched * bool(self.unmatched),
            *self._reader.remarks(),
        ]
        return [summary, *remarks, *self._notes.sentences()]

    @contextmanager
    def _shallow(self) -> Iterator[None]:
        try:
            yield
        except RecursionError:
            raise too_deep(self.name) from None

    def _cells(self, rows: list[Row], place: int) -> list[Cell]:
        cells = self._layout.cells(rows, place)
        return _unguarded(cells) if self._table.delimiter else cells

    def _texts(self, rows: list[Row], place: int) -> list[str]:
        cells = self._cells(rows, place)
        return (
            cells
            if self._table.delimiter
            else [cell if type(cell) is str else as_text(cell) for cell in cells]
        )

    def _fields(self, rows: list[Row]) -> dict[str, list[str]]:
        layout = self._layout
        fields = {side: self._texts(rows, place) for side, place in layout.sides.items()}
        parts = [self._texts(rows, place) for place in layout.text]
        for number, row in enumerate(rows if layout.spill else ()):
            if spilled := [row[place] for place in layout.spill if row[place].strip()]:
                parts[-1][number] = self._table.delimiter.join([parts[-1][number], *spilled])
                self._notes.add("Rows whose text ran over into unnamed columns, and was joined up")
        joined = ("\n\n".join(filter(None, texts)) for texts in zip(*parts, strict=True))
        return {**fields, "text": parts[0] if len(parts) == 1 else list(joined)}

    def _lengths(self, fields: dict[str, list[str]]) -> list[int]:
        sizes = [map(len, texts) for texts in fields.values()]
        lengths = list(sizes[0] if len(sizes) == 1 else map(sum, zip(*sizes, strict=True)))
        what = f"characters in one document of {self.name}"
        check_limit(max(lengths, default=0), DOCUMENT_CHARACTERS, what, "Split it or leave it out.")
        return lengths

    def _batch(self, fields: dict[str, list[str]], rows: list[Row]) -> Batch:
        layout, before = self._layout, self._count
        has_empty = "" in fields["text"] or any(map(str.isspace, fields["text"]))
        for number, text in enumerate(fields["text"] if has_empty else (), before + 1):
            if not text or text.isspace():
                self._notes.add("Documents with an empty text", f"document {number}")
        self._count += len(rows)
        columns = [self._cells(rows, place) for place in layout.labels]
        labels: list[LabelRow] = self._reader.read(columns) if columns else [None] * len(rows)
        for place, verdict in enumerate([] if layout.verdict is None else self._texts(rows, layout.verdict)):
            if verdict.strip().casefold() in UNTAUGHT_VERDICTS and labels[place]:
                labels[place] = None
                self._notes.add("Rejected and ignored labels left out", f"document {before + place + 1}")
        extra = {name: self._cells(rows, place) for name, place in layout.extra.items()}
        return Batch(fields, labels, extra, rows, bool(self._table.delimiter))


def _unguarded(texts: list[str]) -> list[str]:
    return [text if text[:1] != "'" else unguarded(text) for text in texts]
