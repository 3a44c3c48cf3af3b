"""The labels that are most worth a second look."""

from collections.abc import Container
from typing import Any

import numpy as np

from topicboost.labelling.results import Doubt
from topicboost.labelling.views import View
from topicboost.review.label_audit import audit_corpus

_MOST_DOUBTS = 20
_LEAST_LABELS = 10
# The rows that were asked about are the hard ones, so a model that merely leans the other way is no news.
_LEAST_CONFIDENCE = 0.5


def doubtful_labels(view: View, confirmed: Container[str]) -> list[Doubt]:
    """The most disputed labels, but for the texts whose keys are `confirmed`."""
    data, pool, collection = view.snapshot.data, view.snapshot.pool, view.collection
    labelled = np.flatnonzero(data.labelling.labelled)
    if len(labelled) < _LEAST_LABELS:
        return []
    rows = np.union1d(pool.sample, labelled)
    corpus = pool.corpus(rows, data.labels_of(rows))
    if len(corpus.label_counts) < 2:
        return []
    passed_over = (
        sum(collection.keys[row] in confirmed for row in labelled) + len(collection) - collection.n_rows
    )
    audit = audit_corpus(corpus, _MOST_DOUBTS + passed_over, random_state=0)
    doubts: dict[str, Doubt] = {}
    for suspect in audit.suspects:
        row = int(rows[suspect.row])
        key = collection.keys[row]
        disputed = suspect.doubt > 0 and (suspect.confidence >= _LEAST_CONFIDENCE or suspect.conflicts)
        if disputed and collection.visible[row] and key not in confirmed and key not in doubts:
            evidence = audit.explained(suspect, collection.documents.take([row])).evidence
            given, likely = _as_list(suspect.label), _as_list(suspect.predicted)
            doubts[key] = Doubt(row, view.line(row), given, likely, suspect.confidence, evidence)
        if len(doubts) == _MOST_DOUBTS:
            break
    return list(doubts.values())


def _as_list(labels: Any) -> list[str]:
    return labels if isinstance(labels, list) else [labels]
