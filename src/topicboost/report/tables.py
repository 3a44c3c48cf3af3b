"""The rows of the report's tables, cut to what a reader can take in."""

import math
from collections import Counter
from typing import NamedTuple

from topicboost.evaluation.metrics import Evaluation, LabelScore
from topicboost.report.cases import UNLABELLED, Pair
from topicboost.report.survey import Survey

_MATRIX_LABELS, _SHADES = 24, 6


class ScoreRow(NamedTuple):
    label: int
    score: LabelScore
    confusion: Pair | None  # its commonest


class PredictionRow(NamedTuple):
    pair: Pair
    documents: int
    confidence: float  # the mean


class Cell(NamedTuple):
    pair: Pair
    documents: int
    shade: int  # from 0, for no documents, to 6


def score_rows(evaluation: Evaluation) -> list[ScoreRow]:
    """A row for each label, the largest first."""
    rarest_first = reversed(evaluation.confusion.most_common())
    commonest = {pair[0]: pair for pair, _ in rarest_first if pair[0] != pair[1]}
    scores = evaluation.by_label()
    rows = [
        ScoreRow(label, scores[name], commonest.get(label))
        for label, name in enumerate(evaluation.names)
        if name in scores
    ]
    return sorted(rows, key=lambda row: -row.score.support)


def prediction_rows(survey: Survey) -> list[PredictionRow]:
    """A row for each label that unlabelled documents got, the commonest first."""
    return [
        PredictionRow(pair, count, survey.summed_probabilities[pair[1]] / count)
        for pair, count in survey.by_pair.counts.most_common()
        if pair[0] == UNLABELLED
    ]


def matrix(evaluation: Evaluation) -> list[list[Cell]]:
    """The confusion matrix. Of many labels, it has those that are confused most, and then the largest."""
    mistakes: Counter[int] = Counter()
    for (true, predicted), count in evaluation.confusion.items():
        if true != predicted:
            mistakes.update({true: count, predicted: count})
    present = sorted(evaluation.support | evaluation.given)
    ranked = sorted(present, key=lambda label: (-mistakes[label], -evaluation.support[label]))
    labels = sorted(ranked[:_MATRIX_LABELS])

    def cell(true: int, predicted: int) -> Cell:
        count = evaluation.confusion[true, predicted]
        # The root lifts the small shares that most mistakes have.
        share = math.sqrt(count / max(evaluation.support[true], 1))
        return Cell((true, predicted), count, math.ceil(share * _SHADES))

    return [[cell(true, predicted) for predicted in labels] for true in labels]
