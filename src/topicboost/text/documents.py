"""Whatever a user passes as `texts`, as one list of strings with the fields in a known order."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from topicboost import limits
from topicboost.errors import DataError

_PART_OF_FIELD = {
    **dict.fromkeys(("title", "headline", "subject", "标题"), 0),
    **dict.fromkeys(("abstract", "summary", "keywords", "摘要", "关键词"), 1),
}
_BODY = 2
_BATCH_CHARACTERS = 250_000
_BATCH_DOCUMENTS = 2_000


@dataclass(frozen=True)
class Documents:
    """Each document is `width` strings in a row: its body alone, or its title, summary and body."""

    parts: list[str]
    width: int = 1
    fields: tuple[str, ...] = ()
    missing: int = 0

    def __len__(self) -> int:
        return len(self.parts) // self.width

    def __getitem__(self, index: int) -> str:
        """One document as it reads, with a line break after each field."""
        return "\n".join(filter(None, self.parts[index * self.width : (index + 1) * self.width]))

    def take(self, indexes: Iterable[int]) -> "Documents":
        rows = (self.parts[index * self.width : (index + 1) * self.width] for index in indexes)
        return Documents([part for row in rows for part in row], self.width, self.fields)

    def batches(
        self, characters: int = _BATCH_CHARACTERS, documents: int = _BATCH_DOCUMENTS
    ) -> list["Documents"]:
        """Runs of documents of about the given size; by default, one that a core's cache holds."""
        if len(self) <= 1:
            limits.check_document(sum(map(len, self.parts)))
            return [self]
        sizes = np.fromiter(map(len, self.parts), np.int64, len(self.parts)).reshape(-1, self.width).sum(axis=1)
        limits.check_document(int(sizes.max()))
        batch = np.cumsum(np.maximum(sizes, characters // documents)) // characters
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
        raise DataError(f"{name} must be a list, with one item for each document. For one, pass [{name[:-1]}].")
    if hasattr(values, "to_list"):
        return values.to_list()
    if isinstance(values, np.ndarray):
        return (values[:, 0] if values.shape[1:] == (1,) else values).tolist()
    if not isinstance(values, Iterable) or isinstance(values, set | frozenset) or hasattr(values, "nnz"):
        raise DataError(f"{name} must be a list, an array or a column, not {type(values).__name__}.")
    return list(values)


def _strings(values: Any) -> tuple[list[str], int]:
    """The values as strings, and how many were missing."""
    values = as_list(values, "texts")
    if set(map(type, values)) <= {str}:
        return values, 0
    for value in values:
        if isinstance(value, Iterable) and not isinstance(value, str):
            raise DataError(f"Each text must be a string, but one is of type {type(value).__name__}.")
    missing = [is_missing(value) for value in values]
    return ["" if gap else str(value) for value, gap in zip(values, missing, strict=True)], sum(missing)


def as_documents(texts: Any, fields: Sequence[str] = ()) -> Documents:
    """Read strings, or a frame or mapping of fields. From a frame, take `fields` if a model names any."""
    if isinstance(texts, Documents):
        return texts
    if type(texts) is list or not (isinstance(texts, Mapping) or hasattr(texts, "columns")):
        strings, missing = _strings(texts)
        return Documents(strings, missing=missing)
    found = {str(name): name for name in (texts if isinstance(texts, Mapping) else texts.columns)}
    names = tuple(fields or found)
    if not names or not set(names) <= set(found):
        raise DataError(f"The documents need the columns {list(names) or ['text']}, but have {list(found)}.")
    columns = {name: _strings(texts[found[name]]) for name in names}
    sizes = {len(strings) for strings, _ in columns.values()}
    if len(sizes) > 1:
        raise DataError(f"The fields {list(names)} differ in length.")
    missing = sum(count for _, count in columns.values())
    if len(names) == 1:
        return Documents(columns[names[0]][0], 1, names, missing)
    parts = [""] * (3 * sizes.pop())
    for part in range(3):
        group = [columns[name][0] for name in names if _PART_OF_FIELD.get(name.strip().lower(), _BODY) == part]
        if group:
            parts[part::3] = group[0] if len(group) == 1 else map("\n\n".join, zip(*group, strict=True))
    return Documents(parts, 3, names, missing)
