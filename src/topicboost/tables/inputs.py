"""Opening users' inputs with the options that they gave."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from topicboost.atomic import StrPath
from topicboost.errors import DataError, SettingError
from topicboost.tables.columns import Columns, LabelNeed, Request
from topicboost.tables.decoding import check_encoding
from topicboost.tables.labels import label_key
from topicboost.tables.notes import quoted
from topicboost.tables.source import Source

_TYPED_SEPARATORS = {"\\t": "\t", "\\n": "\n", "": "none"}


class Input(NamedTuple):
    """One opened input of a command that learns."""

    source: Source
    labelled: bool = True  # False: ignore any labels that it has


@dataclass(frozen=True)
class InputOptions:
    """How to read files. The fields are the options of `topicboost.read`, with columns as strings.

    Examples
    --------
    >>> InputOptions(label=("3",)).open("examples/tickets.csv", "required").columns.labels
    ('label',)
    """

    text: tuple[str, ...] = ()
    label: tuple[str, ...] = ()
    title: str | None = None
    separator: str | None = None
    exact_labels: bool = False
    sheet: str | None = None
    encoding: str | None = None

    def open(
        self,
        path: StrPath,
        labels: LabelNeed,
        *,
        trained: Columns | None = None,
        known_labels: Sequence[str] = (),
        extra: Sequence[str] = (),
    ) -> Source:
        """Open a file, a folder or "-", and settle its columns.

        The options win over `trained`, the columns that a model was trained on. `known_labels`, the model's
        labels, help to find a label column that has another name or none. Batches get the columns `extra`.
        """
        source = self._open(path, labels, trained, known_labels, extra)
        _check_matched([source])
        return source

    def open_inputs(
        self,
        paths: Sequence[StrPath],
        unlabelled: Sequence[StrPath] = (),
        labels: LabelNeed = "required",
        extra: Sequence[str] = (),
    ) -> list[Input]:
        """Open every input before any is read, so that mistakes show at once. The first sets the columns."""
        if not paths:
            raise SettingError("Name at least one file or folder of documents.")
        first = self._open(paths[0], labels, None, (), extra)
        # Unless labels are required, a later file may lack them. The first has shown the name to be right.
        later = self if labels == "required" or first.unmatched else replace(self, label=())
        sources = [first, *(later._open(path, labels, first.columns, (), extra) for path in paths[1:])]
        _check_matched(sources)
        pool = [replace(self, label=())._open(path, "none", first.columns, (), ()) for path in unlabelled]
        return [*map(Input, sources), *(Input(source, labelled=False) for source in pool)]

    def _open(
        self,
        path: StrPath,
        labels: LabelNeed,
        trained: Columns | None,
        known: Sequence[str],
        extra: Sequence[str],
    ) -> Source:
        if self.encoding is not None:
            check_encoding(self.encoding)
        separator = None if self.separator is None else _TYPED_SEPARATORS.get(self.separator, self.separator)
        chosen = Columns(self.text, self.title, self.label, separator=separator)
        keys = frozenset(label_key(str(label)) for label in known)
        request = Request(
            labels,
            chosen,
            trained or Columns(),
            keys,
            tuple(extra),
            self.encoding,
            self.sheet,
            self.exact_labels,
        )
        return Source(path, request)


def _check_matched(sources: list[Source]) -> None:
    """Lines and folders have no columns to choose from, so a named one must be in a table beside them."""
    if all(source.unmatched for source in sources):
        first = sources[0]
        raise DataError(
            f"{first.name} has no column {quoted(first.unmatched)} for that role: it reads as "
            f"{first.format}, with the columns {quoted(first.header)}. Leave the option out."
        )
