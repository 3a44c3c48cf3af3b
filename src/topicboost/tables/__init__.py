"""Users' files in and out."""

from topicboost.atomic import atomic_write, check_output
from topicboost.tables.columns import Columns
from topicboost.tables.documents import Documents, describe_merges, read
from topicboost.tables.inputs import Input, InputOptions
from topicboost.tables.labels import label_key, label_matcher, merge_spellings
from topicboost.tables.names import with_added
from topicboost.tables.source import Batch, Source, open_source
from topicboost.tables.writers import check_format, write_rows

__all__ = [
    "Batch",
    "Columns",
    "Documents",
    "Input",
    "InputOptions",
    "Source",
    "atomic_write",
    "check_format",
    "check_output",
    "describe_merges",
    "label_key",
    "label_matcher",
    "merge_spellings",
    "open_source",
    "read",
    "with_added",
    "write_rows",
]
