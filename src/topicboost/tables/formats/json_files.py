"""JSON Lines, which is streamed, and JSON, which is held in memory."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from decimal import Decimal
from itertools import takewhile
from typing import Any

from topicboost import limits
from topicboost.errors import DataError
from topicboost.tables import names
from topicboost.tables.columns import Request
from topicboost.tables.decoding import Text, split_lines
from topicboost.tables.formats.grids import START_ROWS, grid_table
from topicboost.tables.formats.header import find_top
from topicboost.tables.formats.json_shapes import Record, items_in
from topicboost.tables.nested import KeyPath, paths_in
from topicboost.tables.notes import Notes
from topicboost.tables.table import SAMPLE_ROWS, Chunks, Table
from topicboost.text.column_names import folded

_LINES_SUFFIXES = (".jsonl", ".ndjson")
_OBJECT = re.compile(r'\s*(\[\s*)?\{\s*("[^"\n]*"\s*:|\}|$)')
_SPACE = re.compile(r"(?:[\s,\ufeff]+|```\w*|(?://|#).*)*+")  # also comments and Markdown's fences
_LATE_RECORDS = 100  # that join the sample for each key which its first records lack
_CHUNK_CELLS = 250_000
# People leave raw tabs and line breaks inside strings. Decimals keep the digits that a float would round.
_decoder = json.JSONDecoder(strict=False, parse_float=Decimal)


def is_json(text: Text, suffix: str) -> bool:
    """Whether the text is JSON, and not lines that happen to start with a bracket."""
    if suffix in (".json", *_LINES_SUFFIXES) or _OBJECT.match(text.start):
        return True
    if not re.match(r"\s*\[", text.start):
        return False
    try:
        _, end = _decoder.raw_decode(start := text.start.strip())
    except (ValueError, ArithmeticError, RecursionError):
        return not text.stream.complete and bool(re.match(r'\s*\[\s*(\[|"[^"]*"\s*,\s*")', text.start))
    return bool(re.match(r" *([\r\n]+\[|$)", start[end:]))


def open_json(text: Text, suffix: str, request: Request) -> Table:
    """The records of JSON or JSON Lines, with a column for each key."""
    keys, expected = _Keys(text.name), request.expected_names()
    if _is_json_lines(text, suffix, expected):
        # For learning, a key that comes late matters only if the label or a named column is yet to come.
        wanted = expected | (set() if request.chosen.labels or request.trained.labels else {"label"})
        blocks = text.blocks(Notes()) if text.stream.rereadable else iter(["".join(text.first_lines)])
        at_hand = takewhile(lambda _: not (request.seeks_labels and keys.suffice(wanted)), blocks)
        for records in _streamed(at_hand, text.name, keys.may_grow):
            keys.add(records)
        return keys.table("JSON Lines", lambda notes: _streamed(text.blocks(notes), text.name))
    notes = Notes()
    values = list(_values(text.whole(limits.JSON_BYTES, notes), 0, text.name))
    items = values if len(values) != 1 else items_in(values[0], expected, notes)
    if items and all(isinstance(item, list) for item in items):
        start = items[:START_ROWS]
        table = grid_table("JSON", text.name, start, find_top(start, expected), lambda _: iter([items]))
    else:
        keys.add(records := list(map(_as_record, items)))
        table = keys.table("JSON", lambda _: iter([records]))
    table.remarks += notes.sentences()
    return table


class _Keys:
    """The keys of all records, and a sample in which even those that come late or seldom occur."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._counts: Counter[KeyPath] = Counter()
        self._header: dict[str, None] = {}
        self._sample: list[Record] = []

    def add(self, records: list[Record]) -> None:
        counts, common = self._counts, set[str]()
        for record in records:
            if common.issuperset(record) and len(self._sample) >= SAMPLE_ROWS:
                continue
            self._header.update(dict.fromkeys(record))
            limits.check_columns(len(self._header), self._name)
            paths = set(paths_in(record, self._name))
            is_rare = any(counts[path] < _LATE_RECORDS for path in paths)
            if len(self._sample) < (2 * SAMPLE_ROWS if is_rare else SAMPLE_ROWS):
                self._sample.append(record)
                counts.update(paths)
            if not is_rare:
                common = {key for key, value in record.items() if not isinstance(value, dict | list | None)}

    def suffice(self, wanted: set[str]) -> bool:
        return len(self._sample) >= SAMPLE_ROWS and wanted <= set(map(folded, self._header))

    def may_grow(self, block: str) -> bool:
        """Whether a block of text could hold a new key. Looking is several times quicker than parsing."""
        known = {path[-1] for path in self._counts}
        if len(self._sample) < SAMPLE_ROWS or len(known) > 200:
            return True
        spellings = {json.dumps(key, ensure_ascii=escaped) for key in known for escaped in (True, False)}
        others = "".join(f"(?<!{re.escape(spelling)})" for spelling in sorted(spellings))
        return bool(re.search(rf'"(?= ?:)(?<!\\"){others}', block))

    def table(self, kind: str, read: Callable[[Notes], Iterator[list[Record]]]) -> Table:
        header = list(self._header)
        step = _CHUNK_CELLS // max(len(header), 1)

        def chunks(notes: Notes) -> Chunks:
            known = set(header)
            for records in read(notes):
                for key in sorted(set().union(*records) - known):
                    known.add(key)
                    notes.add("Keys left out because the first records lack them", key)
                for start in range(0, len(records), step):
                    yield [[*map(record.get, header)] for record in records[start : start + step]]

        return Table(kind, header, [[*map(record.get, header)] for record in self._sample], chunks)


def _is_json_lines(text: Text, suffix: str, expected: set[str]) -> bool:
    lines = (line for line in text.first_lines if not _SPACE.fullmatch(line))
    line, has_more = next(lines, ""), any(lines)
    if not has_more and not text.stream.complete and not line.endswith("\n"):
        return suffix in _LINES_SUFFIXES  # The first line is longer than the start that is at hand.
    try:
        first, _ = _decoder.raw_decode(line.strip())
    except (ValueError, ArithmeticError, RecursionError):
        return False
    return has_more or (isinstance(first, dict) and items_in(first, expected, Notes()) == [first])


def _streamed(
    blocks: Iterator[str], name: str, wanted: Callable[[str], bool] = bool
) -> Iterator[list[Record]]:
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
    numbered = enumerate(split_lines(block), before)
    return [_as_record(value) for number, line in numbered for value in _values(line, number, name)]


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
        except (ValueError, ArithmeticError):
            raise DataError(f"{name} holds a number that is too long to read.") from None
        yield value


def _as_record(value: Any) -> Record:
    if isinstance(value, list):
        return dict(zip(names.numbered(len(value)), value, strict=True))
    return value if isinstance(value, dict) else {"text": value}
