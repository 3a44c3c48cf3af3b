"""Whatever a user passes as `labels`, as a tuple of labels for each document."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from topicboost import limits
from topicboost.errors import DataError
from topicboost.text.documents import as_list, is_missing

Row = tuple[Any, ...] | None
_COLLECTIONS = (list, tuple, set, frozenset, np.ndarray)


def is_indicator(labels: Any) -> bool:
    """Whether `labels` is a 0/1 matrix with a column for each class."""
    shape: tuple[int, ...] = getattr(labels, "shape", ())
    if len(shape) != 2 or shape[1] < 2:
        return False
    return bool(hasattr(labels, "toarray") or np.isin(np.asarray(labels), (0, 1)).all())


def label_rows(labels: Any) -> tuple[list[Row], bool]:
    """Each document's labels, or None if it is unlabelled; and whether they came as collections."""
    if is_indicator(labels):
        matrix = labels.toarray() if hasattr(labels, "toarray") else np.asarray(labels)
        return [tuple(np.flatnonzero(row).tolist()) for row in matrix], True
    values = as_list(np.asarray(labels) if hasattr(labels, "columns") else labels, "labels")
    multilabel = any(isinstance(value, _COLLECTIONS) for value in values)
    return list(map(_row, values)), multilabel


def classes_of(rows: Iterable[Row]) -> list[Any]:
    """The distinct labels of all rows, sorted."""
    labels = list(dict.fromkeys(label for row in rows for label in row or ()))
    limits.check_labels(len(labels))
    if len({isinstance(label, str) for label in labels}) > 1:
        raise DataError(f"The labels mix strings and numbers: {labels[:10]}. Mark a missing one with None.")
    return sorted(labels)


def _row(value: Any) -> Row:
    if isinstance(value, _COLLECTIONS):
        return tuple(dict.fromkeys(label for item in value for label in _row(item) or ()))
    if type(value) is not str and is_missing(value):
        return None
    value = value.item() if isinstance(value, np.generic) else value
    if not isinstance(value, str | int | float) or value in (np.inf, -np.inf):
        raise DataError(f"A label must be a string, a number or a boolean, not {value!r}.")
    return None if isinstance(value, str) and not value.strip() else (value,)
