"""JSON Lines, which is streamed, and JSON, which is held in memory."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from decimal import Decimal
from itertools import zip_longest
from typing import Any

from topicboost import limits
from topicboost.errors import DataError
from topicboost.tables.decoding import Text, split_lines
from topicboost.tables.formats.grids import START_ROWS, Grid
from topicboost.tables.names import is_known, numbered
from topicboost.tables.nested import KeyPath, paths_in
from topicboost.tables.streams import LiveStream
from topicboost.tables.table import SAMPLE_ROWS, Chunks, Notes, Request, Table
from topicboost.text.column_names import TEXT, folded, rank

Record = dict[str, Any]
Runs = Iterator[list[Record]]

_LINES_SUFFIXES = (".jsonl", ".ndjson")
_OBJECT = re.compile(r'\s*(\[\s*)?\{\s*("[^"\n]*"\s*:|\}|$)')
_LIST = re.compile(r'\s*(\[\s*){1,2}("([^"\\]|\\.)*+"|-?[\d.]+)\s*(,\s*["\d]|\]\s*$)')
_WORDS_AFTER_LIST = re.compile(r'\s*\[([^"\]]|"([^"\\]|\\.)*+")*+\]+ *[^\s,\]]')
_SPACE = re.compile(r"(?:[\s,\ufeff]+|```\w*|(?://|#).*)*+")  # also comments and Markdown's fences
_LATE_RECORDS = 100  # that join the sample for each key which its first records lack
_CHUNK_CELLS, _DEEPEST_WRAPPER = 25_000, 3
# People leave raw tabs and line breaks inside strings. Decimals keep the digits that a float would round.
_decoder = json.JSONDecoder(strict=False, parse_float=Decimal)


def open_json(text: Text, suffix: str, request: Request) -> Table | None:
    """The records of JSON or JSON Lines, or None for other text, even if it starts with a bracket."""
    is_list = _LIST.match(text.start) and not _WORDS_AFTER_LIST.match(text.start)
    if not (suffix in (".json", *_LINES_SUFFIXES) or _OBJECT.match(text.start) or is_list):
        return None
    sample, expected, notes = _Sample(text.name), request.expected_names(), Notes()
    if _is_json_lines(text, suffix, expected):
        # For learning, a key that comes late matters only if the label or a named column is yet to come.
        wanted = expected | (set() if request.chosen.labels or request.trained.labels else {"label"})
        blocks = ["".join(text.first_lines)] if isinstance(text.stream, LiveStream) else text.blocks()
        for records in _streamed(blocks, text.name, sample.could_grow):
            sample.add(records)
            if request.seeks_labels and sample.full and wanted <= set(map(folded, sample.header)):
                break
        return sample.table("JSON Lines", lambda: _streamed(text.blocks(), text.name))
    values = list(_values(text.whole(limits.JSON_BYTES), 0, text.name))
    items = values if len(values) != 1 else _items_in(values[0], expected, notes)
    if items and all(isinstance(item, list) for item in items):
        table = Grid(text.name, items[:START_ROWS], expected).table("JSON", lambda: iter([items]))
    else:
        sample.add(records := items if set(map(type, items)) == {dict} else list(map(_as_record, items)))
        table = sample.table("JSON", lambda: iter([records]))
    table.remarks += notes.sentences()
    return table


class _Sample:
    """The keys of all records; the first records, and later ones with a key that is still rare."""

    def __init__(self, name: str) -> None:
        self.header: dict[str, None] = {}
        self._records: list[Record] = []
        self._name, self._counts, self.full = name, Counter[KeyPath](), False

    def add(self, records: list[Record]) -> None:
        common: set[str] = set()
        for record in records:
            if self.full and common.issuperset(record):
                continue
            self.header.update(dict.fromkeys(record))
            limits.check_columns(len(self.header), self._name)
            paths = set(paths_in(record))
            if self.full and all(self._counts[path] >= _LATE_RECORDS for path in paths):
                common = {key for key, value in record.items() if not isinstance(value, dict | list | None)}
            elif len(self._records) < 2 * SAMPLE_ROWS:
                self._records.append(record)
                self._counts.update(paths)
                self.full = len(self._records) >= SAMPLE_ROWS

    def could_grow(self, block: str) -> bool:
        """Whether a block of text could hold a new key. Looking is several times quicker than parsing."""
        known = sorted({path[-1] for path in self._counts})[:200]
        others = "".join(f"(?<!{re.escape(json.dumps(key, ensure_ascii=False))})" for key in known)
        return not self.full or bool(re.search(rf'"(?= ?:)(?<!\\"){others}', block))

    def table(self, kind: str, read: Callable[[], Runs]) -> Table:
        header = list(self.header)
        step = _CHUNK_CELLS // max(len(header), 1)

        def chunks(notes: Notes) -> Chunks:
            known = set(header)
            for records in read():
                for key in sorted(set().union(*records) - known):
                    known.add(key)
                    notes.add("Keys left out because the first records lack them", key)
                for start in range(0, len(records), step):
                    yield [[*map(record.get, header)] for record in records[start : start + step]]

        sample = [[*map(record.get, header)] for record in self._records]
        return Table(self._name, kind, header, sample, chunks)


def _is_json_lines(text: Text, suffix: str, expected: set[str]) -> bool:
    lines = (line for line in text.first_lines if not _SPACE.fullmatch(line))
    try:
        first, _ = _decoder.raw_decode(next(lines, "").strip())
    except (ValueError, ArithmeticError):  # The first line may be longer than the start that is at hand.
        return suffix in _LINES_SUFFIXES and len(text.first_lines) == 1
    return any(lines) or (isinstance(first, dict) and _items_in(first, expected, Notes()) == [first])


def _streamed(blocks: Iterable[str], name: str, wanted: Callable[[str], bool] = bool) -> Runs:
    before = 0
    for block in blocks:
        if wanted(block):
            yield _records(block, before, name)
        before += block.count("\n")


def _records(block: str, before: int, name: str) -> list[Record]:
    with suppress(ValueError, ArithmeticError):  # One call for all the lines takes half the time.
        lines = block.rstrip().split("\n")
        values = _decoder.decode(f"[{','.join(lines)}]")
        if len(values) == len(lines) and set(map(type, values)) == {dict}:
            return values
    numbered_lines = enumerate(split_lines(block), before)
    return [_as_record(value) for number, line in numbered_lines for value in _values(line, number, name)]


def _values(text: str, lines_before: int, name: str) -> Iterator[Any]:
    """The JSON values that follow one another in `text`."""
    place = 0
    while (gap := _SPACE.match(text, place)) and gap.end() < len(text):
        try:
            value, place = _decoder.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            line = lines_before + min(error.lineno, text.rstrip().count("\n") + 1)
            raise DataError(f"{name}, line {line}: not valid JSON ({error.msg}).") from None
        except (ValueError, ArithmeticError):
            raise DataError(f"{name} holds a number that is too long to read.") from None
        yield value


def _as_record(value: Any) -> Record:
    if isinstance(value, list):
        return dict(zip(numbered(len(value)), value, strict=True))
    return value if isinstance(value, dict) else {"text": value}


def _items_in(value: Any, expected: set[str], notes: Notes) -> list[Any]:
    """The documents in one JSON value, in the shapes that exports and pandas give it."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return [value["columns"], *value["data"]]
    texts = [key for key in value if rank(key, TEXT) is not None or folded(key) in expected]
    is_document = any(isinstance(value[key], str) for key in texts)
    lists, kinds = dict(_lists(value, "")), set(map(type, value.values()))
    tables = {key: _as_record(items[0]) for key, items in lists.items() if isinstance(items[0], dict | list)}
    with_text = [key for key in tables if any(rank(name, TEXT) is not None for name in tables[key])]
    if not tables and kinds == {list} and any([*texts, *map(is_known, value)]):
        return [dict(zip(value, row, strict=True)) for row in zip_longest(*value.values())]
    if not tables and kinds == {list} and len(value) > 1:
        return [{"text": text, "label": label} for label, part in value.items() for text in part]
    if not tables and kinds == {dict} and len(value) > 1:
        rows = dict.fromkeys(key for part in value.values() for key in part)
        by_column = ({name: value[name].get(row) for name in value} for row in rows)
        return list(by_column if texts or all(map(str.isdecimal, rows)) else value.values())
    if not lists or (is_document and not with_text) or (not tables and len(value) > 1 and not texts):
        return [value]
    longest = max(with_text or tables or lists, key=lambda key: len(lists[key]))
    for key in sorted((tables or lists).keys() - {longest}):
        notes.add(f"Lists left out in favour of {longest!r}", key)
    return lists[longest]


def _lists(value: Record, prefix: str) -> Iterator[tuple[str, list[Any]]]:
    for key, part in value.items():
        if isinstance(part, list) and part:
            yield prefix + key, part
        elif isinstance(part, dict) and prefix.count(".") < _DEEPEST_WRAPPER and not key.isdecimal():
            yield from _lists(part, f"{prefix}{key}.")
