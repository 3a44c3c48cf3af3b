"""Opening users' inputs with the options that they gave."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from topicboost.atomic import StrPath
from topicboost.errors import SettingError
from topicboost.tables.columns import Columns, LabelNeed
from topicboost.tables.decoding import check_encoding
from topicboost.tables.labels import label_key
from topicboost.tables.source import Source
from topicboost.tables.table import Request

_TYPED_SEPARATORS: dict[str | None, str] = {"\\t": "\t", "\\n": "\n", "": "none"}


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
        return Source(path, replace(self._request(labels, known_labels, extra), trained=trained or Columns()))

    def open_inputs(
        self,
        paths: Sequence[StrPath],
        unlabelled: Sequence[StrPath] = (),
        labels: LabelNeed = "required",
        known_labels: Iterable[str] = (),
    ) -> list[Input]:
        """Open every input before any is read, so that mistakes show at once. The first sets the columns."""
        if not paths:
            raise SettingError("Name at least one file or folder of documents.")
        first = Source(paths[0], request := self._request(labels, known_labels, ()))
        named = replace(request, trained=first.columns, follows=True)
        unnamed = replace(named, chosen=replace(named.chosen, labels=()))
        # Unless labels are required, a later file may lack them.
        sources = [first, *(Source(path, named if labels == "required" else unnamed) for path in paths[1:])]
        pool = [Source(path, replace(unnamed, labels="none")) for path in unlabelled]
        return [*map(Input, sources), *(Input(source, labelled=False) for source in pool)]

    def _request(self, labels: LabelNeed, known: Iterable[str], extra: Sequence[str]) -> Request:
        if self.encoding is not None:
            check_encoding(self.encoding)
        separator = _TYPED_SEPARATORS.get(self.separator, self.separator)
        chosen = Columns(self.text, self.title, self.label, separator=separator)
        keys = frozenset(label_key(str(label)) for label in known)
        return Request(labels, chosen, tuple(extra), self.encoding, self.sheet, self.exact_labels, keys)
