"""Finding the mark that joins several labels in one cell, as in `billing; urgent`."""

from collections import Counter
from collections.abc import Collection

from topicboost.tables.labels import label_key

_LIST_MARKS = (";", "|", "\n", ",", "#", "；", "，", "、")
_NAME_MARKS = ("/", "+", " ")  # These are common inside one label, so they need more evidence.


def find_separator(cells: Collection[str], known: frozenset[str], plural: bool) -> str | None:
    """The mark, if the parts between its uses behave as labels do.

    `cells` are distinct, `known` are a model's labels, and `plural` is whether the column has such a name.
    """
    for mark in (*_LIST_MARKS, *_NAME_MARKS):
        joined, alone = _split_up(cells, mark, known)
        # A label stands alone, or comes first in one cell and later in another. "very" does neither.
        free = alone | ({parts[0] for parts in joined} & {part for parts in joined for part in parts[1:]})
        explained = sum(free.issuperset(parts) for parts in joined)
        if mark in _LIST_MARKS:
            uses = Counter(part for parts in joined for part in parts) + Counter(alone)
            if 2 * explained >= len(joined) > 0 or (plural and joined and max(uses.values()) > 1):
                return mark
        elif explained >= (max(1, 0.5 * len(joined)) if plural else max(2, 0.8 * len(joined))):
            return mark
    return None


def doubtful_cell(cells: Collection[str], known: frozenset[str]) -> str | None:
    """A cell that may be several labels, though the evidence is too weak to split it."""
    for mark in (*_LIST_MARKS, *_NAME_MARKS):
        _, alone = _split_up(cells, mark, known)
        enough = any if mark in _LIST_MARKS else all
        for cell in sorted(cells):
            parts = _parts(cell, mark, known)
            if parts and (mark in ";|\n" or enough(part in alone for part in parts)):
                return cell
    return None


def _split_up(cells: Collection[str], mark: str, known: frozenset[str]) -> tuple[list[list[str]], set[str]]:
    """The parts of each cell that the mark divides, and the labels that stand alone."""
    joined = [parts for cell in cells if (parts := _parts(cell, mark, known))]
    return joined, {*known, *(label_key(cell.strip(mark)) for cell in cells)} if joined else set()


def _parts(cell: str, mark: str, known: frozenset[str]) -> list[str]:
    if mark not in cell or label_key(cell) in known:
        return []
    parts = [label_key(part) for part in cell.split(mark) if part.strip()]
    return parts if len(parts) > 1 else []
