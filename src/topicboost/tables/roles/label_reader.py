"""Each row's labels, from one column or several, in whichever way they are written."""

import re
from collections import Counter
from itertools import chain

from topicboost.errors import DataError
from topicboost.limits import LABELS
from topicboost.tables.cells import Cell, Row, as_json, as_text, quoted
from topicboost.tables.labels import label_key
from topicboost.tables.nested import is_vector, labels_in, parsed, paths_in
from topicboost.tables.roles import Column, Roles
from topicboost.text.column_names import as_words

LabelRow = tuple[str, ...] | None  # None is an unlabelled row, and () one that is marked as having no label

_YES, _NO = {"1", "true", "yes", "y", "x", "✓"}, {"0", "false", "no", "n"}
_PLAIN = {str, int}
_PLURALS = {"labels", "tags", "categories", "classes", "topics", "genres"}
_LIST_MARKS = ";|\n,#；，、"
_NAME_MARKS = "/+ "  # These are common inside one label, so they need more evidence.


class LabelReader:
    """Reads the label columns in one pass over a table, going by their samples."""

    def __init__(self, roles: Roles) -> None:
        self._name, self._columns, self._request = roles.table.name, roles.labels, roles.request
        values = [parsed(cell) for column in roles.labels for cell in column.cells if as_text(cell).strip()]
        values = [value for value in values if value not in ([], {})]
        # Lists of class numbers differ in length, where vectors do not.
        lengths = {len(value) if isinstance(value, list) and is_vector(value) else 0 for value in values}
        self._vector_length = max(lengths) if len(lengths) == 1 and lengths != {1} else 0
        # Whether each of several columns holds 0 and 1; None if its sample is empty.
        self._are_flags = {column: len(roles.labels) > 1 and _are_flags(column) for column in roles.labels}
        has_mappings = any(isinstance(value, dict) and is_vector(value) for value in values)
        self.multilabel = bool(self._vector_length or any(self._are_flags.values()) or has_mappings)
        # Spark and PostgreSQL write lists without quotes: [a, b] and {a,b}.
        texts = [value.strip() for value in values if isinstance(value, str)]
        self._bracketed = "," in "".join(texts) and all(text[0] + text[-1] in ("[]", "{}") for text in texts)
        self.separator = "," if self._bracketed else roles.request.chosen.separator
        self._may_split = not roles.table.fixed
        self._seen: set[str] = set()
        self._look_for_separator(values)

    def read(self, rows: list[Row]) -> list[LabelRow]:
        """The labels of each row."""
        read = [self._read_column(column, column.of(rows)) for column in self._columns]
        if len(read) < 2:
            return read[0] if read else [None] * len(rows)
        filled = ([part for part in parts if part is not None] for parts in zip(*read, strict=True))
        return [tuple(dict.fromkeys(chain(*parts))) if parts else None for parts in filled]

    def remarks(self) -> list[str]:
        """What was made of joined cells so far."""
        if self.separator not in (None, "none"):
            return [f"Labels were split at each {self.separator!r}. --separator none keeps each cell whole."]
        doubtful = [] if self.separator else sorted(filter(self._could_be_joined, self._seen))[:1]
        return [f"{quoted([cell])} was read as one label. If not, give its --separator." for cell in doubtful]

    def _could_be_joined(self, cell: str) -> bool:
        stand_alone = [part.strip() in self._seen for part in re.split(f"[{_LIST_MARKS}{_NAME_MARKS}]", cell)]
        return len(stand_alone) > 1 and (all(stand_alone) or bool(re.search(f".[{_LIST_MARKS}].", cell)))

    def _read_column(self, column: Column, cells: list[Cell]) -> list[LabelRow]:
        plain = {cell for cell in cells if type(cell) in _PLAIN}  # Each of these is read once.
        self._look_for_separator(list(map(parsed, plain)))
        rows = {cell: self._row(column, cell) for cell in plain}
        return [rows[cell] if type(cell) in _PLAIN else self._row(column, cell) for cell in cells]

    def _look_for_separator(self, values: list[Cell]) -> None:
        new = {value.strip() for value in values if isinstance(value, str)} - self._seen
        if self.separator or not self._may_split or not new or len(self._seen) > 2 * LABELS:
            return
        earlier, self._seen = self._seen, self._seen | new
        mark = self._request.trained.separator
        if not mark or not (mark == "none" or any(mark in text for text in new)):
            mark = next(filter(self._separates, _LIST_MARKS + _NAME_MARKS), None)
        if mark and (whole := sorted(text for text in earlier if mark in text)):
            raise DataError(
                f"{self._name} has cells such as {quoted(whole[:1])} that seem to be several labels. "
                f"Give --separator {mark!r} to split them, or --separator none to keep them whole."
            )
        self.separator = mark

    def _separates(self, mark: str) -> bool:
        """Whether the parts between the uses of a mark behave as labels do."""
        known, plural = self._request.known_labels, as_words(self._columns[0].name) in _PLURALS
        cells = [cell for cell in self._seen if mark in cell.strip(mark) and label_key(cell) not in known]
        if not cells:
            return False
        joined = [[label_key(part) for part in cell.split(mark) if part.strip()] for cell in cells]
        alone = {*known, *(label_key(cell.strip(mark)) for cell in self._seen)}
        # A label stands alone, or comes first in one cell and later in another. "very" does neither.
        firsts = {part for parts in joined for part in parts[:1]}
        free = alone | (firsts & {part for parts in joined for part in parts[1:]})
        explained = sum(map(free.issuperset, joined))
        if mark in _NAME_MARKS:
            return explained >= (max(1, 0.5 * len(joined)) if plural else max(2, 0.8 * len(joined)))
        return 2 * explained >= len(joined) or (plural and max(Counter(chain(alone, *joined)).values()) > 1)

    def _row(self, column: Column, cell: Cell) -> LabelRow:
        value = parsed(cell)
        if self._are_flags[column] is not False and (key := label_key(as_text(value))):
            if key in _YES or key in _NO:
                return (column.name.strip(),) if key in _YES else ()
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
            inner = dict.fromkeys(".".join((column.name, *path)) for path in paths_in(cell))
            advice = f"Give --label one of {quoted(inner)}." if inner else "Choose another with --label."
            raise self._refusal(column, cell, f"which is a structure and not a label. {advice}")
        return labels or (() if isinstance(value, dict) and is_vector(value) else None)

    def _refusal(self, column: Column, cell: Cell, problem: str) -> DataError:
        shown = quoted([cell if isinstance(cell, str) else as_json(cell)])
        return DataError(f"The label column {column.name!r} of {self._name} holds {shown}, {problem}")


def _are_flags(column: Column) -> bool | None:
    flags = sum(key in _YES or key in _NO for key in map(label_key, column.texts))
    return flags > 0.6 * len(column.texts) if column.texts else None
