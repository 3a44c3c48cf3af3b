"""Rows with their labels as the user sees them: the user's, the file's or the model's."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from topicboost.labelling.categories import Ids
from topicboost.labelling.collection import BY_MODEL, Collection
from topicboost.labelling.results import ListedRow
from topicboost.labelling.row_labels import Labelling
from topicboost.labelling.snapshot import Snapshot
from topicboost.report import mail

BY_USER, BY_FILE, SKIPPED = "user", "file", "skipped"
SOURCES = (BY_USER, BY_FILE, BY_MODEL, SKIPPED)
_LINE_CHARACTERS = 300
_READ_CHARACTERS = 10_000  # of a field, for its line. A mail's headers may come first.


@dataclass(frozen=True)
class View:
    """The labels as they stand, with the latest model, which may be a little older than they are."""

    collection: Collection
    labelling: Labelling
    names: dict[str, str]
    current: Callable[[Iterable[str]], Ids]  # what categories have become
    snapshot: Snapshot

    def named(self, ids: Iterable[str]) -> list[str]:
        """The names that these categories now have."""
        return [self.names[key] for key in self.current(ids) if key in self.names]

    def line(self, row: int) -> str:
        """The row's opening, on one line."""
        fields = self.collection.fields_of(row).values()
        text = " — ".join(mail.one_line(field[:_READ_CHARACTERS]) for field in fields)
        return text if len(text) <= _LINE_CHARACTERS else f"{text[:_LINE_CHARACTERS]}…"

    def final_labels(self, rows: np.ndarray) -> list[tuple[list[str], str, float | None]]:
        """Each row's labels, their source, and the confidence if they are the model's."""
        labelling, snapshot = self.labelling, self.snapshot
        found: list[tuple[list[str], str, float | None]] = [([], "", None)] * len(rows)
        labelled = labelling.labelled[rows]
        names = [self.named(ids or ()) for ids in labelling.sets]
        for place in np.flatnonzero(labelled).tolist():
            row = rows[place]
            found[place] = (names[labelling.codes[row]], BY_USER if labelling.by_user[row] else BY_FILE, None)
        guessed = np.flatnonzero(~labelled & self.collection.visible[rows])
        if snapshot.model is not None and len(guessed):
            guesses = snapshot.guesses(rows[guessed])
            packed = np.packbits(guesses.chosen, axis=1)
            known: dict[bytes, list[str]] = {}
            for number, place in enumerate(guessed.tolist()):
                if (key := packed[number].tobytes()) not in known:
                    known[key] = self.named(snapshot.ids_of(guesses.chosen[number]))
                found[place] = (known[key], BY_MODEL, float(guesses.confidences[number]))
        return found

    def listed(self, rows: Sequence[int] | np.ndarray) -> list[ListedRow]:
        """These rows for a list."""
        rows = np.asarray(rows, np.int64)
        labels = self.final_labels(rows)
        return [ListedRow(row, self.line(row), *own) for row, own in zip(rows.tolist(), labels, strict=True)]

    def search(self, query: str, category: str | None, source: str | None) -> np.ndarray:
        """The rows that match. Within a category, the model's come first, from the surest."""
        rows, labelling = self.collection.containing(query), self.labelling
        labelled = labelling.labelled
        if source is not None:
            masks = {
                BY_USER: labelled & labelling.by_user,
                BY_FILE: labelled & ~labelling.by_user,
                BY_MODEL: ~labelled,
                SKIPPED: labelling.skipped,
            }
            rows = rows[masks[source][rows]]
        if category is None:
            return rows
        given, guessed = rows[labelling.having(category)[rows]], rows[~labelled[rows]]
        if self.snapshot.model is None or not len(guessed):
            return given
        columns = [category in self.current([key]) for key in self.snapshot.ids]
        chosen, sure = self.snapshot.guesses(guessed)
        places = np.flatnonzero(chosen[:, columns].any(axis=1))
        return np.concatenate([guessed[places[np.argsort(-sure[places], kind="stable")]], given])
