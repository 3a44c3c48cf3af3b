"""The passage of a document that did most to decide its label, with the evidence marked."""

import math
import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from topicboost.model.explanation import Evidence, Explanation
from topicboost.model.model import Model
from topicboost.report import mail
from topicboost.report.cases import Case

_SHADES = 3  # The style sheet has as many strengths of each colour.
_LONGEST_WORD = 30  # Fewer characters than this are not worth cutting off either end of a passage.
_LONGEST_SUBJECT = 150  # A subject is a line or two, unless the mail is malformed.
_WORDS_LISTED = 4  # They fit one line of a card.
_RULE = re.compile(r"([-=*_~#])\1{5,}")  # A line drawn with one sign, as around a signature.
_UNBROKEN = str.maketrans("\r\n", "  ")

Piece = tuple[str, int]
"""A stretch of text with a shade, from -3 (against the label) to 3 (for it)."""


class Excerpt(NamedTuple):
    """What a card shows. `words` and `topics` each list evidence for the label, then against it."""

    explanation: Explanation
    pieces: list[Piece]
    words: tuple[list[Evidence], list[Evidence]]
    topics: tuple[list[Evidence], list[Evidence]]


def excerpt_of(model: Model, case: Case, length: int) -> Excerpt:
    """As much of the case as takes the room of `length` letters. Of a mail: the subject and the body."""
    # The model has no evidence about a label that only the data has.
    names = dict(enumerate(model.labels.names))
    label = names.get(case.label)
    rival = None if case.rival is None else names.get(case.rival)
    explanation = model.explain(case.document(), label, rival)

    # Only the breaks between fields are worth their height. The others become spaces, so spans still hold.
    text = "\n".join(field.translate(_UNBROKEN) for field in case.fields if field)
    explanation = replace(explanation, text=text)
    # A Chinese character takes three bytes, and twice the width of a letter.
    bytes_each = len(text.encode("utf-8", "replace")) / len(text) if text else 1
    length = int(2 * length / (1 + bytes_each))

    pieces, body = _heading(explanation, case.fields[-1])
    start, end = _telling_passage(explanation, body, length)
    if start > body:
        pieces.append(("… ", 0))
    pieces += _shaded(explanation, start, end)
    if end < len(text):
        pieces.append((" …", 0))
    words = explanation.strongest(explanation.words, _WORDS_LISTED)
    # Topics that played no part in the decision would only repeat the words.
    topics = explanation.strongest(explanation.topics if explanation.topics_used else [], 1)
    return Excerpt(explanation, pieces, words, topics)


def _heading(explanation: Explanation, last_field: str) -> tuple[list[Piece], int]:
    """If the last field is a mail, a line for its title or subject, and where its body starts."""
    body = mail.body_start(last_field)
    if not body:
        return [], 0
    offset = len(explanation.text) - len(last_field)
    start, end = (0, offset - 1) if offset else mail.subject_span(last_field)
    line = _shaded(explanation, start, min(end, start + _LONGEST_SUBJECT))
    return [*line, ("\n", 0)] if end > start else [], offset + body


def _shaded(explanation: Explanation, start: int, end: int) -> list[Piece]:
    return [
        (_RULE.sub(r"\1\1\1", piece), int(math.copysign(math.ceil(abs(strength) * _SHADES), strength)))
        for piece, strength in explanation.pieces(start, end)
    ]


def _telling_passage(explanation: Explanation, earliest: int, length: int) -> tuple[int, int]:
    """The start and end of the window whose tokens weigh most, cut between tokens where it can be."""
    size = len(explanation.text)
    spans = [span for span in explanation.spans if span[0] >= earliest]
    if size - earliest <= length or not spans:
        return earliest, min(size, earliest + length)
    starts, ends, weights = map(np.array, zip(*spans, strict=True))
    # Squares, so that a few decisive words beat a crowd of faint ones.
    totals = np.append(0, np.cumsum(weights**2))
    stops = np.searchsorted(ends, starts + length, "right")
    best = int((totals[stops] - totals[:-1]).argmax())
    start = int(starts[best])
    end = int(ends[stops[best] - 1]) if stops[best] > best else start + length
    if start - earliest <= _LONGEST_WORD:
        start = earliest
    if size - end <= _LONGEST_WORD:
        end = size
    return start, end
