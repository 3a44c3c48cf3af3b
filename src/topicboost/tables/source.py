"""One input, opened: its columns are settled at once, and its documents are streamed in batches."""

import os
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Any

from topicboost.atomic import StrPath
from topicboost.errors import DataError, SettingError
from topicboost.limits import DOCUMENT_CHARACTERS, check_limit
from topicboost.tables.cells import Row, as_text, unguarded
from topicboost.tables.columns import Columns, LabelNeed, Request
from topicboost.tables.decoding import check_encoding
from topicboost.tables.formats import open_table
from topicboost.tables.labels import label_key, labels_in
from topicboost.tables.layout import Chooser
from topicboost.tables.notes import Notes, quoted
from topicboost.tables.roles import find_layout
from topicboost.tables.table import Table

BATCH_CHARACTERS, BATCH_ROWS = 4_000_000, 10_000


@dataclass
class Batch:
    """Consecutive documents of a source."""

    fields: dict[str, list[str]]  # "text", and any of "title", "abstract" and "keywords"
    labels: list[tuple[str, ...]] | None  # an empty tuple is an unlabelled row
    _cells: list[Row] = field(repr=False)
    _width: int = field(repr=False)
    _guarded: bool = field(repr=False)
    extra: dict[str, list[Any]] = field(default_factory=dict)

    @property
    def label_rows(self) -> list[tuple[str, ...] | None]:
        """Each row's labels: None if it is unlabelled, and () if it is marked as having none."""
        return [row or None for row in self.labels or [()] * len(self)]

    def __len__(self) -> int:
        return len(self._cells)

    @cached_property
    def rows(self) -> list[Row]:
        """The input's own cells, in the order of its header."""
        if self._guarded:
            return [list(map(unguarded, row)) for row in self._cells]
        return [row[: self._width] for row in self._cells]


class Source:
    """A file, a folder or standard input, with its columns found. `open_source` makes one."""

    def __init__(self, path: StrPath, request: Request, extra: Sequence[str] = ()) -> None:
        piped = os.fspath(path) == "-"
        self.name = "standard input" if piped else os.fspath(path)
        self._path = None if piped else Path(path).absolute()
        self._request = request
        table = self._table
        try:
            self._layout = find_layout(table, self.name, request)
        except DataError as error:  # How the file was read, such as from which sheet, may be the cause.
            error.args = (" ".join([str(error), *table.remarks]),)
            raise
        self._extra = {name: Chooser(table, self.name, request).chosen(name, "it") for name in extra}
        self.exact_labels = self.multilabel = False
        self.header = table.header
        self.columns = self._layout.columns()
        self.format = table.format
        self.types = table.types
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
        self._notes, self._count = Notes(), 0
        cells: list[Row] = []
        fields = self._fields([])
        size = 0
        for chunk in self._table.chunks(self._notes):
            arrived = self._fields(chunk or [])
            ends = list(accumulate(self._lengths(arrived), initial=0))
            start = 0
            while chunk and start < len(chunk):
                full = bisect_left(ends, ends[start] + characters - size, start + 1)
                stop = min(full, start + rows - len(cells), len(chunk))
                cells += chunk[start:stop]
                for name, texts in arrived.items():
                    fields[name] += texts[start:stop]
                size, start = size + ends[stop] - ends[start], stop
                if size >= characters or len(cells) >= rows:
                    yield self._batch(fields, cells)
                    cells, fields, size = [], self._fields([]), 0
            if chunk is None and cells:
                yield self._batch(fields, cells)
                cells, fields, size = [], self._fields([]), 0
        if cells:
            yield self._batch(fields, cells)

    def notes(self) -> list[str]:
        """What the last pass over `batches` read, repaired and left out."""
        columns = self.columns
        roles = [f"{role} from {name!r}" for role in ("title", "abstract", "keywords", "label")
                 if (name := getattr(columns, role))]  # fmt: skip
        used = "" if self._table.fixed else f": {', '.join([f'text from {quoted(columns.text)}', *roles])}"
        summary = (
            f"Read {self._count:,} document{'s' * (self._count != 1)} from {self.name} ({self.format}){used}."
        )
        return [summary, *self._table.remarks, *self._layout.remarks, *self._notes.sentences()]

    def _column(self, rows: list[Row], place: int) -> list[str]:
        if self._table.delimiter:
            return [text if (text := row[place])[:1] != "'" else unguarded(text) for row in rows]
        return [cell if type(cell := row[place]) is str else as_text(cell) for row in rows]

    def _fields(self, rows: list[Row]) -> dict[str, list[str]]:
        layout = self._layout
        fields = {side: self._column(rows, place) for side, place in layout.sides.items()}
        parts = [self._column(rows, place) for place in layout.text]
        for number, row in enumerate(rows if layout.spill else ()):
            if spilled := [row[place] for place in layout.spill if row[place].strip()]:
                parts[-1][number] = (self._table.delimiter or "").join([parts[-1][number], *spilled])
                self._notes.add("Rows whose text ran over into unnamed columns, and was joined up")
        joined = ("\n\n".join(filter(None, texts)) for texts in zip(*parts, strict=True))
        return {**fields, "text": parts[0] if len(parts) == 1 else list(joined)}

    def _lengths(self, fields: dict[str, list[str]]) -> list[int]:
        lengths = list(map(sum, zip(*(map(len, texts) for texts in fields.values()), strict=True)))
        what = f"characters in one document of {self.name}"
        check_limit(max(lengths, default=0), DOCUMENT_CHARACTERS, what, "Split it or leave it out.")
        return lengths

    def _batch(self, fields: dict[str, list[str]], cells: list[Row]) -> Batch:
        for number, text in enumerate(fields["text"], self._count + 1):
            if not text or text.isspace():
                self._notes.add("Documents with an empty text", f"document {number}")
        self._count += len(cells)
        extra = {name: [row[place] for row in cells] for name, place in self._extra.items()}
        return Batch(fields, self._labels(cells), cells, len(self.header), bool(self._table.delimiter), extra)

    def _labels(self, rows: list[Row]) -> list[tuple[str, ...]] | None:
        place = self._layout.label
        if place is None:
            return None
        cells = self._column(rows, place) if self._table.delimiter else [row[place] for row in rows]
        mark = self._layout.separator
        texts = {cell for cell in cells if type(cell) is str}
        parsed = {text: labels_in(text.split(mark) if mark else text) for text in texts}
        return [parsed[cell] if type(cell) is str else labels_in(cell) for cell in cells]


def open_source(
    path: StrPath,
    chosen: Columns = Columns(),  # noqa: B008 (frozen)
    *,
    encoding: str | None = None,
    sheet: str | None = None,
    labels: LabelNeed,
    trained: Columns | None = None,
    known_labels: Sequence[str] = (),
    extra: Sequence[str] = (),
) -> Source:
    """Open a file, a folder or "-", and settle its columns.

    `chosen` holds the user's options, which win over `trained`, the columns that a model was trained on.
    `known_labels`, the model's labels, help to find a label column that has another name or none.
    """
    if encoding is not None:
        check_encoding(encoding)
    keys = frozenset(label_key(str(label)) for label in known_labels)
    return Source(path, Request(chosen, trained or Columns(), labels, keys, encoding, sheet), extra)
