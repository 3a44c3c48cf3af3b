"""What every format's reader hands on: named columns, a sample, and a way to stream the rows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from topicboost.tables.cells import Row
from topicboost.tables.columns import Columns
from topicboost.tables.notes import Notes

SAMPLE_ROWS = 1_000

# None among the chunks means that a live pipe has nothing more for the moment.
Chunks = Iterator[list[Row] | None]


@dataclass
class Table:
    format: str
    header: list[str]
    sample: list[Row]
    chunks: Callable[[Notes], Chunks]
    remarks: list[str] = field(default_factory=list)
    nested: list[str] = field(default_factory=list)  # values inside JSON objects; they follow the header's
    fixed: Columns | None = None  # where the format itself says what each column is
    types: list[str] = field(default_factory=list)  # Parquet's, so that they can be written again
    delimiter: str | None = None


def unpaused(chunks: Chunks) -> list[Row]:
    return [row for chunk in chunks for row in chunk or ()]
