"""The confusion matrix, cut to a size that a reader can take in."""

import math
from collections import Counter
from typing import NamedTuple

from topicboost.evaluation.metrics import Evaluation
from topicboost.report.cases import Pair

_MOST_LABELS = 24  # As many columns fit a laptop's screen.
_SHADES = 6  # The style sheet has as many.


class MatrixCell(NamedTuple):
    """A count of documents, with a shade from 0, for none, to 6."""

    documents: int
    shade: int


class MatrixRow(NamedTuple):
    """The documents of one true label. The cells add up to all of them."""

    label: int
    cells: list[MatrixCell]  # one for each of the matrix's labels
    elsewhere: MatrixCell  # taken for a label that the matrix leaves out
    unreplaced: MatrixCell  # multi-label only: missed, with no other label given in error


def confusions(evaluation: Evaluation) -> list[tuple[Pair, int]]:
    """Each true label and another that it was taken for, with their documents, the commonest first."""
    mistaken = [(pair, count) for pair, count in evaluation.confusion.items() if pair[0] != pair[1]]
    return sorted(mistaken, key=lambda item: (-item[1], item[0]))


def confusion_matrix(evaluation: Evaluation) -> list[MatrixRow]:
    """A row for each label or, if there are many, for those of the commonest confusions."""
    labels = _labels_shown(evaluation)
    counted: Counter[int] = Counter()
    for (true, _), count in evaluation.confusion.items():
        counted[true] += count

    rows = []
    for true in labels:
        support = evaluation.support[true]
        counts = [evaluation.confusion[true, predicted] for predicted in labels]
        cells = [_cell(count, support) for count in counts]
        elsewhere = _cell(counted[true] - sum(counts), support)
        rows.append(MatrixRow(true, cells, elsewhere, _cell(support - counted[true], support)))
    return rows


def _labels_shown(evaluation: Evaluation) -> list[int]:
    present = sorted(evaluation.support | evaluation.given)
    if len(present) <= _MOST_LABELS:
        return present
    # Labels come in by pairs, so that each confusion shows, next to the diagonal.
    shown: dict[int, None] = {}
    by_misses = sorted(present, key=lambda label: evaluation.hits[label] - evaluation.support[label])
    candidates = [pair for pair, _ in confusions(evaluation)] + [(label, label) for label in by_misses]
    for pair in candidates:
        if len(shown.keys() | pair) <= _MOST_LABELS:
            shown |= dict.fromkeys(pair)
    return list(shown)


def _cell(documents: int, support: int) -> MatrixCell:
    # The root lifts the small shares that most mistakes have.
    strength = math.sqrt(documents / max(support, 1))
    return MatrixCell(documents, math.ceil(strength * _SHADES))
