"""What the page can ask for. Each request is a class, which checks its JSON and calls the project."""

from typing import Any, ClassVar

from pydantic import Field
from typing_extensions import override

from topicboost.errors import DataError
from topicboost.labelling.project import LabellingProject
from topicboost.server.messages import StrictRequest

_MOST_ROWS = 2_000  # in one list


class Action(StrictRequest):
    """A request. Its reply holds the result of `run`, and the project's state after it."""

    changes: ClassVar[bool] = False

    def run(self, project: LabellingProject) -> Any:
        """Nothing: the page asks only for the state."""


class ListTopics(Action):
    """The collection's topics."""

    n_topics: int | None = Field(None, ge=2, le=200)

    @override
    def run(self, project: LabellingProject) -> Any:
        return project.topics(self.n_topics or "auto")


class NextQuestion(Action):
    """The row to label."""

    @override
    def run(self, project: LabellingProject) -> Any:
        return project.next_question()


class Search(Action):
    """Rows by their words, category and source."""

    query: str = Field(max_length=500)
    category: str | None
    source: str | None
    n: int = Field(le=_MOST_ROWS)

    @override
    def run(self, project: LabellingProject) -> Any:
        return project.search(self.query, category=self.category, source=self.source, n=self.n)


class WholeText(Action):
    """All of one row's text."""

    row: int

    @override
    def run(self, project: LabellingProject) -> Any:
        return project.text(self.row)


class ListDoubts(Action):
    """The labels that are probably wrong."""

    @override
    def run(self, project: LabellingProject) -> Any:
        return project.doubtful_labels()


class ListUnfamiliar(Action):
    """The groups of rows that may be missing categories."""

    @override
    def run(self, project: LabellingProject) -> Any:
        return project.unfamiliar_groups()


class Change(Action):
    """A request that only the project's one active tab may make."""

    changes = True


class LabelRows(Change):
    """Label rows or, with no `labels`, skip them."""

    rows: list[int] = Field(max_length=_MOST_ROWS)
    labels: list[str] | None

    @override
    def run(self, project: LabellingProject) -> None:
        if self.labels is None:
            project.skip(self.rows)
        else:
            project.label(self.rows, self.labels)


class Undo(Change):
    """Take back a step. Its number keeps a repeated request from taking back another."""

    step: int

    @override
    def run(self, project: LabellingProject) -> Any:
        with project._store.lock:
            last = project._store.last_step
            if last is None or last.number != self.step:
                raise DataError("That step is no longer the last one, so nothing was undone.")
            return project.undo()


class AddCategory(Change):
    """Add a category, or keywords to one."""

    name: str
    keywords: list[str] = Field(default_factory=list)

    @override
    def run(self, project: LabellingProject) -> Any:
        project.categories.add(self.name, self.keywords)
        return project.categories._names()[project.categories._id_of(" ".join(self.name.split()))]


class EditCategory(Change):
    """Rename a category, and replace its keywords."""

    name: str
    new_name: str
    keywords: list[str]

    @override
    def run(self, project: LabellingProject) -> None:
        project.categories.edit(self.name, self.new_name, self.keywords)


class MergeCategory(Change):
    """Merge one category into another."""

    name: str
    into: str

    @override
    def run(self, project: LabellingProject) -> None:
        project.categories.merge(self.name, self.into)


class DeleteCategory(Change):
    """Delete a category."""

    name: str

    @override
    def run(self, project: LabellingProject) -> None:
        project.categories.delete(self.name)


class SetMultilabel(Change):
    """Allow several categories a row, or only one."""

    allowed: bool

    @override
    def run(self, project: LabellingProject) -> None:
        project.multilabel = self.allowed


class RemoveFile(Change):
    """Remove a file that was added on the page."""

    name: str

    @override
    def run(self, project: LabellingProject) -> None:
        project.files.remove(self.name)


ACTIONS: dict[str, type[Action]] = {
    "state": Action,
    "topics": ListTopics,
    "next": NextQuestion,
    "search": Search,
    "text": WholeText,
    "doubts": ListDoubts,
    "unfamiliar": ListUnfamiliar,
    "label": LabelRows,
    "undo": Undo,
    "add-category": AddCategory,
    "edit-category": EditCategory,
    "merge-category": MergeCategory,
    "delete-category": DeleteCategory,
    "multilabel": SetMultilabel,
    "remove-file": RemoveFile,
}
