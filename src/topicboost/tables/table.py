"""What the reader of each format is given, and what it hands on."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from topicboost.tables.cells import Row
from topicboost.tables.columns import Columns, LabelNeed
from topicboost.tables.decoding import Text
from topicboost.tables.labels import label_key
from topicboost.text.column_names import folded

SAMPLE_ROWS = 1_000
_EXAMPLES = 3

Chunks = Iterator[list[Row]]
"""Runs of rows. A format that is streamed makes each from about one block of bytes."""


@dataclass(frozen=True)
class Request:
    """Everything that the caller knows about a file before it is opened."""

    labels: LabelNeed
    chosen: Columns = field(default_factory=Columns)
    extra: tuple[str, ...] = ()  # further columns that the caller wants
    encoding: str | None = None
    sheet: str | None = None
    exact_labels: bool = False
    known_labels: frozenset[str] = frozenset()  # as `label_key` gives them
    trained: Columns = field(default_factory=Columns)
    follows: bool = False  # whether an earlier input has shown the chosen columns to be right

    @property
    def seeks_labels(self) -> bool:
        """Whether a column's content is enough to make it the label."""
        return self.labels in ("required", "if any")

    def expected_names(self) -> set[str]:
        """The names whose presence marks a row as the header."""
        named = (*self.chosen.named(), *self.trained.named(), *self.extra)
        return {folded(name) for name in named if not name.isdecimal()}

    def knows(self, labels: list[str]) -> bool:
        """Whether most of these are labels that the model has."""
        known = sum(label_key(label) in self.known_labels for label in labels) if self.known_labels else 0
        return 2 * known > len(labels)


class Notes:
    """What a reader changed or left out: each remark with a count and the first few places."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._places: dict[str, list[str]] = {}

    def add(self, remark: str, place: str = "", count: int = 1) -> None:
        """Record that `remark` applied `count` more times."""
        self._counts[remark] += count
        places = self._places.setdefault(remark, [])
        if place and count and len(places) <= _EXAMPLES:
            places.append(place if len(places) < _EXAMPLES else "...")

    def sentences(self) -> list[str]:
        """A sentence for each remark."""
        places = {remark: f" ({', '.join(some)})" if some else "" for remark, some in self._places.items()}
        return [f"{remark}: {count:,}{places[remark]}." for remark, count in self._counts.items() if count]


@dataclass
class Table:
    """An input's header, a sample of its rows, and a way to stream them all."""

    name: str
    format: str
    header: list[str]
    sample: list[Row]
    chunks: Callable[[Notes], Chunks]
    remarks: list[str] = field(default_factory=list)
    delimiter: str = ""
    fixed: Columns | None = None  # where the format itself says what each column is
    types: list[str] = field(default_factory=list)  # Parquet's, so that they can be written again
    text: Text | None = None  # what the rows are parsed from, if the format is textual
