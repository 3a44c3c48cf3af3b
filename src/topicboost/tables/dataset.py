"""Whole files in memory, for use from Python."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from topicboost.atomic import StrPath
from topicboost.tables.inputs import InputOptions
from topicboost.tables.labels import describe_merges, merge_spellings

Column = str | int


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
    names = dict.fromkeys([*(name for batch in batches for name in batch.fields), "text"])
    fields = {
        name: [text for batch in batches for text in batch.fields.get(name, [""] * len(batch))]
        for name in names
    }
    rows = [row for batch in batches for row in batch.label_rows]
    spelling = merge_spellings(Counter(label for row in rows for label in row or ()), exact_labels)
    merged = {
        row: list(dict.fromkeys(map(spelling.__getitem__, row))) for row in set(rows) if row is not None
    }
    texts = fields if len(fields) > 1 else fields["text"]
    notes = [note for source in sources for note in source.notes()] + describe_merges(spelling)
    if any(source.multilabel for source in sources) or any(len(row) != 1 for row in merged.values()):
        return Dataset(texts, [None if row is None else list(merged[row]) for row in rows], notes)
    return Dataset(texts, [None if row is None else merged[row][0] for row in rows], notes)


def _names(columns: Column | Sequence[Column] | None) -> tuple[str, ...]:
    return tuple(map(str, [columns] if isinstance(columns, str | int) else columns or ()))
