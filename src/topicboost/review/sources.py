"""Open users' files for a trained model."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from topicboost.atomic import StrPath
from topicboost.model.model import Model
from topicboost.tables import Columns, InputOptions, Source
from topicboost.tables.columns import LabelNeed
from topicboost.tables.names import distinct, is_unnamed
from topicboost.text.column_names import folded
from topicboost.text.documents import BODY, SUMMARY, TITLE, Fields


class HasColumns(Protocol):
    """A model or a set of topics, as far as it remembers its training data."""

    @property
    def about(self) -> Mapping[str, Any]:
        """The facts saved with it."""

    @property
    def fields(self) -> Fields:
        """The columns of the frame that it was fitted to."""


def open_for(
    model: Model,
    path: StrPath,
    labels: LabelNeed,
    options: InputOptions = InputOptions(),
    extra: Sequence[str] = (),
) -> Source:
    """Open `path` with the columns that the model was trained on, except for those that `options` name."""
    known = list(map(str, model.labels.names))
    return options.open(path, labels, trained=columns_of(model), known_labels=known, extra=extra)


def label_columns(source: Source, model: Model | None = None) -> tuple[list[str], list[str]]:
    """The columns in which a user should type labels, and those of them that `source` does not have yet."""
    present = set(map(folded, source.header))
    wanted = list(source.columns.labels)
    if not wanted:
        trained = columns_of(model).labels if model else ()
        wanted = [name for name in trained if not is_unnamed(name) and folded(name) not in present]
    wanted = wanted or ["label"]
    own = set(map(folded, distinct(source.header))) if source.columns.labels else set()
    return wanted, [name for name in wanted if folded(name) not in own]


def columns_of(model: HasColumns) -> Columns:
    """The columns of the file, or else of the data frame, that the model was trained on."""
    if "columns" in model.about:
        return Columns.from_json(model.about["columns"])
    titles, summaries, bodies = (
        [name for name, own in model.fields if own == part] for part in (TITLE, SUMMARY, BODY)
    )
    if not bodies:
        return Columns(tuple(titles + summaries))
    abstract, keywords, *_ = (*summaries, None, None)
    return Columns((*titles[1:], *summaries[2:], *bodies), next(iter(titles), None), (), abstract, keywords)
