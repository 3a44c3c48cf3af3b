"""A document a line: plain, or with labels in fastText's or MALLET's way."""

import re
from collections.abc import Callable

from topicboost.tables.cells import Row
from topicboost.tables.columns import Columns, Request
from topicboost.tables.decoding import Text
from topicboost.tables.notes import Notes
from topicboost.tables.profiles import Profile
from topicboost.tables.table import SAMPLE_ROWS, Chunks, Table

_FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__([^\s,]+(?:,[^\s,]+)*),?")
_MALLET_NAME = re.compile(r"\S*[\d/]\S*(?<![.:)])")


def open_fasttext(text: Text) -> Table | None:
    lines = [line for line in text.first_lines[:100] if line.strip()]
    if not _FASTTEXT_LABEL.search(lines[0]) or re.match(r"\S+,\S", lines[0]):
        return None
    return _table("fastText lines", text, ["label", "text"], _fasttext_row)


def open_lines(text: Text, request: Request) -> Table:
    if _is_mallet([_mallet_row(line) for line in text.first_lines[:SAMPLE_ROWS] if line.strip()], request):
        return _table("MALLET lines", text, ["id", "label", "text"], _mallet_row)
    return _table("plain lines", text, ["text"], lambda line: [line])


def _table(kind: str, text: Text, header: list[str], split: Callable[[str], Row]) -> Table:
    labelled = "label" in header

    def rows(lines: list[str]) -> list[Row]:
        # An empty plain line is a document, so that the answers line up with the input.
        return [split(line.rstrip("\r\n")) for line in lines if not labelled or line.strip()]

    def chunks(notes: Notes) -> Chunks:
        return (None if lines is None else rows(lines) for lines in text.lines(notes))

    fixed = Columns(("text",), label="label" if labelled else None)
    return Table(
        f"{kind} in {text.encoding}", header, rows(text.first_lines[:SAMPLE_ROWS]), chunks, fixed=fixed
    )


def _fasttext_row(line: str) -> Row:
    labels = _FASTTEXT_LABEL.findall(line)
    return [labels if len(labels) > 1 else "".join(labels), _FASTTEXT_LABEL.sub("", line).strip()]


def _mallet_row(line: str) -> Row:
    return [*line.split(None, 2), "", ""][:3]


def _is_mallet(rows: list[Row], request: Request) -> bool:
    """Whether each line starts with a name of its own and then one of a few labels."""
    ids, labels, _ = Profile.of_columns(rows, 3)
    named = (ids.counts_up or not ids.repeats) and all(map(_MALLET_NAME.fullmatch, ids.texts))
    return named and (request.knows(labels.texts) or (request.seeks_labels and labels.categories))
