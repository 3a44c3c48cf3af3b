"""A user's list of categories, each with any keywords or description."""

import json
import os
import re

from topicboost.atomic import StrPath
from topicboost.errors import DataError
from topicboost.limits import DOCUMENT_CHARACTERS, check_labels
from topicboost.tables.cells import Cell, Row, as_text, is_blank
from topicboost.tables.decoding import Text, split_lines
from topicboost.tables.formats import WORKBOOK_STARTS, suffix_of
from topicboost.tables.formats.delimited import KINDS, TABLE_SUFFIXES, Dialect, parse
from topicboost.tables.labels import label_key
from topicboost.tables.nested import parsed
from topicboost.tables.profiles import word_count
from topicboost.tables.streams import Stream
from topicboost.text.column_names import ID, KEYWORDS, LABEL, exact_rank

_NAME = (*LABEL[:2], frozenset({"name", "names", "category name", "label name", "topic", "名称"}), LABEL[2])
_HINT = (
    *KEYWORDS,
    frozenset({"keyword", "description", "definition", "examples", "words", "terms", "描述", "说明"}),
)
_BULLET = re.compile(r"\s*(?:[-*•]|\d+[.)])\s+")
_NOT_DATA = ("# ", "```")  # a comment or heading, and the fence of a pasted block
_KEYWORD_WORDS = 4  # A cell with a longer stretch between commas is a description.


def read_categories(path: StrPath) -> dict[str, list[str]]:
    """Read the categories that a classifier starts from when it has few labels or none.

    Parameters
    ----------
    path : str or path-like
        A table with a column of names and any of keywords or a description, with or without a header;
        lines such as `billing` or `billing: invoice, refund`; or JSON that maps names to keywords.

    Returns
    -------
    dict of str to list of str
        Each category's keywords. A description is one item.

    Examples
    --------
    >>> import pathlib
    >>> _ = pathlib.Path("categories.txt").write_text("billing: invoice, refund\\nlogin\\n")
    >>> read_categories("categories.txt")
    {'billing': ['invoice', 'refund'], 'login': []}
    """
    name = os.fspath(path)
    rows = [row for row in _rows(Stream(name)) if not is_blank(row)]
    height, column, skipped = _header(rows)
    categories: dict[str, list[str]] = {}
    spellings: dict[str, str] = {}
    for row in rows[height:]:
        if not (category := as_text(row[column]).strip() if column < len(row) else ""):
            raise DataError(f"{name} has keywords with no category beside them: {as_text(row).strip()!r}.")
        hints = [
            hint for at, cell in enumerate(row) if at != column and at not in skipped for hint in _hints(cell)
        ]
        categories.setdefault(spellings.setdefault(label_key(category), category), []).extend(hints)
    if not categories:
        raise DataError(f"{name} names no categories. Write one a line, or a table of names and keywords.")
    check_labels(len(categories))
    return categories


def _header(rows: list[Row]) -> tuple[int, int, list[int]]:
    """The number of rows above the first category, the place of the names, and those of any ids."""
    for height, row in enumerate(rows[:3], 1):
        named, hints, ids = (
            [at for at, cell in enumerate(row) if exact_rank(as_text(cell), role) is not None]
            for role in (_NAME, _HINT, ID)
        )
        others = [at for at, cell in enumerate(row) if at not in hints + ids and as_text(cell).strip()]
        # A category may well be called "sentiment", so such a name needs a second one beside it.
        sure = [at for at in named if exact_rank(as_text(row[at]), _NAME[:3]) is not None]
        if (sure and height == 1) or (hints and (named or (height == 1 and others == [0] and len(row) == 2))):
            return height, (sure or named or others)[0], ids
    return 0, next(at for at, cell in enumerate(rows[0]) if as_text(cell).strip()) if rows else 0, []


def _rows(stream: Stream) -> list[Row]:
    if stream.head.startswith(WORKBOOK_STARTS):
        from topicboost.tables.formats.workbooks import visible_sheets

        return next(iter(visible_sheets(stream).values()), [])
    text, suffix = Text(stream, None).whole(DOCUMENT_CHARACTERS), suffix_of(stream.name)
    lines = [line for line in split_lines(text) if line.strip() and not line.startswith(_NOT_DATA)]
    if suffix in (".json", ".jsonl") or text.lstrip().startswith("{"):
        return _json_rows(lines if suffix == ".jsonl" else [text], stream.name)
    first_marks = [found[0] for line in lines if (found := re.search(r"[,;\t|：]|: ", line))]
    lines = [line[bullet.end() :] if (bullet := _BULLET.match(line)) else line for line in lines]
    if 2 * sum(mark in (": ", "：") for mark in first_marks) > len(first_marks):
        return [re.split(r":\s|：", line, maxsplit=1) for line in lines]
    # Keywords have marks of their own, so the delimiter is the one that ends the first name.
    marks = (
        "\t"
        if "\t" in "".join(lines[:1]) or suffix == ".tsv"
        else "".join(mark for mark in first_marks[:1] if mark in KINDS)
    )
    is_table = marks == "\t" or suffix in TABLE_SUFFIXES or len(first_marks) == len(lines)
    if marks and is_table:
        dialect = Dialect(marks, skipinitialspace=True)
        return [row for rows in parse(iter(["".join(lines)]), dialect, stream.name) for row in rows]
    return [[line] for line in lines]


def _json_rows(texts: list[str], name: str) -> list[Row]:
    try:
        values = [json.loads(text) for text in texts]
    except (ValueError, RecursionError) as error:
        raise DataError(f"{name} is not valid JSON ({error}).") from None
    if len(values) == 1 and isinstance(values[0], dict):
        return [["name", "keywords"], *map(list, values[0].items())]
    items = values[0] if len(values) == 1 and isinstance(values[0], list) else values
    if not all(isinstance(item, dict) for item in items):
        return [["name"], *(item if isinstance(item, list) else [item] for item in items)]
    header = list(dict.fromkeys(key for item in items for key in item))
    return [header, *([*map(item.get, header)] for item in items)]


def _hints(cell: Cell) -> list[str]:
    value = parsed(cell)
    parts = (
        list(map(as_text, value)) if isinstance(value, list) else re.split(r"[,;|\n，；、]", as_text(value))
    )
    is_description = not isinstance(value, list) and any(word_count(part) > _KEYWORD_WORDS for part in parts)
    return [part.strip() for part in ([as_text(value)] if is_description else parts) if part.strip()]
