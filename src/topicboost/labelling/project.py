"""The labelling project, which the page and Python programs both work through."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from topicboost.atomic import StrPath, check_output
from topicboost.ensemble.categories import as_categories
from topicboost.errors import DataError, SettingError
from topicboost.frames import ResultList
from topicboost.labelling import export, grouping, opening
from topicboost.labelling.asking import Interview
from topicboost.labelling.categories import CategorySet
from topicboost.labelling.doubts import doubtful_labels
from topicboost.labelling.files import FileSet
from topicboost.labelling.opening import SETTING
from topicboost.labelling.results import Doubt, ListedRow, ProjectStatus, Question, RowGroup
from topicboost.labelling.row_labels import ANSWER
from topicboost.labelling.stopping import status_of
from topicboost.labelling.store import Store
from topicboost.labelling.views import SOURCES
from topicboost.labelling.workspace import ASKED, RANDOM, Workspace
from topicboost.model.model import Model
from topicboost.pretrained import check_choice
from topicboost.report import write_report
from topicboost.review.suggestions import check_how_many


class LabellingProject:
    """Label the rows of some files with a model that learns from each answer.

    Each change is on disk when its method returns. Labels go with a row's text and not with its place, so the
    files may be sorted or extended before the project is opened again. They are never written to.

    Parameters
    ----------
    data : str, path or sequence of them
        Tables or folders of documents. Labels that they hold are taken up.
    project : str or path, optional
        The project file, which is made if need be. By default, `NAME.labels.sqlite` beside the first file.
    categories : list or dict, optional
        Names to start from, or a dict from each name to its keywords or a description.
    pretrained : str, path or object, optional
        A sentence encoder, as for `TopicBoostClassifier`.
    background : bool, default=False
        Whether a thread retrains the model after each change. Otherwise, call `retrain`.
    **reading
        How to read the files, as for `read`: `text`, `label`, `title`, `sheet` and so on.

    Attributes
    ----------
    path : Path
        The project file.
    categories : CategorySet
        The categories, with methods to add, edit, merge and delete them.
    files : FileSet
        The names of the data files, with methods to add and remove one.

    Examples
    --------
    >>> from topicboost import LabellingProject
    >>> start = {"billing": ["invoice", "charged"], "delivery": ["parcel", "courier"]}
    >>> with LabellingProject("examples/new_tickets.csv", "new.sqlite", categories=start) as project:
    ...     question = project.next_question()
    ...     project.label(question.row, "billing")
    ...     project.export("labelled.csv")
    ...     project.status().by_user
    1
    """

    def __init__(
        self,
        data: StrPath | Sequence[StrPath],
        project: StrPath | None = None,
        *,
        categories: Any = None,
        pretrained: Any = None,
        background: bool = False,
        **reading: Any,
    ) -> None:
        self._data = [data] if isinstance(data, str | os.PathLike) else list(data)
        options = opening.input_options(reading)
        listed = as_categories(() if categories is None else categories)
        if pretrained is not None:
            check_choice(pretrained)
        self.path: Path = opening.project_path(self._data, project)
        is_new = not self.path.exists()
        self._store = Store(self.path)
        try:
            self.categories = CategorySet(self._store)
            self.categories._take_up({str(name): keywords for name, keywords in listed.items()})
            self._workspace = Workspace(self._store, self.categories, pretrained)
            self.files = FileSet(self._store, self._workspace, self._data, options)
        except BaseException:
            self._store.close()
            if is_new:
                self.path.unlink(missing_ok=True)
            raise
        self._interview = Interview(self._store, self._workspace)
        if background:
            self._workspace.start()

    @property
    def multilabel(self) -> bool:
        """Whether a row may have several categories, or none. Set it to allow that."""
        allowed = self._store.records[SETTING].get("multilabel", False)
        return allowed or self._workspace.view().labelling.multilabel

    @multilabel.setter
    def multilabel(self, allowed: bool) -> None:
        if not allowed and self._workspace.view().labelling.multilabel:
            raise SettingError("Some rows have several categories, or none. Give each of them one first.")
        step = "Allowed several categories a row" if allowed else "Allowed one category a row"
        self._store.write({(SETTING, "multilabel"): bool(allowed) or None}, step)

    def topics(self, n_topics: int | str = "auto") -> ResultList[RowGroup]:
        """Find what the rows are about, as `n_topics` groups with those that are alike side by side."""
        return ResultList(grouping.collection_topics(self._workspace.view(), n_topics))

    def next_question(self) -> Question | None:
        """Give the row most worth labelling, or None if none is left. It stands until it is answered."""
        return self._interview.next_question()

    def label(self, rows: int | Sequence[int], labels: str | Sequence[str]) -> None:
        """Label rows, and all copies of their texts.

        Parameters
        ----------
        rows : int or sequence of int
            Places among the rows of all files, from 0.
        labels : str or sequence of str
            A category or, in a multi-label project, any number of them.
        """
        names = [labels] if isinstance(labels, str) else list(labels)
        with self._store.lock:
            ids = tuple(dict.fromkeys(map(self.categories._id_of, names)))
            if len(ids) != 1 and not self.multilabel:
                raise SettingError("Each row takes one category, unless the project is set to multi-label.")
            shown = ", ".join(f"“{name}”" for name in names) or "with no category"
            self._interview.record(rows, ids, f"Labelled {{}} {shown}")

    def skip(self, rows: int | Sequence[int]) -> None:
        """Leave `rows` to the model, and ask about them no more. Any label that they have is removed."""
        self._interview.record(rows, None, "Skipped {}")

    def undo(self) -> str:
        """Take back the last change to labels or categories, and return its description."""
        with self._store.lock:
            step = self._store.last_step
            self._interview.undo()
            return step.description if step else ""

    def search(
        self, query: str = "", *, category: str | None = None, source: str | None = None, n: int = 50
    ) -> tuple[ResultList[ListedRow], int]:
        """Find rows, with no text twice.

        Parameters
        ----------
        query : str, optional
            Words that the text must hold, in any case and order.
        category : str, optional
            A label that the rows must have. The model's come first, from the surest.
        source : {"user", "file", "model", "skipped"}, optional
            Who labelled them.
        n : int, default=50
            The most rows to list.

        Returns
        -------
        rows : ResultList of ListedRow
        total : int
            How many match in all.
        """
        check_how_many(n)
        if source not in (None, *SOURCES):
            raise SettingError(f"source must be one of {', '.join(SOURCES)}, not {source!r}.")
        view = self._workspace.view()
        rows = view.search(query, None if category is None else self.categories._id_of(category), source)
        return ResultList(view.listed(rows[:n])), len(rows)

    def text(self, row: int) -> str:
        """Give the whole text of a row."""
        return self._workspace.collection.documents[self._interview.checked(row)[0]]

    def status(self) -> ProjectStatus:
        """Count the labels, and say how accurate the model is and whether more labels still pay."""
        workspace = self._workspace
        with self._store.lock:
            answers = workspace.count_answers(ASKED, RANDOM)
            return status_of(workspace.view(), answers, self._store, workspace.learning)

    def retrain(self) -> Model | None:
        """Bring the model up to date and return it. There is none with fewer than two categories."""
        return self._workspace.retrain().snapshot.model

    def doubtful_labels(self) -> ResultList[Doubt]:
        """List the labels that are most likely wrong. To keep one off the list, give it again."""
        view = self._workspace.retrain()
        with self._store.lock:
            confirmed = {key for key, answer in self._store.records[ANSWER].items() if answer["confirmed"]}
        return ResultList(doubtful_labels(view, confirmed))

    def unfamiliar_groups(self) -> ResultList[RowGroup]:
        """Group the rows that are least like the labelled ones. Each group may be a missing category."""
        return ResultList(grouping.unfamiliar_groups(self._workspace.retrain()))

    def export(self, path: StrPath) -> None:
        """Write every row with its `label`, `label_source` and `confidence`, as .xlsx, .csv or the like."""
        check_output(path, [*self._data, self.path])
        export.write_table(self._workspace.retrain(), path, self.multilabel)

    def save_model(self, path: StrPath) -> None:
        """Write the up-to-date model, for `load` and the other commands."""
        check_output(path, [*self._data, self.path])
        _required(self.retrain()).save(path)

    def write_report(self, path: StrPath) -> None:
        """Write the HTML report on the up-to-date model and all rows."""
        check_output(path, [*self._data, self.path])
        view = self._workspace.retrain()
        documents = view.collection.documents.take(range(view.collection.n_rows))
        write_report(_required(view.snapshot.model), documents, path=path, title=", ".join(self.files))

    def close(self) -> None:
        """Let go of the project file. Everything is saved already."""
        self._store.close()
        self._workspace.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


def _required(model: Model | None) -> Model:
    if model is None:
        raise DataError("There is no model yet. Add at least two categories.")
    return model
