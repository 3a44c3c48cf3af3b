"""A document a line: plain, or with labels in fastText's or MALLET's way."""

import re
from collections.abc import Callable

from topicboost.tables.cells import Row
from topicboost.tables.columns import Columns
from topicboost.tables.decoding import Text, split_lines
from topicboost.tables.profiles import Profile, profiles
from topicboost.tables.table import SAMPLE_ROWS, Request, Table

_PREFIX = "__label__"
_FASTTEXT_LABEL = re.compile(rf"(?<!\S){_PREFIX}([^\s,]+(?:,[^\s,]+)*),?")
_MALLET_NAME = re.compile(r"\S*[\d/]\S*(?<![.:)])")


def open_fasttext(text: Text) -> Table | None:
    """The lines with their `__label__` marks, or None if they have none."""
    first = next(filter(str.strip, text.first_lines), "")
    labelled = [line for line in text.first_lines[:SAMPLE_ROWS] if line.startswith(_PREFIX)]
    if re.match(r"\S+,\S", first) or not (_FASTTEXT_LABEL.search(first) or (labelled and "\t" not in first)):
        return None
    # A tab in every line, after the same few beginnings, ends labels that have spaces in them.
    starts = Profile(line.split("\t")[0] for line in labelled)
    tabbed = len(starts.counts) <= 0.6 * len(labelled) and all("\t" in line for line in labelled)

    def split(line: str) -> Row:
        start, tab, rest = line.partition("\t")
        if tabbed and tab and line.startswith(_PREFIX) and _PREFIX not in rest:
            labels = [label.strip(" ,") for label in start.split(_PREFIX)[1:]]
        else:
            labels, rest = _FASTTEXT_LABEL.findall(line), _FASTTEXT_LABEL.sub("", line)
        return [labels if len(labels) > 1 else "".join(labels), rest.strip()]

    return _table(text, "fastText lines", ["label", "text"], split)


def open_lines(text: Text, request: Request) -> Table:
    """The lines, in MALLET's format if each starts with a name of its own and then one of a few labels."""
    header = ["id", "label", "text"]
    mallet = _table(text, "MALLET lines", header, lambda line: [*line.split(None, 2), "", ""][:3])
    ids, labels = profiles(mallet.sample, 2)
    named = (ids.scattered or not ids.categories) and all(map(_MALLET_NAME.fullmatch, ids.texts))
    if named and (request.knows(labels.texts) or (request.seeks_labels and labels.categories)):
        return mallet
    return _table(text, "plain lines", ["text"], lambda line: [line])


def _table(text: Text, kind: str, header: list[str], split: Callable[[str], Row]) -> Table:
    fixed = Columns(("text",), labels=("label",) if "label" in header else ())

    def rows(lines: list[str]) -> list[Row]:
        # An empty plain line is a document, so that the answers line up with the input.
        return [split(line.rstrip("\r\n")) for line in lines if not fixed.labels or line.strip()]

    table = Table(text.name, kind, header, [], lambda _: map(rows, map(split_lines, text.blocks())))
    table.sample, table.fixed = rows(text.first_lines[:SAMPLE_ROWS]), fixed
    return table
