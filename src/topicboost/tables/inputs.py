"""Opening users' inputs with the options that they gave, or reading them whole from Python."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import NamedTuple

from topicboost.atomic import StrPath
from topicboost.errors import SettingError
from topicboost.tables.columns import Columns, LabelNeed
from topicboost.tables.labels import describe_merges, label_key, merge_spellings
from topicboost.tables.source import Source
from topicboost.tables.table import Request

Column = str | int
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
        try:
            b"text".decode(self.encoding or "utf-8", "replace")
        except (LookupError, ValueError):
            raise SettingError(f"--encoding {self.encoding} is unknown. Try utf-8 or cp1252.") from None
        separator = _TYPED_SEPARATORS.get(self.separator, self.separator)
        chosen = Columns(self.text, self.title, self.label, separator=separator)
        keys = frozenset(label_key(str(label)) for label in known)
        return Request(labels, chosen, tuple(extra), self.encoding, self.sheet, self.exact_labels, keys)


@dataclass
class Dataset:
    """The documents that `read` found. `texts` and `labels` go straight into a classifier's `fit`.

    Attributes
    ----------
    texts : list of str, or dict of them
        The texts; by field, if there is a title, an abstract or keywords.
    labels : list
        A string for each row, or a list of strings if the data is multi-label. None is an unlabelled row.
    notes : list of str
        What was read, changed and left out.

    Examples
    --------
    >>> data = read("examples/tickets.csv")
    >>> len(data) == len(data.labels)
    True
    """

    texts: list[str] | dict[str, list[str]] = field(repr=False)
    labels: list[str | None] | list[list[str] | None] = field(repr=False)
    notes: list[str]

    def __len__(self) -> int:
        return len(self.labels)


def read(
    *paths: StrPath,
    text: Column | Sequence[Column] = (),
    title: Column | None = None,
    label: Column | Sequence[Column] | None = None,
    separator: str | None = None,
    exact_labels: bool = False,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Dataset:
    """Read the documents in files or folders, with their labels if they have any.

    A column is a name, a dotted name or a number from 1. Those not given are found as the commands find them.

    Parameters
    ----------
    *paths : str or path-like
        Tables, documents or folders.
    text : column or list of columns, optional
        The text. Several columns are joined.
    title : column, optional
        The titles.
    label : column or list of columns, optional
        The labels. Several columns hold either names, or 0 and 1 under each label's name.
    separator : str, optional
        What stands between the labels in one cell; "none" keeps each cell whole.
    exact_labels : bool, default=False
        Keep labels as they are written, so that "US" and "us" stay apart.
    sheet : str, optional
        The one sheet to read from a workbook.
    encoding : str, optional
        The text encoding, which is otherwise detected.

    Returns
    -------
    Dataset
        The texts, the labels, and notes on how they were read.

    Examples
    --------
    >>> data = read("examples/tickets.csv")
    >>> data.notes[0]
    "Read ... documents from examples/tickets.csv (CSV in utf-8...): text from ..."
    """
    title_name = None if title is None else str(title)
    options = InputOptions(_names(text), _names(label), title_name, separator, exact_labels, sheet, encoding)
    sources = [given.source for given in options.open_inputs(paths, labels="if any")]
    batches = [batch for source in sources for batch in source.batches()]
    fields: dict[str, list[str]] = {name: [] for batch in batches for name in batch.fields} or {"text": []}
    for batch, name in product(batches, fields):
        fields[name] += batch.fields.get(name, [""] * len(batch))
    rows = [row for batch in batches for row in batch.label_rows]
    spelling = merge_spellings(Counter(label for row in rows for label in row or ()), exact_labels)
    merged = {row: list(dict.fromkeys(map(spelling.__getitem__, row))) for row in {*rows} if row is not None}
    texts = fields if len(fields) > 1 else fields["text"]
    notes = [note for source in sources for note in source.notes()] + describe_merges(spelling)
    if any(source.multilabel for source in sources) or any(len(row) != 1 for row in merged.values()):
        return Dataset(texts, [None if row is None else list(merged[row]) for row in rows], notes)
    return Dataset(texts, [None if row is None else merged[row][0] for row in rows], notes)


def _names(columns: Column | Sequence[Column] | None) -> tuple[str, ...]:
    return tuple(map(str, [columns] if isinstance(columns, str | int) else columns or ()))
