"""Choose the row to ask about, and record the user's answers."""

from collections.abc import Iterable
from contextlib import suppress
from numbers import Integral
from typing import Any

import numpy as np

from topicboost.errors import DataError, TopicBoostError
from topicboost.evaluation.lottery import RANDOM_SHARE
from topicboost.labelling.categories import Ids
from topicboost.labelling.questions import question_about
from topicboost.labelling.results import Question
from topicboost.labelling.row_labels import ANSWER
from topicboost.labelling.store import Changes, Store
from topicboost.labelling.workspace import ASKED, RANDOM, Workspace
from topicboost.review.picking import Picks

CHOSEN = "chosen"  # by the user, from a list


class Interview:
    """The questions and answers of one project. A question stands until it is answered or skipped."""

    def __init__(self, store: Store, workspace: Workspace) -> None:
        self._store, self._workspace = store, workspace
        self._answers = store.records[ANSWER]
        self._standing: tuple[str, str] | None = None  # the key of the text, and how it was chosen

    def next_question(self) -> Question | None:
        """The row that stands or else the next pick, of which every fourth is a random one."""
        workspace = self._workspace
        if workspace.picks is None or (workspace.snapshot.model is None and workspace.learning):
            with suppress(
                TopicBoostError
            ):  # Rows can be labelled with no model, and may give it what it lacks.
                workspace.retrain()
        with self._store.lock:
            view, picks = workspace.view(), workspace.picks
            is_open = ~(view.labelling.labelled | view.labelling.skipped) & view.collection.visible
            key, how = self._standing or ("", "")
            rows = [row for row in view.collection.rows_of.get(key, ()) if is_open[row]]
            if not rows:
                random = self._random_is_due()
                if picks is None or not is_open[picks.rows].any():  # The user is ahead of the model.
                    picks = workspace.picks = view.snapshot.picks(view.labelling)
                picks = Picks(*(column[is_open[picks.rows]] for column in picks))
                if not len(picks.rows):
                    return None
                place = int(np.argmax(picks.random == random))
                rows, how = [int(picks.rows[place])], RANDOM if picks.random[place] else ASKED
                self._standing = (view.collection.keys[rows[0]], how)
        return question_about(view, rows[0], how == RANDOM)

    def record(self, rows: Any, ids: Ids | None, description: str) -> None:
        """Save one answer for the texts of `rows`. None skips them. In `description`, {} names them."""
        with self._store.lock:
            view = self._workspace.view()
            rows = self.checked(rows)
            changes = {}
            for row in rows:
                key, given = view.collection.keys[row], view.labelling.of(row)
                old = self._answers.get(key)
                how = self._standing[1] if self._standing and self._standing[0] == key else CHOSEN
                if old and old["labels"] == (ids and list(ids)) and how != CHOSEN:
                    continue  # The same answer again, sent as its reply was lost.
                changes[ANSWER, key] = (old or {}) | {
                    "labels": None if ids is None else list(ids),
                    "how": old["how"] if old and how == CHOSEN else how,
                    "confirmed": None not in (ids, given) and set(ids or ()) == set(given or ()),
                    "text": view.collection.fields_of(row),
                }
                if how == RANDOM and not old and view.snapshot.model is not None:
                    chosen = view.snapshot.guesses(np.array([row])).chosen[0]
                    changes[ANSWER, key]["guess"] = view.snapshot.ids_of(chosen)
            which = f"row {rows[0] + 1:,}" if len(rows) == 1 else f"{len(rows):,} rows"
            self._store.write(changes, description.replace("{}", which, 1))

    def undo(self) -> Changes:
        """Take back the last step. If it answered a question, that question stands again."""
        with self._store.lock:
            before = dict(self._answers)
            changes = self._store.undo()
            for kind, key in changes:
                if kind == ANSWER and before[key]["how"] != CHOSEN:
                    self._standing = (key, before[key]["how"])
            return changes

    def checked(self, rows: Any) -> list[int]:
        """One row or several as a list, once it is plain that they exist and have text."""
        rows = list(rows) if isinstance(rows, Iterable) else [rows]
        collection = self._workspace.collection
        if not rows:
            raise DataError("No rows were given.")
        for row in rows:
            if not isinstance(row, Integral) or not 0 <= int(row) < collection.n_rows:
                raise DataError(f"There is no row {row!r}: they run from 0 to {collection.n_rows - 1:,}.")
            if not collection.visible[row]:
                raise DataError(f"Row {row} has no text to label.")
        return list(dict.fromkeys(map(int, rows)))

    def _random_is_due(self) -> bool:
        """Counted over the whole project, as the picks are replaced long before they are used up."""
        ways = [answer["how"] for answer in self._answers.values()]
        random = ways.count(RANDOM)
        return random < int((ways.count(ASKED) + random + 1) * RANDOM_SHARE)
