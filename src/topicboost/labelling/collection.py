"""The rows of a project's files, end to end, each with a key that finds its label again."""

import hashlib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from topicboost.corpus.label_rows import Row
from topicboost.errors import DataError
from topicboost.tables import Source
from topicboost.tables.cells import Cell, as_text
from topicboost.text.documents import Documents, as_documents

SOURCE_COLUMN, BY_MODEL = "label_source", "model"
_FIELDS = ("title", "abstract", "keywords", "text")
_KEY_BYTES = 16


@dataclass(frozen=True)
class DataFile:
    """One file, held whole, so that it may change on disk while the project is open."""

    name: str
    source: Source
    fields: dict[str, list[str]]
    labels: list[Row]
    cells: list[list[Cell]]
    notes: list[str]
    kept: bool  # whether the project file holds a copy of it

    @classmethod
    def read(cls, source: Source, name: str, kept: bool = False) -> "DataFile":
        """Read all of `source`."""
        fields: dict[str, list[str]] = defaultdict(list)
        labels: list[Row] = []
        cells: list[list[Cell]] = []
        for batch in source.batches():
            for field, texts in batch.fields.items():
                fields[field] += texts
            labels += batch.label_rows
            cells += batch.rows
        if not any(text.strip() for text in chain.from_iterable(fields.values())):
            raise DataError(f"{name} has no text to label.")
        notes = [note.replace(source.name, name) for note in source.notes()]
        if SOURCE_COLUMN in source.header:  # It is a download, in which most labels are a model's guesses.
            place = source.header.index(SOURCE_COLUMN)
            guessed = [as_text(row[place]) == BY_MODEL for row in cells]
            labels = [None if is_guess else row for row, is_guess in zip(labels, guessed, strict=True)]
            notes.append(f"Labels in {name} that a model gave, and that are not taken up: {sum(guessed):,}.")
        return cls(name, source, dict(fields), labels, cells, notes, kept)


class Collection:
    """The files' rows, followed by the labelled texts that no file holds any more.

    Those still teach the model, but are never shown or written out. `n_rows` leaves them out.
    """

    def __init__(self, files: Sequence[DataFile], labelled: Mapping[str, Mapping[str, str]]) -> None:
        """`labelled` has the fields of each text that the user has labelled, by its key."""
        self.files = list(files)
        self.n_rows = sum(len(file.cells) for file in files)
        self._fields = {
            field: [text for file in files for text in file.fields.get(field) or [""] * len(file.cells)]
            for field in _FIELDS
        }
        self.keys = list(map(_key, *self._fields.values()))
        present = set(self.keys)
        for key in (key for key in labelled if key not in present):
            self.keys.append(key)
            for field, texts in self._fields.items():
                texts.append(labelled[key].get(field, ""))
        self._fields = {name: texts for name, texts in self._fields.items() if name == "text" or any(texts)}
        self.documents: Documents = as_documents(self._fields)
        self.rows_of: dict[str, list[int]] = {}
        for row, key in enumerate(self.keys):
            self.rows_of.setdefault(key, []).append(row)

    def __len__(self) -> int:
        return len(self.keys)

    def fields_of(self, row: int) -> dict[str, str]:
        """The row's title, text and other fields, where they are not empty."""
        return {field: texts[row] for field, texts in self._fields.items() if texts[row]}

    @cached_property
    def visible(self) -> np.ndarray:
        """The mask of the rows that are in a file and have some text."""
        mask = np.arange(len(self)) < self.n_rows
        mask[self.rows_of.get(_key(), [])] = False
        return mask

    @property
    def unlabelled(self) -> np.ndarray:
        """The mask of the visible rows that have no label in their file."""
        mask = self.visible.copy()
        mask[: self.n_rows] &= [row is None for file in self.files for row in file.labels]
        return mask

    def containing(self, query: str) -> np.ndarray:
        """A row for each text that holds every word of `query`, in any case.

        Texts in which the first word starts a word come first, so that "park" finds parking before sparkling.
        """
        rows, words = self._first_copies, _folded(query).split()
        if words:
            texts, starts_word = self._searchable, re.compile(rf"(?<!\w){re.escape(words[0])}").search
            for word in words:
                rows = [row for row in rows if word in texts[row]]
            rows.sort(key=lambda row: not starts_word(texts[row]))
        return np.array(rows, np.int64)

    @cached_property
    def _first_copies(self) -> list[int]:
        return [rows[0] for rows in self.rows_of.values() if self.visible[rows[0]]]

    @cached_property
    def _searchable(self) -> list[str]:
        return [_folded(self.documents[row]) for row in range(self.n_rows)]


def _key(*fields: str) -> str:
    """A hash of a text that ignores spacing and line ends, which a spreadsheet may change when it saves."""
    text = unicodedata.normalize("NFC", " ".join(" ".join(fields).split()))
    return hashlib.blake2b(text.encode("utf-8", "surrogatepass"), digest_size=_KEY_BYTES).hexdigest()


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
