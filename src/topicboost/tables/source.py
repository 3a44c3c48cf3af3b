"""One input, opened: its columns are settled at once, and its documents are streamed in batches."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, compress, count
from operator import not_

from topicboost.atomic import StrPath
from topicboost.limits import DOCUMENT_CHARACTERS, check_limit
from topicboost.tables.cells import Cell, Row, as_text, quoted
from topicboost.tables.formats import open_table
from topicboost.tables.nested import refusing_deep_values
from topicboost.tables.roles import Column, Roles
from topicboost.tables.roles.label import UNTAUGHT_VERDICTS, choose_labels
from topicboost.tables.roles.label_reader import LabelReader, LabelRow
from topicboost.tables.roles.text import choose_text
from topicboost.tables.streams import LiveStream
from topicboost.tables.table import Notes, Request

BATCH_CHARACTERS, BATCH_ROWS = 4_000_000, 10_000
_BATCH_CHUNKS = 128  # This bounds the bytes of the columns that only pass through.


@dataclass
class Batch:
    """Consecutive documents of a source."""

    fields: dict[str, list[str]]  # "text", and any of "title", "abstract" and "keywords"
    label_rows: list[LabelRow]
    extra: dict[str, list[Cell]]  # the cells of the further columns that were asked for
    rows: list[Row] = field(repr=False)  # the input's own cells, in the order of its header

    def __len__(self) -> int:
        return len(self.rows)


class Source:
    """A file, a folder or standard input, with its columns found. `InputOptions.open` makes one."""

    def __init__(self, path: StrPath, request: Request) -> None:
        with refusing_deep_values(str(path)):
            self._table = table = open_table(path, request)
            self._roles = Roles(table, request)
            choose_text(self._roles)
            choose_labels(self._roles)
            self._reader = LabelReader(self._roles)
            self._reader.read(table.sample)  # A structure is refused before any work.
        self.name, self.header, self.format, self.types = table.name, table.header, table.format, table.types
        self.exact_labels, self.multilabel = request.exact_labels, self._reader.multilabel
        self.columns = self._roles.by_name(self._reader.separator)
        self._notes, self._count = Notes(), 0

    def batches(self, characters: int = BATCH_CHARACTERS, rows: int = BATCH_ROWS) -> Iterator[Batch]:
        """A batch ends with the document that brings it to `characters` or `rows`, or when a pipe pauses."""
        self._notes, self._count, self._reader = Notes(), 0, LabelReader(self._roles)
        held: list[Row] = []
        lengths: list[int] = []
        chunks, table, stream = 0, self._table, self._table.text and self._table.text.stream
        with refusing_deep_values(self.name):
            for chunk in table.chunks(self._notes):
                held += chunk
                lengths += self._lengths(chunk)
                chunks += not table.fixed
                is_due = chunks >= _BATCH_CHUNKS or (isinstance(stream, LiveStream) and stream.is_idle())
                while held and (is_due or len(held) >= rows or sum(lengths) >= characters):
                    stop = min(bisect_left(list(accumulate(lengths[:rows])), characters) + 1, rows)
                    yield self._batch(held[:stop])
                    del held[:stop], lengths[:stop]
                    chunks = 0
            if held:
                yield self._batch(held)

    def notes(self) -> list[str]:
        """What the last pass over `batches` read, changed and left out."""
        table, roles = self._table, self._roles
        sides = {side: [column] for side, column in roles.sides.items()}
        used = {"text": roles.text, **sides, "label": roles.labels}
        origins = [f"{role} from {quoted(each.name for each in used[role])}" for role in used if used[role]]
        form = f"{table.format} in {table.text.encoding}" if table.text else table.format
        summary = f"Read {self._count:,} document{'s' * (self._count != 1)} from {self.name} ({form})"
        summary += "." if table.fixed else f": {', '.join(origins)}."
        notes = [summary, *table.remarks, *self._reader.remarks(), *self._notes.sentences()]
        damaged = table.text.damaged if table.text else 0
        return [*notes, f"Damaged bytes, each read as \ufffd: {damaged:,}."] if damaged else notes

    def _fields(self, rows: list[Row]) -> dict[str, list[str]]:
        roles = self._roles
        parts = [_texts(column, rows) for column in roles.text]
        if roles.spill:
            pieces = zip(parts[-1], *(column.of(rows) for column in roles.spill), strict=True)
            parts[-1] = [self._table.delimiter.join(filter(str.strip, texts)) for texts in pieces]
        joined = ("\n\n".join(filter(None, texts)) for texts in zip(*parts, strict=True))
        sides = {side: _texts(column, rows) for side, column in roles.sides.items()}
        return {**sides, "text": parts[0] if len(parts) == 1 else list(joined)}

    def _lengths(self, rows: list[Row]) -> list[int]:
        sizes = [map(len, texts) for texts in self._fields(rows).values()]
        lengths = list(sizes[0] if len(sizes) == 1 else map(sum, zip(*sizes, strict=True)))
        what = f"characters in one document of {self.name}"
        check_limit(max(lengths, default=0), DOCUMENT_CHARACTERS, what, "Split it or leave it out.")
        return lengths

    def _batch(self, rows: list[Row]) -> Batch:
        roles, fields, labels = self._roles, self._fields(rows), self._reader.read(rows)
        for number in compress(count(self._count + 1), map(not_, map(str.strip, fields["text"]))):
            self._notes.add("Documents with an empty text", f"document {number}")
        for place, verdict in enumerate(_texts(roles.verdict, rows) if roles.verdict else ()):
            if verdict.strip().casefold() in UNTAUGHT_VERDICTS and labels[place]:
                labels[place] = None
                self._notes.add("Rejected and ignored labels left out", f"document {self._count + place + 1}")
        self._count += len(rows)
        return Batch(fields, labels, {name: column.of(rows) for name, column in roles.extra.items()}, rows)


def _texts(column: Column, rows: list[Row]) -> list[str]:
    cells = column.of(rows)
    return cells if set(map(type, cells)) == {str} else list(map(as_text, cells))
