"""Topics as groups of rows: those of the whole collection, and those that the labels do not cover."""

from typing import Any

import numpy as np

from topicboost.ensemble.classifier import TopicBoostClassifier
from topicboost.errors import DataError
from topicboost.labelling.results import RowGroup
from topicboost.labelling.views import View
from topicboost.model.assessment import assess_inputs
from topicboost.topics.finding import topics_in
from topicboost.topics.found import FoundTopics

_TOPIC_EXAMPLES, _GROUP_EXAMPLES = 3, 6
_UNFAMILIAR_SHARE = 0.15  # of the unlabelled rows: room for a few missing categories
_MOST_GROUPS, _LEAST_GROUP = 4, 4


def collection_topics(view: View, n_topics: Any) -> list[RowGroup]:
    """The topics of all rows, with those that are alike side by side."""
    pool = view.snapshot.pool
    found = topics_in(pool.corpus(pool.sample), n_topics=n_topics)
    groups = _groups(view, found, pool.sample, _TOPIC_EXAMPLES)
    branches = [[topic.number] for topic in found.topics]
    for left, right, _ in found.tree:
        first, second = sorted([branches[left], branches[right]], key=min)  # The larger topic leads.
        branches.append(first + second)
    return [groups[number] for number in branches[-1] if groups[number].size]


def unfamiliar_groups(view: View) -> list[RowGroup]:
    """The topics of the unlabelled rows that are least like any labelled one, the largest first."""
    data, pool = view.snapshot.data, view.snapshot.pool
    labelled = np.flatnonzero(data.labelling.labelled)
    rows = pool.sample[~data.labelling.labelled[pool.sample]]
    if view.snapshot.model is None or not len(labelled) or not len(rows):
        return []
    # The project's own model learns from the unlabelled rows too, and so finds nearly all of them familiar.
    classifier = TopicBoostClassifier(categories=data.keywords)
    model = classifier._fit_corpus(pool.corpus(labelled, data.labels_of(labelled))).model_
    if model.familiarity is None:
        return []
    unfamiliarity = assess_inputs(model, pool.inputs(rows)).unfamiliarity
    cut = min(0, np.quantile(unfamiliarity, 1 - _UNFAMILIAR_SHARE))
    rows = rows[(unfamiliarity >= cut) | data.labelling.skipped[rows]]  # Rows that fit nowhere get skipped.
    try:
        found = topics_in(pool.corpus(rows), n_topics="auto")
    except DataError:  # They have too few words in common.
        return []
    groups = _groups(view, found, rows, _GROUP_EXAMPLES)
    return [group for group in groups if len(group.examples) >= _LEAST_GROUP][:_MOST_GROUPS]


def _groups(view: View, found: FoundTopics, rows: np.ndarray, n_examples: int) -> list[RowGroup]:
    """A group for each topic that was `found` in these `rows` of the pool's sample."""
    pool = view.snapshot.pool
    scale = view.collection.visible.sum() / pool.copies[pool.sample].sum()
    groups = []
    for topic in found.topics:
        members = np.flatnonzero((found.main_topics == topic.number) & ~found.outliers)
        purest = members[np.argsort(-found.mixes[members, topic.number], kind="stable")]
        typical = [own.row for own in found.typical[topic.number]]
        candidates = rows[[*typical, *purest[: 5 * n_examples]]].tolist() if len(members) else []
        distinct = {view.collection.keys[row]: row for row in candidates}
        examples = view.listed(list(distinct.values())[:n_examples])
        size = round(scale * pool.copies[rows[members]].sum())
        groups.append(RowGroup(topic.name, list(topic.words), size, examples))
    return groups
