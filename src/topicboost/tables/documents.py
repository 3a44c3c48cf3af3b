"""Whole files in memory, for use from Python."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from topicboost.atomic import StrPath
from topicboost.errors import SettingError
from topicboost.tables.columns import Columns, LabelNeed
from topicboost.tables.labels import merge_spellings
from topicboost.tables.notes import quoted
from topicboost.tables.source import Batch, open_source


@dataclass
class Documents:
    """`texts` and `labels` go straight into a classifier's `fit`."""

    texts: list[str] | dict[str, list[str]] = field(repr=False)  # by field, if there are several
    labels: list[str | None] | list[list[str] | None] = field(repr=False)  # None: unlabelled
    notes: list[str]

    def __len__(self) -> int:
        return len(self.labels)


def read(
    *paths: StrPath,
    text: str | int | Sequence[str | int] = (),
    title: str | int | None = None,
    label: str | int | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Documents:
    """Read the documents in files or folders, with their labels if they have any.

    A column is a name or a 1-based number. Those that are not given are found as the commands find them.
    """
    if not paths:
        raise SettingError("read() needs the path of at least one file or folder.")
    chosen = Columns(
        tuple(map(str, [text] if isinstance(text, str | int) else text)),
        None if title is None else str(title),
        None if label is None else str(label),
    )
    batches: list[Batch] = []
    notes: list[str] = []
    first: Columns | None = None
    for path in paths:
        labels: LabelNeed = "required" if label is not None and not first else "if any"
        source = open_source(path, chosen, encoding=encoding, sheet=sheet, labels=labels, trained=first)
        batches += source.batches()
        notes += source.notes()
        first = first or source.columns

    names = dict.fromkeys([*(name for batch in batches for name in batch.fields), "text"])
    fields = {
        name: [text for batch in batches for text in batch.fields.get(name, [""] * len(batch))]
        for name in names
    }
    rows = [row for batch in batches for row in batch.labels or [()] * len(batch)]
    spelling = merge_spellings(Counter(label for row in rows for label in row))
    notes += describe_merges(spelling)
    merged = [list(dict.fromkeys(spelling[label] for label in row)) for row in rows]
    texts = fields if len(fields) > 1 else fields["text"]
    if any(len(row) > 1 for row in merged):
        return Documents(texts, [row or None for row in merged], notes)
    return Documents(texts, [row[0] if row else None for row in merged], notes)


def describe_merges(spelling: dict[str, str]) -> list[str]:
    """A sentence for each label that `merge_spellings` found under more than one spelling."""
    others: dict[str, list[str]] = {}
    for found, kept in sorted(spelling.items()):
        if found != kept:
            others.setdefault(kept, []).append(found)
    return [f"Merged the spelling {quoted(found)} into the label {kept!r}." for kept, found in others.items()]
