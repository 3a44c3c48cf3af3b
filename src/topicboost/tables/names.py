"""The names of a table's columns: which are usual, which are ours, and how to keep them apart."""

import re
from collections.abc import Sequence
from itertools import count

from topicboost.text.column_names import ABSTRACT, KEYWORDS, LABEL, TEXT, TITLE, as_words, folded

SPLITS = {"train", "training", "test", "testing", "dev", "val", "valid", "validation", "eval", "holdout"}
_KNOWN = frozenset().union(*TEXT, *TITLE, *ABSTRACT, *KEYWORDS, *LABEL, {"id"})
_NEVER_LABELS = frozenset().union(TEXT[0], TITLE[0], *LABEL[:2], {"id"})
_ANSWERS = "predicted|confidence|prediction note|unfamiliar|main topic|main topic name|fits no topic"
_ADDED = rf"(previous )?({_ANSWERS}|label source|source file)( \d+)*"
_UNNAMED = re.compile(r"(unnamed: \d+|column ?\d+)?")


def is_known(name: str) -> bool:
    """Whether the name is a usual one for any kind of column."""
    return as_words(name) in _KNOWN


def is_sure(name: str) -> bool:
    """Whether the name is known and, unlike "complaint" or "cat", unlikely to be a label's."""
    return as_words(name) in _NEVER_LABELS


def added_columns(header: Sequence[str]) -> set[int]:
    """The places of the columns that topicboost adds to its output."""
    shares = "|(previous )?topic \\d+" if "main_topic" in header else ""
    return {place for place, name in enumerate(header) if re.fullmatch(_ADDED + shares, as_words(name))}


def is_unnamed(name: str) -> bool:
    """Whether the name is empty, or only says where the column is."""
    return bool(_UNNAMED.fullmatch(folded(name)))


def numbered(width: int) -> list[str]:
    """Names for the columns of a file that has no header."""
    return [f"column{number}" for number in range(1, width + 1)]


def distinct(header: Sequence[str]) -> list[str]:
    """The header, with each empty or repeated name replaced by one that says where the column is."""
    names: dict[str, str] = {}
    for name, by_place in zip(header, numbered(len(header)), strict=True):
        unique = name if name.strip() else by_place
        while folded(unique) in names:
            unique = f"{unique}_{by_place}"
        names[folded(unique)] = unique
    return list(names.values())


def with_added(header: Sequence[str], names: Sequence[str]) -> list[str]:
    """`header` and then `names`. An input column with one of those names becomes `previous_NAME`.

    The old column is the one that yields, so that whoever reads `predicted` never gets a stale answer.
    """
    added, kept = set(map(folded, names)), list(header)
    for place, name in enumerate(header):
        if folded(name) in added:
            taken = added | set(map(folded, kept))
            renamed = (f"previous_{name.strip()}" + f"_{copy}" * (copy > 1) for copy in count(1))
            kept[place] = next(new for new in renamed if folded(new) not in taken)
    return [*kept, *names]
