"""The documents in one JSON value, in the shapes that exports and pandas give it."""

from collections.abc import Iterator
from typing import Any

from topicboost.tables import names
from topicboost.tables.notes import Notes
from topicboost.text.column_names import TEXT, folded, rank

Record = dict[str, Any]
_DEEPEST_WRAPPER = 3


def items_in(value: Any, expected: set[str], notes: Notes) -> list[Any]:
    """The documents in one JSON value, taken out of whatever wraps them."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    texts = [key for key in value if rank(key, TEXT) is not None or folded(key) in expected]
    parts = list(value.values())
    lists = dict(_lists(value, ""))
    tables = {key: items for key, items in lists.items() if isinstance(items[0], dict | list)}
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return [value["columns"], *value["data"]]
    if parts and all(isinstance(part, list) for part in parts) and not tables:
        if texts or any(map(names.is_known, value)):
            return _by_column({key: dict(enumerate(part)) for key, part in value.items()})
        if len(parts) > 1:
            return [{"text": text, "label": label} for label, part in value.items() for text in part]
    if len(parts) > 1 and all(isinstance(part, dict) for part in parts) and not tables:
        return _by_column(value) if all(key.isdecimal() for key in parts[0]) or texts else parts
    is_document = any(isinstance(value[key], str) for key in texts)
    with_text = [items for items in tables.values() if isinstance(items[0], dict) and _has_text(items[0])]
    if not lists or (is_document and not with_text) or (not tables and len(parts) > 1 and not texts):
        return [value]
    choices = tables or lists
    longest = max(choices, key=lambda key: (choices[key] in with_text, len(choices[key])))
    for key in choices.keys() - {longest}:
        notes.add(f"Lists left out in favour of {longest!r}", key)
    return choices[longest]


def _has_text(record: Record) -> bool:
    return any(rank(key, TEXT) is not None for key in record)


def _lists(value: Record, prefix: str) -> Iterator[tuple[str, list[Any]]]:
    for key, part in value.items():
        if isinstance(part, list) and part:
            yield prefix + key, part
        elif isinstance(part, dict) and prefix.count(".") < _DEEPEST_WRAPPER and not key.isdecimal():
            yield from _lists(part, f"{prefix}{key}.")


def _by_column(columns: dict[str, dict[Any, Any]]) -> list[Record]:
    rows = dict.fromkeys(row for column in columns.values() for row in column)
    return [{name: column.get(row) for name, column in columns.items()} for row in rows]
