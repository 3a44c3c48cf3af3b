"""The passage of a document that did most to decide its label, with the evidence marked."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from topicboost.model.explanation import Evidence, Explanation
from topicboost.model.model import Model
from topicboost.report.cases import UNLABELLED, Case

_SHADES = 3
_LONGEST_WORD = 30
_UNBROKEN = str.maketrans("\r\n", "  ")


class Excerpt(NamedTuple):
    explanation: Explanation
    pieces: list[tuple[str, int]]  # each with a shade, from -3 (against the label) to 3 (for it)
    words: tuple[list[Evidence], list[Evidence]]  # for the label, and against it
    topics: tuple[list[Evidence], list[Evidence]]


def excerpt_of(model: Model, case: Case, length: int) -> Excerpt:
    """As much of the case as takes the room of `length` letters."""
    names, (true, predicted) = model.labels.names, case.pair
    # The model has no evidence about a label that only the data has.
    label = names[predicted] if predicted < len(names) else None
    rival = names[true] if true not in (UNLABELLED, predicted) and true < len(names) else None
    explanation = model.explain(case.document(), label, rival)
    # Only the breaks between fields are worth their height. The others become spaces, so spans still hold.
    text = "\n".join(field.translate(_UNBROKEN) for field in case.fields if field)
    explanation = replace(explanation, text=text)
    # A Chinese character takes three bytes, and twice the width of a letter.
    bytes_each = len(text.encode("utf-8", "replace")) / len(text) if text else 1
    start, end = _telling_passage(explanation, int(2 * length / (1 + bytes_each)))
    pieces = [
        (piece, int(math.copysign(math.ceil(abs(strength) * _SHADES), strength)))
        for piece, strength in explanation.pieces(start, end)
    ]
    return Excerpt(
        explanation,
        [("… " * (start > 0), 0), *pieces, (" …" * (end < len(explanation.text)), 0)],
        explanation.strongest(explanation.words, 4),
        explanation.strongest(explanation.topics, 1),
    )


def _telling_passage(explanation: Explanation, length: int) -> tuple[int, int]:
    """The start and end of the window whose tokens weigh most, cut between tokens where it can be."""
    size = len(explanation.text)
    if size <= length or not explanation.spans:
        return 0, min(size, length)
    starts, ends, weights = map(np.array, zip(*explanation.spans, strict=True))
    # Squares, so that a few decisive words beat a crowd of faint ones.
    totals = np.append(0, np.cumsum(weights**2))
    lasts = np.searchsorted(ends, starts + length, "right")
    first = int((totals[lasts] - totals[:-1]).argmax())
    start = int(starts[first]) if starts[first] > _LONGEST_WORD else 0
    end = int(ends[lasts[first] - 1] if lasts[first] > first else starts[first] + length)
    return start, end if size - end > _LONGEST_WORD else size
