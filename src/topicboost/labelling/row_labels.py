"""Each row's label as it stands: the user's answer for its text, or else the label in its file."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from topicboost import limits
from topicboost.labelling.categories import CategorySet, Ids
from topicboost.labelling.collection import Collection
from topicboost.tables import merge_spellings

ANSWER = "answer"
_NONE = 0  # the code of a row with no label


class Labelling(NamedTuple):
    """All rows' labels at one moment. Rows that share a set of labels share a code."""

    codes: np.ndarray
    sets: list[Ids | None]  # the categories of each code; None for unlabelled
    by_user: np.ndarray  # whether the user answered or skipped the row
    skipped: np.ndarray

    @property
    def labelled(self) -> np.ndarray:
        """The mask of the rows that have a label."""
        return np.array([ids is not None for ids in self.sets])[self.codes]

    @property
    def multilabel(self) -> bool:
        """Whether any row has several labels, or is labelled as having none."""
        return bool(np.array([ids is not None and len(ids) != 1 for ids in self.sets])[self.codes].any())

    def of(self, row: int) -> Ids | None:
        """One row's categories."""
        return self.sets[self.codes[row]]

    def having(self, category: str) -> np.ndarray:
        """The mask of the rows that are labelled with `category`."""
        return np.array([category in (ids or ()) for ids in self.sets])[self.codes]

    def counts(self, rows: np.ndarray) -> Counter[str]:
        """How many of `rows` each category has."""
        counts: Counter[str] = Counter()
        for ids, count in zip(self.sets, np.bincount(self.codes[rows]).tolist(), strict=False):
            counts.update(dict.fromkeys(ids or (), count))
        return counts


class RowLabels:
    """Keeps the rows' labels in arrays, so that an answer costs the same in a collection of any size."""

    def __init__(self, collection: Collection, categories: CategorySet, answers: Mapping[str, Any]) -> None:
        self._collection, self._categories, self._answers = collection, categories, answers
        self._code_of: dict[Ids | None, int] = {None: _NONE}
        self._from_files = np.full(len(collection), _NONE, np.int32)
        self._answered = np.full(len(collection), -1, np.int32)
        self._take_up_files()
        self.update(answers)

    def _take_up_files(self) -> None:
        """Make a category of each label that the files hold."""
        files = self._collection.files
        rows = [row for file in files for row in file.labels]
        written = Counter(label for row in filter(None, rows) for label in row)
        exact = files[0].source.exact_labels
        spelling = merge_spellings(written, exact)
        names = sorted(set(spelling.values()))
        limits.check_labels(len(names))
        ids = self._categories._take_up(dict.fromkeys(names, ()), exact)
        codes = {
            row: self._code(None if row is None else [ids[spelling[label]] for label in row])
            for row in dict.fromkeys(rows)
        }
        self._from_files[: len(rows)] = [codes[row] for row in rows]

    def update(self, keys: Iterable[str]) -> None:
        """Follow a change to the answers for these texts."""
        for key in keys:
            answer = self._answers.get(key)
            code = -1 if answer is None else self._code(answer["labels"])
            self._answered[self._collection.rows_of.get(key, [])] = code

    def now(self) -> Labelling:
        """The labels, with each merged category replaced by what it became."""
        by_user = self._answered >= 0
        # A row whose only categories were deleted is unlabelled, unlike one that was answered "none".
        sets = [ids and (self._categories._current(ids) or None) for ids in self._code_of]
        codes = np.where(by_user, self._answered, self._from_files)
        return Labelling(codes, sets, by_user, self._answered == _NONE)

    def _code(self, ids: Iterable[str] | None) -> int:
        return self._code_of.setdefault(None if ids is None else tuple(ids), len(self._code_of))
