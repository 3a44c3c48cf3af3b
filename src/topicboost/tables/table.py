"""What every format's reader hands on: named columns, a sample, and a way to stream the rows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from topicboost.tables.cells import Row
from topicboost.tables.columns import Columns
from topicboost.tables.decoding import Text
from topicboost.tables.notes import Notes

SAMPLE_ROWS = 1_000

Chunks = Iterator[list[Row]]
"""Runs of rows. A format that is streamed makes each from about one block of bytes."""


@dataclass
class Table:
    """An input as rows of cells, before its columns have roles."""

    format: str
    header: list[str]
    sample: list[Row]
    chunks: Callable[[Notes], Chunks]
    remarks: list[str] = field(default_factory=list)
    fixed: Columns | None = None  # where the format itself says what each column is
    types: list[str] = field(default_factory=list)  # Parquet's, so that they can be written again
    delimiter: str = ""
    text: Text | None = None  # what the rows are parsed from, if the format is textual
