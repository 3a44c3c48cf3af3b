"""Single cells: their text, their JSON, and the apostrophe that stops a spreadsheet from running them."""

import json
import re
from collections import UserString
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

Cell = Any
Row = list[Cell]

NUMBER = re.compile(r"[+-]?(?:\d+(?:[.,]\d+)*[.,]?|[.,]\d+)(?:[eE][+-]?\d+)?%?")
_FORMULA_START = re.compile(r"\s*=|[\t\r]*[+\-@].", re.DOTALL)
_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


class ErrorCell(UserString):
    """A workbook's error, such as #N/A. It is written out again, but is neither a text nor a label."""


def as_text(cell: Cell) -> str:
    """The cell as a person reads it: nothing for None and NaN, and 1 for 1.0."""
    if type(cell) is str or type(cell) is int:
        return str(cell)
    if cell is None or cell != cell or isinstance(cell, ErrorCell):
        return ""
    if isinstance(cell, float | Decimal) and -1e20 < cell < 1e20 and cell == int(cell):
        return str(int(cell))
    if isinstance(cell, list | tuple | dict):
        return "\n".join(map(as_text, cell.values() if isinstance(cell, dict) else cell))
    return cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell)


def as_json(value: Cell) -> str:
    """Strict JSON, in which NaN is null, a decimal keeps its digits, and a date is a string."""
    try:
        return _encode(value)
    except (TypeError, ValueError):
        if isinstance(value, dict):
            return "{" + ", ".join(f"{_encode(str(key))}: {as_json(value[key])}" for key in value) + "}"
        if isinstance(value, list | tuple):
            return "[" + ", ".join(map(as_json, value)) + "]"
        if isinstance(value, float):
            return "null"
        return str(value) if isinstance(value, Decimal) else _encode(spelled(value))


def spelled(value: Cell) -> str:
    """A value that JSON has no type for, in the notation that DuckDB reads back."""
    return "".join(f"\\x{byte:02X}" for byte in value) if isinstance(value, bytes) else str(value)


def is_blank(row: Row) -> bool:
    """Whether no cell of the row shows anything."""
    return not any(as_text(cell).strip() for cell in row)


def quoted(names: Iterable[str], most: int = 30) -> str:
    """List names for a message, cutting long names and long lists."""
    shown = [repr(name if len(name) <= 60 else name[:57] + "...") for name in names]
    return ", ".join(shown[:most]) + (", ..." if len(shown) > most else "")


def guarded(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return "'" + text if _needs_guard(text) else text


def unguarded(text: str) -> str:
    """Undo `guarded`."""
    return text[1:] if text[:1] == "'" and _needs_guard(text) else text


def _needs_guard(text: str) -> bool:
    # Looking past the text's own apostrophes makes the guard reversible.
    bare = text.lstrip("'")
    return bool(_FORMULA_START.match(bare)) and not NUMBER.fullmatch(bare)
