"""Each label's scores and mistakes, as the report's table and panels show them."""

from collections import defaultdict
from typing import NamedTuple

from topicboost.evaluation.metrics import Evaluation, LabelScore
from topicboost.report.cases import Case
from topicboost.report.scored import ScoredRows

# Keeps the labels' panels to about 2 MB, and a few seconds of explaining. Past it, a label shows one card.
_MOST_CARDS = 1_200


class Mistakes(NamedTuple):
    """The documents that a label missed, or those that it was wrongly given."""

    documents: int
    confused_with: list[tuple[int, int]]  # other labels and their documents, the commonest first
    cases: list[Case]


class LabelRow(NamedTuple):
    """One label's row of the table."""

    label: int
    score: LabelScore
    missed: Mistakes
    extra: Mistakes

    @property
    def mistakes(self) -> int:
        """How many documents the label missed or was wrongly given."""
        return self.missed.documents + self.extra.documents


def label_rows_by_weakness(evaluation: Evaluation, scored: ScoredRows) -> list[LabelRow]:
    """A row for each label, by lowest F1 and then most mistakes. The weakest get the most cases."""
    taken_for, taken_from = defaultdict(list), defaultdict(list)
    for (true, predicted), count in evaluation.confusion.most_common():
        if true != predicted:
            taken_for[true].append((predicted, count))
            taken_from[predicted].append((true, count))

    rows = []
    scores = evaluation.by_label()
    for label, name in enumerate(evaluation.names):
        if name in scores:
            hits = evaluation.hits[label]
            missed = Mistakes(evaluation.support[label] - hits, taken_for[label], scored.missed[label].cases)
            extra = Mistakes(evaluation.given[label] - hits, taken_from[label], scored.extra[label].cases)
            rows.append(LabelRow(label, scores[name], missed, extra))
    rows.sort(key=lambda row: (row.score.f1, -row.mistakes))

    cards = 0
    for row in rows:
        if cards >= _MOST_CARDS:
            del row.missed.cases[1:]
            del row.extra.cases[1 - len(row.missed.cases) :]
        cards += len(row.missed.cases) + len(row.extra.cases)
    return rows
