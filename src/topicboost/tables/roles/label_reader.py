"""Each row's labels, from one column or several, in whichever way they are written."""

from itertools import chain

from topicboost.errors import DataError
from topicboost.limits import LABELS
from topicboost.tables.cells import Cell, as_json, as_text
from topicboost.tables.columns import Request
from topicboost.tables.label_cells import is_vector, labels_in, parsed
from topicboost.tables.labels import label_key
from topicboost.tables.nested import paths_in
from topicboost.tables.notes import quoted
from topicboost.tables.roles.separators import doubtful_cell, find_separator
from topicboost.text.column_names import as_words

LabelRow = tuple[str, ...] | None  # None is an unlabelled row, and () one that is marked as having no label

_YES, _NO = {"1", "true", "yes", "y", "x", "✓"}, {"0", "false", "no", "n"}
_PLAIN = {str, int}
_PLURALS = {"labels", "tags", "categories", "classes", "topics", "genres"}


class LabelReader:
    """Reads the label columns of the input `name`, going by `samples` of their cells."""

    def __init__(
        self, name: str, samples: dict[str, list[Cell]], separator: str | None, request: Request
    ) -> None:
        self._name, self._columns, self._request = name, list(samples), request
        values = [parsed(cell) for cells in samples.values() for cell in cells if as_text(cell).strip()]
        values = [value for value in values if value not in ([], {})]
        # Lists of class numbers differ in length, where vectors do not.
        lengths = {len(value) if isinstance(value, list) and is_vector(value) else 0 for value in values}
        self._vector_length = max(lengths) if len(lengths) == 1 and lengths != {1} else 0
        # Whether each of several columns holds 0 and 1; None if its sample is empty.
        self._are_flags = {name: len(samples) > 1 and _are_flags(cells) for name, cells in samples.items()}
        has_mappings = any(isinstance(value, dict) and is_vector(value) for value in values)
        self.multilabel = bool(self._vector_length or any(self._are_flags.values()) or has_mappings)
        texts = [value.strip() for value in values if isinstance(value, str)]
        # Spark and PostgreSQL write lists without quotes: [a, b] and {a,b}.
        self._bracketed = "," in "".join(texts) and all(text[0] + text[-1] in ("[]", "{}") for text in texts)
        self.separator = "," if self._bracketed else separator
        self._cells: set[str] = set()
        self._look_for_separator(texts)
        for column, cells in samples.items():
            self._read_column(column, cells)  # A structure is refused before any work.

    def read(self, columns: list[list[Cell]]) -> list[LabelRow]:
        """The labels of each row, from the cells of each label column."""
        read = list(map(self._read_column, self._columns, columns))
        if len(read) == 1:
            return read[0]
        rows = ([part for part in parts if part is not None] for parts in zip(*read, strict=True))
        return [tuple(dict.fromkeys(chain(*parts))) if parts else None for parts in rows]

    def remarks(self) -> list[str]:
        """What was made of joined cells so far."""
        if self.separator not in (None, "none"):
            return [f"Labels were split at each {self.separator!r}. --separator none keeps each cell whole."]
        if self.separator is None and (cell := doubtful_cell(self._cells, self._request.known_labels)):
            return [f"A cell such as {quoted([cell])} was read as one label. If not, give its --separator."]
        return []

    def _read_column(self, column: str, cells: list[Cell]) -> list[LabelRow]:
        plain = {cell for cell in cells if type(cell) in _PLAIN}  # Each of these is read once.
        self._look_for_separator([cell for cell in plain if type(cell) is str and parsed(cell) is cell])
        rows = {cell: self._row(column, cell) for cell in plain}
        return [rows[cell] if type(cell) in _PLAIN else self._row(column, cell) for cell in cells]

    def _look_for_separator(self, texts: list[str]) -> None:
        new = set(map(str.strip, texts)) - self._cells
        if self.separator or not new or len(self._cells) > 2 * LABELS:
            return
        earlier, self._cells = self._cells, self._cells | new
        mark = self._request.trained.separator
        if not mark or not (mark == "none" or any(mark in text for text in new)):
            plural = as_words(self._columns[0]) in _PLURALS
            mark = find_separator(self._cells, self._request.known_labels, plural)
        if mark and (whole := sorted(text for text in earlier if mark in text)):
            raise DataError(
                f"{self._name} has cells such as {quoted(whole[:1])} that seem to be several labels. "
                f"Give --separator {mark!r} to split them, or --separator none to keep them whole."
            )
        self.separator = mark

    def _row(self, column: str, cell: Cell) -> LabelRow:
        value = parsed(cell)
        if self._are_flags[column] is not False and (key := label_key(as_text(value))):
            if key in _YES or key in _NO:
                return (column.strip(),) if key in _YES else ()
            if self._are_flags[column]:
                raise self._refusal(column, cell, "where the other rows have 0 or 1. Correct or empty it.")
        if (length := self._vector_length) and as_text(value).strip():
            if not is_vector(value) or len(value) != length:
                raise self._refusal(column, cell, f"where the other rows have {length} zeros and ones.")
            return tuple(str(place) for place, mark in enumerate(value) if mark)
        if isinstance(value, str) and self.separator not in (None, "none"):
            value = (value.strip(" []{}") if self._bracketed else value).split(self.separator)
        labels = labels_in(value)
        if labels is None:
            inner = dict.fromkeys(".".join((column, *path)) for path in paths_in(cell, self._name))
            advice = f"Give --label one of {quoted(inner)}." if inner else "Choose another with --label."
            raise self._refusal(column, cell, f"which is a structure and not a label. {advice}")
        return labels or (() if isinstance(value, dict) and is_vector(value) else None)

    def _refusal(self, column: str, cell: Cell, problem: str) -> DataError:
        shown = quoted([cell if isinstance(cell, str) else as_json(cell)])
        return DataError(f"The label column {column!r} of {self._name} holds {shown}, {problem}")


def _are_flags(cells: list[Cell]) -> bool | None:
    keys = [key for cell in cells if (key := label_key(as_text(cell)))]
    return sum(key in _YES or key in _NO for key in keys) > 0.6 * len(keys) if keys else None
