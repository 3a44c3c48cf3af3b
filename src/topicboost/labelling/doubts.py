"""The labels that are most worth a second look."""

from collections.abc import Container

import numpy as np

from topicboost.corpus.part import EXAMPLE
from topicboost.ensemble.categories import as_categories, with_examples
from topicboost.ensemble.train import train
from topicboost.labelling.results import Doubt
from topicboost.labelling.views import View
from topicboost.review.second_opinion import SecondOpinion
from topicboost.review.suspects import as_label_list, suspects_of

_MOST_DOUBTS = 20
_LEAST_LABELS = 10
# The rows that were asked about are the hard ones, so a model that merely leans the other way is no news.
_LEAST_CONFIDENCE = 0.6


def doubtful_labels(view: View, confirmed: Container[str]) -> list[Doubt]:
    """The most disputed labels, but for the texts whose keys are `confirmed`."""
    data, pool, collection = view.snapshot.data, view.snapshot.pool, view.collection
    labelled = np.flatnonzero(data.labelling.labelled)
    if view.snapshot.model is None or len(labelled) < _LEAST_LABELS:
        return []
    rows = np.union1d(pool.sample, labelled)
    corpus = with_examples(pool.corpus(rows, data.labels_of(rows)), as_categories(data.keywords))
    trained = train(corpus, None, seed=0, describe=False, every_row=True)
    doubts: dict[str, Doubt] = {}
    for suspect in suspects_of(trained, len(labelled), SecondOpinion.prepare(corpus, trained, 0)):
        row = int(rows[suspect.row])
        key = collection.keys[row]
        disputed = suspect.doubt > 0 and (suspect.confidence >= _LEAST_CONFIDENCE or suspect.conflicts)
        if disputed and suspect.row != EXAMPLE and collection.visible[row] and key not in confirmed:
            given, likely = as_label_list(suspect.label), as_label_list(suspect.predicted)
            doubts.setdefault(key, Doubt(row, view.line(row), given, likely, suspect.confidence))
        if len(doubts) == _MOST_DOUBTS:
            break
    return list(doubts.values())
