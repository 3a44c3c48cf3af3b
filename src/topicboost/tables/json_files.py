"""JSON Lines, which is streamed, and JSON, in the shapes that exports and pandas give it."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from topicboost.errors import DataError
from topicboost.tables import names
from topicboost.tables.cells import Cell, Row
from topicboost.tables.columns import Request
from topicboost.tables.decoding import Text
from topicboost.tables.grids import grid_table
from topicboost.tables.header import find_top
from topicboost.tables.notes import Notes
from topicboost.tables.table import SAMPLE_ROWS, Chunks, Table

JSON_LINES_SUFFIXES = (".jsonl", ".ndjson")
_START = re.compile(r'\s*(\{\s*("|\}|$)|\[\s*(\{|\[\s*("|\d+,)|"[^\n]*"\s*[,\]]|$))')
_SPACE = re.compile(r"(?:[\s,\ufeff]+|```\w*|(?://|#).*)*+")  # also comments and Markdown's fences
_DEEPEST = 3
_decoder = json.JSONDecoder(strict=False)  # people leave raw tabs and line breaks inside strings

Record = dict[str, Any]


def is_json(text: Text, suffix: str) -> bool:
    return suffix in (".json", *JSON_LINES_SUFFIXES) or bool(_START.match(text.start))


def open_json(text: Text, request: Request) -> Table:
    # Every line at hand is looked at, because a key may be rare.
    lines = text.first_lines
    if _is_json_lines([line for line in lines if not _SPACE.fullmatch(line)], text, request):
        cut_short = not text.stream.complete and not lines[-1].endswith("\n")
        if cut_short:  # the first record is longer than the start of the file that is at hand
            lines = next(filter(None, text.lines(Notes())))
        sample = _records(lines, 0, text.name)
        return _table(f"JSON Lines in {text.encoding}", sample, lambda notes: _streamed(text, notes))
    kind, notes = f"JSON in {text.encoding}", Notes()
    values = list(_values(text.whole(notes), 0, text.name))
    items = values if len(values) != 1 else _items(values[0], request, notes)
    if items and all(isinstance(item, list) for item in items):
        start = items[: SAMPLE_ROWS + 100]
        table = grid_table(kind, start, find_top(start, request.expected_names()), lambda _: iter([items]))
    else:
        records = [_as_record(item) for item in items]
        table = _table(kind, records, lambda _: iter([records]))
    table.remarks += notes.sentences()
    return table


def _is_json_lines(lines: list[str], text: Text, request: Request) -> bool:
    if not lines:
        return False
    if len(lines) == 1 and not text.stream.complete and not lines[0].endswith("\n"):
        return text.name.lower().removesuffix(".gz").endswith(JSON_LINES_SUFFIXES)
    try:
        first, _ = _decoder.raw_decode(lines[0].strip())
    except (ValueError, RecursionError):
        return False
    return len(lines) > 1 or (isinstance(first, dict) and _items(first, request, Notes()) == [first])


def _streamed(text: Text, notes: Notes) -> Iterator[list[Record] | None]:
    before = 0
    for lines in text.lines(notes):
        yield None if lines is None else _records(lines, before, text.name)
        before += len(lines or ())


def _records(lines: list[str], before: int, name: str) -> list[Record]:
    records = []
    for number, line in enumerate(lines, before):
        try:
            value, end = _decoder.raw_decode(line)
        except (ValueError, RecursionError):
            value, end = None, 0
        if type(value) is dict and not line[end:].strip():
            records.append(value)
        else:
            records.extend(map(_as_record, _values(line, number, name)))
    return records


def _values(text: str, lines_before: int, name: str) -> Iterator[Any]:
    """The JSON values that follow one another in `text`."""
    place = 0
    while (gap := _SPACE.match(text, place)) and gap.end() < len(text):
        try:
            value, place = _decoder.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            line = lines_before + min(error.lineno, text.rstrip().count("\n") + 1)
            raise DataError(
                f"{name}, line {line}: not valid JSON ({error.msg.removesuffix(' at')})."
            ) from None
        except (ValueError, RecursionError):
            raise DataError(
                f"{name} holds JSON that is nested too deeply or has too long a number."
            ) from None
        yield value


def _as_record(value: Any) -> Record:
    if isinstance(value, list):
        return dict(zip(names.numbered(len(value)), value, strict=True))
    return value if isinstance(value, dict) else {"text": value}


def _items(value: Any, request: Request, notes: Notes) -> list[Any]:
    """The documents in one JSON value, taken out of whatever wraps them."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    expected = request.expected_names()
    texts = [key for key in value if names.rank(key, names.TEXT) is not None or names.folded(key) in expected]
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
    return any(names.rank(key, names.TEXT) is not None for key in record)


def _lists(value: Record, prefix: str) -> Iterator[tuple[str, list[Any]]]:
    for key, part in value.items():
        if isinstance(part, list) and part:
            yield prefix + key, part
        elif isinstance(part, dict) and prefix.count(".") < _DEEPEST and not key.isdecimal():
            yield from _lists(part, f"{prefix}{key}.")


def _by_column(columns: dict[str, dict[Any, Any]]) -> list[Record]:
    rows = dict.fromkeys(row for column in columns.values() for row in column)
    return [{name: column.get(row) for name, column in columns.items()} for row in rows]


def _table(kind: str, sample: list[Record], read: Callable[[Notes], Iterator[list[Record] | None]]) -> Table:
    header = list(dict.fromkeys(key for record in sample for key in record))
    paths = list(dict.fromkeys(path for record in sample[:100] for path in _nested_paths(record, ())))
    known = set(header)

    def rows(records: list[Record]) -> list[Row]:
        if paths:
            return [[*map(record.get, header), *(_at(record, path) for path in paths)] for record in records]
        return [[*map(record.get, header)] for record in records]

    def chunks(notes: Notes) -> Chunks:
        for records in read(notes):
            for key in sorted(set().union(*records or ()) - known):
                known.add(key)
                notes.add("Keys left out because the first records lack them", key)
            yield None if records is None else rows(records)

    return Table(kind, header, rows(sample[:SAMPLE_ROWS]), chunks, nested=[".".join(path) for path in paths])


def _nested_paths(record: Record, parents: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    for key, value in record.items():
        if isinstance(value, dict) and len(parents) < _DEEPEST:
            yield from _nested_paths(value, (*parents, key))
        elif parents:
            yield (*parents, key)


def _at(value: Cell, path: tuple[str, ...]) -> Cell:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value
