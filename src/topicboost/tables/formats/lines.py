"""A document a line: plain, or with labels in fastText's or MALLET's way."""

import re
from collections.abc import Callable

from topicboost.tables.cells import Row
from topicboost.tables.columns import Columns, Request
from topicboost.tables.decoding import Text, split_lines
from topicboost.tables.profiles import Profile
from topicboost.tables.table import SAMPLE_ROWS, Table

_PREFIX = "__label__"
_FASTTEXT_LABEL = re.compile(rf"(?<!\S){_PREFIX}([^\s,]+(?:,[^\s,]+)*),?")
_MALLET_NAME = re.compile(r"\S*[\d/]\S*(?<![.:)])")


def open_fasttext(text: Text) -> Table | None:
    """The lines with their `__label__` marks, or None if they have none."""
    lines = [line for line in text.first_lines[:SAMPLE_ROWS] if line.strip()] or [""]
    labelled = [line for line in lines if line.startswith(_PREFIX)]
    first_is_labelled = bool(_FASTTEXT_LABEL.search(lines[0]))
    is_table = re.match(r"\S+,\S", lines[0]) or ("\t" in lines[0] and not first_is_labelled)
    if is_table or not (first_is_labelled or labelled):
        return None
    # A tab in every line, after the same few beginnings, ends labels that have spaces in them.
    tabbed = (
        all("\t" in line for line in labelled) and Profile(line.split("\t")[0] for line in labelled).repeats
    )
    return _table("fastText lines", text, ["label", "text"], _tabbed_row if tabbed else _fasttext_row)


def open_lines(text: Text, request: Request) -> Table:
    """The lines, in MALLET's format if they fit it."""
    if _is_mallet([_mallet_row(line) for line in text.first_lines[:SAMPLE_ROWS] if line.strip()], request):
        return _table("MALLET lines", text, ["id", "label", "text"], _mallet_row)
    return _table("plain lines", text, ["text"], lambda line: [line])


def _table(kind: str, text: Text, header: list[str], split: Callable[[str], Row]) -> Table:
    labelled = "label" in header

    def rows(lines: list[str]) -> list[Row]:
        # An empty plain line is a document, so that the answers line up with the input.
        return [split(line.rstrip("\r\n")) for line in lines if not labelled or line.strip()]

    sample = rows(text.first_lines[:SAMPLE_ROWS])
    fixed = Columns(("text",), labels=("label",) if labelled else ())
    return Table(
        kind, header, sample, lambda notes: map(rows, map(split_lines, text.blocks(notes))), fixed=fixed
    )


def _fasttext_row(line: str) -> Row:
    return _labelled_row(_FASTTEXT_LABEL.findall(line), _FASTTEXT_LABEL.sub("", line))


def _tabbed_row(line: str) -> Row:
    start, tab, rest = line.partition("\t")
    if not tab or not line.startswith(_PREFIX) or _PREFIX in rest:
        return _fasttext_row(line)
    return _labelled_row([label.strip(" ,") for label in start.split(_PREFIX)[1:]], rest)


def _labelled_row(labels: list[str], text: str) -> Row:
    return [labels if len(labels) > 1 else "".join(labels), text.strip()]


def _mallet_row(line: str) -> Row:
    return [*line.split(None, 2), "", ""][:3]


def _is_mallet(rows: list[Row], request: Request) -> bool:
    """Whether each line starts with a name of its own and then one of a few labels."""
    ids, labels, _ = Profile.of_columns(rows, 3)
    named = (ids.counts_up or not ids.repeats) and all(map(_MALLET_NAME.fullmatch, ids.texts))
    return named and (request.knows(labels.texts) or (request.seeks_labels and labels.categories))
