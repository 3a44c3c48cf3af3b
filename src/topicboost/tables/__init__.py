"""Users' files in and out."""

from topicboost.tables.categories import read_categories
from topicboost.tables.columns import Columns
from topicboost.tables.inputs import Dataset, Input, InputOptions, read
from topicboost.tables.labels import describe_merges, label_key, label_matcher, merge_spellings
from topicboost.tables.names import with_added
from topicboost.tables.output import check_format, write_rows
from topicboost.tables.roles.label import NO_LABELS
from topicboost.tables.source import Batch, Source

__all__ = [
    "NO_LABELS",
    "Batch",
    "Columns",
    "Dataset",
    "Input",
    "InputOptions",
    "Source",
    "check_format",
    "describe_merges",
    "label_key",
    "label_matcher",
    "merge_spellings",
    "read",
    "read_categories",
    "with_added",
    "write_rows",
]
