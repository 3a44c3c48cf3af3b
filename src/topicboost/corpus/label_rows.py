"""Whatever a user passes as `labels`, as a tuple of labels for each document."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from topicboost import limits
from topicboost.errors import DataError
from topicboost.text.documents import as_list, is_missing

Row = tuple[Any, ...] | None
"""One document's labels. None means that it is unlabelled, and () that no label fits it."""

_SEQUENCES = (list, tuple, np.ndarray)
_COLLECTIONS = (*_SEQUENCES, set, frozenset, Mapping)
_NUMBERS = (int, float, np.number, np.bool_)


def indicator_width(labels: Any) -> int:
    """How many classes `labels` has a 0/1 column for, as a matrix or a vector a row; 0 for other forms."""
    shape: tuple[int, ...] = getattr(labels, "shape", ())
    if len(shape) == 2:
        if shape[1] < 2:
            return 0
        return shape[1] if hasattr(labels, "toarray") else _vector_width(_table_rows(labels), True)
    if len(shape) == 1 or isinstance(labels, list | tuple):  # An iterator would be used up.
        return _vector_width(as_list(labels, "labels"), False)
    return 0


def is_indicator(labels: Any) -> bool:
    """Whether `labels` has a 0/1 column for each class. The classes are then named by their positions."""
    return indicator_width(labels) > 0


def label_rows(labels: Any) -> tuple[list[Row], bool]:
    """Each document's labels, or None if it is unlabelled; and whether they came in a multi-label form."""
    shape: tuple[int, ...] = getattr(labels, "shape", ())
    if hasattr(labels, "toarray") and len(shape) == 2:
        labels = labels.toarray() if shape[1] < 2 else labels.toarray() != 0
    is_table = len(shape) == 2 and shape[1] > 1
    if is_table:
        values = _table_rows(labels)
    else:
        values = as_list(np.asarray(labels) if hasattr(labels, "columns") else labels, "labels")
    if _vector_width(values, is_table):
        return [_positions(value) for value in values], True
    if is_table:
        raise DataError(
            f"The labels have {shape[1]} columns, and not all are 0 or 1. To predict each column, wrap the "
            "classifier in sklearn.multioutput.MultiOutputClassifier. If the columns are tags from one set, "
            "pass a list of tags for each text."
        )
    multilabel = any(issubclass(kind, _COLLECTIONS) for kind in set(map(type, values)))
    return list(map(_row, values)), multilabel


def classes_of(rows: Iterable[Row]) -> list[Any]:
    """The distinct labels of all rows, sorted."""
    labels = list(dict.fromkeys(label for row in rows for label in row or ()))
    limits.check_labels(len(labels))
    if len({isinstance(label, str) for label in labels}) > 1:
        raise DataError(f"The labels mix strings and numbers: {labels[:10]}. Mark a missing one with None.")
    return sorted(labels)


def _table_rows(table: Any) -> list[Any]:
    """The rows of a matrix or frame, with None for each that is all missing."""
    return [None if all(map(is_missing, row)) else row for row in np.asarray(table).tolist()]


def _vector_width(values: list[Any], is_table: bool) -> int:
    """The length of the 0/1 vectors that all `values` but the missing ones are, or 0."""
    vectors = []
    for value in values:
        if value is None:
            continue
        if isinstance(value, _SEQUENCES):
            if not all(issubclass(kind, _NUMBERS) for kind in set(map(type, value))) or set(value) - {0, 1}:
                return 0
            vectors.append(value)
        elif isinstance(value, _COLLECTIONS) or not is_missing(value):
            return 0
    widths = set(map(len, vectors))
    # A list that is [0, 1] in every row names the labels 0 and 1, as `predict` may for a few texts.
    if len(widths) != 1 or not (is_table or any(list(vector) != [0, 1] for vector in vectors)):
        return 0
    width = widths.pop()
    return width if width > 1 else 0


def _positions(vector: Any) -> Row:
    if not isinstance(vector, _SEQUENCES):
        return None
    return tuple(position for position, value in enumerate(vector) if value)


def _row(value: Any) -> Row:
    if value is None:
        return None
    if type(value) is str:
        return (value,) if value.strip() else None
    if isinstance(value, Mapping):
        return _row(_set_keys(value))
    if isinstance(value, _COLLECTIONS):
        return tuple(dict.fromkeys(label for item in value for label in _row(item) or ()))
    if is_missing(value):
        return None
    value = value.item() if isinstance(value, np.generic) else value
    if not isinstance(value, str | int | float) or value in (np.inf, -np.inf):
        raise DataError(f"A label must be a string, a number or a boolean, not {value!r}.")
    return None if isinstance(value, str) and not value.strip() else (value,)


def _set_keys(flags: Mapping[Any, Any]) -> list[Any]:
    """The labels that a mapping such as {"billing": 1, "login": 0} sets."""
    if not all(isinstance(flag, _NUMBERS) and flag in (0, 1) for flag in flags.values()):
        raise DataError(
            f"A mapping of labels must give each label 0 or 1, but one is {flags!r}. To predict several "
            "fields, use sklearn.multioutput.MultiOutputClassifier with a column for each."
        )
    return [label for label, flag in flags.items() if flag]
