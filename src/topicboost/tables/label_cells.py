"""The labels in one cell: a name, a list of names, a 0/1 vector or a mapping."""

import ast
import json
import re

from topicboost.tables.cells import Cell, as_text

_QUOTED = r"""'([^']*)'|"([^"]*)\""""
_PYTHON_LIST = re.compile(rf"[\[({{](?:\s*(?:{_QUOTED})(?:\s*,)?)+\s*[\])}}]")  # NumPy writes no commas
_NUMPY_VECTOR = re.compile(r"\[([01]\.?\s+)+[01]\.?\s*\]")


def parsed(cell: Cell) -> Cell:
    """A list or object that is written out as JSON or Python; any other cell as it is."""
    if not isinstance(cell, str) or not (text := cell.strip()).startswith(("[", "(", "{")):
        return list(cell) if isinstance(cell, tuple) else cell
    if _NUMPY_VECTOR.fullmatch(text):
        return [int(digit) for digit in text if digit.isdigit()]
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        if _PYTHON_LIST.fullmatch(text):
            return [single or double for single, double in re.findall(_QUOTED, text)]
    try:
        return ast.literal_eval(text) if re.match(r"\[*\{'|\[[\[(]\d|\[(True|False)", text) else cell
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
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
