"""Single cells: their text, and the apostrophe that stops a spreadsheet from running them."""

import json
import re
from typing import Any

Cell = Any
Row = list[Cell]

NUMBER = re.compile(r"[+-]?(?:\d+(?:[.,]\d+)*[.,]?|[.,]\d+)(?:[eE][+-]?\d+)?%?")
_FORMULA_START = re.compile(r"[\t\r]|\s*=|[+\-@].", re.DOTALL)


def as_text(cell: Cell) -> str:
    """The cell as a person reads it: nothing for None and NaN, and 1 for 1.0."""
    if isinstance(cell, str):
        return cell
    if cell is None or cell != cell:
        return ""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, list | tuple):
        return "\n".join(map(as_text, cell))
    if isinstance(cell, dict):
        return as_text(list(cell.values()))
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    return str(cell)


def as_json(value: Cell) -> str:
    """Strict JSON, in which NaN is null and dates and decimals are strings."""
    try:
        return _encode(value)
    except ValueError:
        return _encode(json.loads(json.dumps(value, default=spelled), parse_constant=lambda _: None))


def spelled(value: Cell) -> str:
    """A value that JSON has no type for, in the notation that DuckDB reads back."""
    return "".join(f"\\x{byte:02X}" for byte in value) if isinstance(value, bytes) else str(value)


_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=spelled).encode


def is_blank(row: Row) -> bool:
    return not any(as_text(cell).strip() for cell in row)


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
