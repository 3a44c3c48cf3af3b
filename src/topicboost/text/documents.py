"""Whatever a user passes as `texts`, as one list of strings with the fields in a known order."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from topicboost import limits
from topicboost.errors import DataError, MissingTextWarning
from topicboost.text.column_names import folded, sides_of

Label = str | int | float | bool
TITLE, SUMMARY, BODY = range(3)
Fields = tuple[tuple[str, int], ...]
"""Column names, each with the part of a document that it holds."""

_PART_OF_SIDE = {"title": TITLE, "abstract": SUMMARY, "keywords": SUMMARY}
_STANDARD_NAMES = {"title", "abstract", "keywords", "text"}
OPENING_CHARACTERS = 2_000  # More than an encoder reads of a text.
BATCH_CHARACTERS, _BATCH_DOCUMENTS = 250_000, 2_000  # as much as a core's cache holds


@dataclass(frozen=True)
class Documents:
    """Each document is `width` strings in a row: its body alone, or its title, summary and body."""

    parts: list[str]
    width: int = 1
    fields: Fields = ()

    def __len__(self) -> int:
        return len(self.parts) // self.width

    def __getitem__(self, index: int) -> str:
        """One document as it reads, with a line break after each field."""
        return "\n".join(filter(None, self.parts[index * self.width : (index + 1) * self.width]))

    def openings(self) -> list[str]:
        """The start of each document, which is what a corpus keeps and an encoder reads."""
        texts = self.parts if self.width == 1 else map(self.__getitem__, range(len(self)))
        return [text[:OPENING_CHARACTERS] for text in texts]

    def take(self, indexes: Iterable[int]) -> "Documents":
        """The documents at `indexes`."""
        rows = (self.parts[index * self.width : (index + 1) * self.width] for index in indexes)
        return Documents([part for row in rows for part in row], self.width, self.fields)

    def batches(
        self, characters: int = BATCH_CHARACTERS, documents: int = _BATCH_DOCUMENTS
    ) -> list["Documents"]:
        """Runs of documents of about the given size; by default, one that a core's cache holds."""
        if len(self) <= 1:
            limits.check_document(sum(map(len, self.parts)))
            return [self]
        lengths = np.fromiter(map(len, self.parts), np.int64, len(self.parts))
        sizes = lengths.reshape(-1, self.width).sum(axis=1)
        limits.check_document(int(sizes.max()))
        sizes = np.maximum(sizes, characters // documents)
        batch = (np.cumsum(sizes) - sizes) // characters  # By where each starts, so a batch is not cut again.
        cuts = [0, *(np.flatnonzero(np.diff(batch)) + 1).tolist(), len(self)]
        return [
            Documents(self.parts[start * self.width : end * self.width], self.width, self.fields)
            for start, end in pairwise(cuts)
        ]


def is_missing(value: Any) -> bool:
    """True for None and for the NaN, NaT and NA of NumPy and pandas."""
    return value is None or type(value).__name__ == "NAType" or bool(value != value)


def as_list(values: Any, name: str) -> list[Any]:
    """A list, array, pandas or Polars column, or other iterable, as a list of Python values."""
    if type(values) is list:
        return values
    if isinstance(values, str | bytes):
        raise DataError(
            f"{name} must be a list, with one item for each document. For one, pass [{name[:-1]}]."
        )
    if hasattr(values, "to_list"):
        return values.to_list()
    if isinstance(values, np.ndarray):
        return (values[:, 0] if values.shape[1:] == (1,) else values).tolist()
    if not isinstance(values, Iterable) or isinstance(values, set | frozenset) or hasattr(values, "nnz"):
        raise DataError(f"{name} must be a list, an array or a column, not {type(values).__name__}.")
    return list(values)


def _strings(values: Any) -> list[str]:
    values = as_list(values, "texts")
    if set(map(type, values)) <= {str}:
        return values
    for value in values:
        if isinstance(value, Iterable) and not isinstance(value, str):
            raise DataError(f"Each text must be a string, but one is of type {type(value).__name__}.")
    if missing := sum(map(is_missing, values)):
        warnings.warn(
            f"Missing texts, read as empty documents: {missing:,}.", MissingTextWarning, stacklevel=2
        )
    return ["" if is_missing(value) else str(value) for value in values]


def column_names(texts: Any) -> list[Any] | None:
    """The names of the fields in a frame or mapping; None for texts in any other form."""
    if type(texts) is list:  # the usual case, for which the checks below are slow
        return None
    if isinstance(texts, Mapping):
        return list(texts)
    return list(texts.columns) if hasattr(texts, "columns") else None


def as_documents(texts: Any, trained: Fields | None = None) -> Documents:
    """Read strings, or a frame or mapping of fields. From a frame, take the columns `trained` on."""
    if isinstance(texts, Documents):
        return texts
    names = column_names(texts)
    if names is None:
        return Documents(_strings(texts))
    found = {folded(name): name for name in names}
    fields = _fields(names, trained)
    columns = [(_strings(texts[found[folded(name)]]), part) for name, part in fields]
    if len({len(strings) for strings, _ in columns}) > 1:
        raise DataError(f"The fields {names} differ in length.")
    if len(columns) == 1:
        return Documents(columns[0][0], 1, fields)
    parts = [""] * (3 * len(columns[0][0]))
    for part in (TITLE, SUMMARY, BODY):
        if group := [strings for strings, own in columns if own == part]:
            joined = ("\n\n".join(filter(None, row)) for row in zip(*group, strict=True))
            parts[part::3] = group[0] if len(group) == 1 else joined
    return Documents(parts, 3, fields)


def _fields(names: list[Any], trained: Fields | None) -> Fields:
    """The columns `trained` on if they are there, or else the columns by their names where that is safe."""
    given = set(map(folded, names))
    if len(given) == len(names) > 0:
        if trained and all(folded(name) in given for name, _ in trained):
            return trained
        is_standard = "text" in given and given <= _STANDARD_NAMES
        if trained is None or is_standard or (len(names) == 1 and not trained):
            parts = {place: _PART_OF_SIDE[side] for place, side in sides_of(names).items()}
            return tuple((str(name), parts.get(place, BODY)) for place, name in enumerate(names))
    wanted = [name for name, _ in trained or ()] or ["text"]
    raise DataError(f"The documents need the columns {wanted}, each once, but have {names}.")
