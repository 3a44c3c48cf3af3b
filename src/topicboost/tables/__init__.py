"""Users' files in and out."""

from topicboost.tables.output import atomic_write, check_output

__all__ = ["atomic_write", "check_output"]
