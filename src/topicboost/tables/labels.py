"""Labels: taking them out of a cell, and telling when two spellings are one label."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable

from topicboost.tables.cells import Cell, as_text

Label = str | int | float | bool

_PYTHON_ITEM = r"""'([^']*)'|"([^"]*)\""""
_PYTHON_LIST = re.compile(rf"[\[({{](?:\s*(?:{_PYTHON_ITEM})(?:\s*,)?)+\s*[\])}}]")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\0"))
_WHOLE_FLOAT = re.compile(r"(-?\d+)\.0")


def label_key(label: str) -> str:
    """The form under which two spellings of a label are equal."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", label).casefold())
    key = " ".join(folded.translate(_INVISIBLE).split())
    # pandas writes 1 as 1.0 once any cell of the column is empty.
    return whole[1] if (whole := _WHOLE_FLOAT.fullmatch(key)) else key


def label_matcher(known: Iterable[Label]) -> Callable[[str], Label]:
    """A function that gives the known label which a written one stands for, or else the written one."""
    exact = {str(label): label for label in known}
    similar = {label_key(spelling): label for spelling, label in reversed(exact.items())}
    return lambda written: exact[written] if written in exact else similar.get(label_key(written), written)


def merge_spellings(counts: Counter[str], exact: bool = False) -> dict[str, str]:
    """Map each label to its commonest spelling; among equally common ones, the first in sorted order."""
    if exact:
        return {label: label for label in counts}
    commonest: dict[str, str] = {}
    for label in sorted(counts, key=lambda label: (-counts[label], label.strip())):
        commonest.setdefault(label_key(label), label.strip())
    return {label: commonest[label_key(label)] for label in counts}


def labels_in(cell: Cell) -> tuple[str, ...]:
    """The labels in a cell that holds none, one, a list, or a list written out as text."""
    items = listed(cell)
    labels = (as_text(item).strip() for item in ([cell] if items is None else items))
    return tuple(dict.fromkeys(filter(None, labels)))


def listed(cell: Cell) -> list[Cell] | None:
    """The items of a cell that is a list, in any notation; None for any other cell."""
    if isinstance(cell, list | tuple):
        return list(cell)
    if not isinstance(cell, str) or not (text := cell.strip()).startswith(("[", "(", "{")):
        return None
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        if not _PYTHON_LIST.fullmatch(text):
            return None
        return [single or double for single, double in re.findall(_PYTHON_ITEM, text)]
    return value if isinstance(value, list) else None
