"""Cells that hold lists and objects: their labels, and the values inside, named as in `meta.queue`."""

import ast
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from topicboost.errors import LimitError
from topicboost.limits import NESTING
from topicboost.tables.cells import Cell, as_text

KeyPath = tuple[str, ...]

_QUOTED = r"""'([^']*)'|"([^"]*)\""""
_PYTHON_LIST = re.compile(rf"[\[({{](?:\s*(?:{_QUOTED})(?:\s*,)?)+\s*[\])}}]")  # NumPy writes no commas
_NUMPY_VECTOR = re.compile(r"\[([01]\.?\s+)+[01]\.?\s*\]")


@contextmanager
def refusing_deep_values(name: str) -> Iterator[None]:
    """Turn a RecursionError, from the values of the input `name`, into a refusal."""
    try:
        yield
    except RecursionError:
        problem = f"{name} has values nested past the limit of {NESTING} levels"
        raise LimitError(f"{problem}. Flatten them or leave them out.") from None


def paths_in(value: Cell, parents: KeyPath = (), depth: int = 0) -> Iterator[KeyPath]:
    """The keys that lead to each value inside `value`. Lists take no key."""
    if depth > NESTING:
        raise RecursionError
    if isinstance(value, dict):
        for key, part in value.items():
            yield (*parents, key)
            if isinstance(part, dict | list):
                yield from paths_in(part, (*parents, key), depth + 1)
    elif isinstance(value, list) and value and isinstance(value[0], dict | list):
        for item in value:
            yield from paths_in(item, parents, depth + 1)


def pick(value: Cell, path: KeyPath) -> Cell:
    """The value that the keys lead to. Through lists, it is the list of all that they reach."""
    if not path:
        return value
    if not isinstance(value, list):
        return pick(value.get(path[0]), path[1:]) if isinstance(value, dict) else None
    found = [picked for item in value if (picked := pick(item, path)) is not None]
    return [part for picked in found for part in (picked if isinstance(picked, list) else [picked])]


def has_objects(cell: Cell) -> bool:
    """Whether the cell is an object, or a list of them."""
    return isinstance(cell, dict) or (isinstance(cell, list) and bool(cell) and isinstance(cell[0], dict))


def parsed(cell: Cell) -> Cell:
    """A list or object that is written out as JSON or Python; any other cell as it is."""
    if not isinstance(cell, str) or not (text := cell.strip()).startswith(("[", "(", "{")):
        return list(cell) if isinstance(cell, tuple) else cell
    if _NUMPY_VECTOR.fullmatch(text):
        return [int(digit) for digit in text if digit.isdigit()]
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    if _PYTHON_LIST.fullmatch(text):
        return [single or double for single, double in re.findall(_QUOTED, text)]
    with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        return ast.literal_eval(text) if re.match(r"\[*\{'|\[[\[(]\d|\[(True|False)", text) else cell
    return cell


def is_vector(value: Cell) -> bool:
    """Whether a parsed cell is a list or mapping of zeros and ones."""
    marks = value.values() if isinstance(value, dict) else value
    return isinstance(value, list | dict) and bool(value) and all(mark in (0, 1) for mark in marks)


def labels_in(cell: Cell) -> tuple[str, ...] | None:
    """The labels that a cell names, or None if it is a structure, which must never pass for a label."""
    value = cell if type(cell) is list else parsed(cell)
    if isinstance(value, dict):
        if is_vector(value) or not value:
            return tuple(str(label) for label, mark in value.items() if mark)
        value, *others = value.values()
        if others or not isinstance(value, list):  # An object that only wraps a list stands for the list.
            return None
    items = value if isinstance(value, list) else [value]
    if not {dict, list, tuple, set}.isdisjoint(map(type, items)):
        return None
    return tuple(dict.fromkeys(filter(None, map(str.strip, map(as_text, items)))))
