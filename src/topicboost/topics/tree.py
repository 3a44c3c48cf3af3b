"""Arrange topics in a tree by how alike they are, and merge them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from scipy.cluster.hierarchy import linkage

from topicboost.errors import SettingError
from topicboost.frames import ResultList
from topicboost.parallel.blas import single_threaded_blas
from topicboost.topic_space.fitted import FittedTopics, Topic
from topicboost.topics.clustering import unit_rows
from topicboost.topics.listing import LEAST_LABEL_SHARE, LISTED_LABELS, LISTED_WORDS
from topicboost.topics.phrases import name_of


class Merge(NamedTuple):
    """One fork of the tree of topics, numbered as in SciPy's `linkage`.

    Attributes
    ----------
    left, right : int
        The two branches. With n topics, a number under n is a topic, and n + i is the tree's fork i.
    distance : float
        The mean cosine distance between the topics of the two branches, from 0 to 2.

    Examples
    --------
    >>> import topicboost
    >>> found = topicboost.find_topics(topicboost.read("examples/tickets.csv").texts, n_topics=6)
    >>> closest = found.tree[0]
    >>> len(found.model.merged([closest.left, closest.right]).topics)
    5
    """

    left: int
    right: int
    distance: float


def similarities(topics: FittedTopics) -> np.ndarray:
    """The (topics, topics) cosines between what sets each topic apart from the mean of all."""
    views = [np.sqrt(topics.profiles.T)]
    if topics.encoded is not None:
        views.append(topics.by_topic(topics.encoded.centres).T)
    directions = [unit_rows(view - view.mean(axis=0)) for view in map(unit_rows, views)]
    with single_threaded_blas():
        return np.array([view @ view.T for view in directions], np.float64).mean(axis=0)


def nearest_topics(topics: FittedTopics) -> list[int | None]:
    """The number of the other topic that each is most like."""
    if len(topics.listing) < 2:
        return [None]
    others = similarities(topics)
    np.fill_diagonal(others, -np.inf)
    return others.argmax(axis=1).tolist()


def tree_of(topics: FittedTopics) -> ResultList[Merge]:
    """The forks, closest first, by average linkage."""
    if len(topics.listing) < 2:
        return ResultList()
    distances = (1 - similarities(topics))[np.triu_indices(len(topics.listing), 1)].clip(min=0)
    forks = linkage(distances, "average").tolist()
    return ResultList(Merge(int(left), int(right), distance) for left, right, distance, _ in forks)


def merged(topics: FittedTopics, groups: Iterable[Iterable[int]]) -> FittedTopics:
    """The topics with each of the `groups` made into one, numbered again by falling size."""
    group_of = np.arange(len(topics.listing))
    for group in groups:
        numbers = _checked(group, len(group_of))
        group_of[np.isin(group_of, group_of[numbers])] = group_of[numbers].min()
    members = [
        [topics.listing[old] for old in np.flatnonzero(group_of == group)] for group in np.unique(group_of)
    ]
    members.sort(key=lambda group: -sum(topic.size for topic in group))
    new_number = np.empty(len(group_of), np.int32)
    for number, joined in enumerate(members):
        new_number[[topic.number for topic in joined]] = number
    return replace(
        topics,
        listing=[_one_topic(number, group) for number, group in enumerate(members)],
        kind=f"{topics.kind.partition(', merged')[0]}, merged into {len(members)}",
        merged_into=new_number if topics.merged_into is None else new_number[topics.merged_into],
    )


def numbers_before(before: FittedTopics, after: FittedTopics) -> list[int]:
    """For each topic `after` some merges, the number of one of the topics that it was made of."""
    components = np.arange(len(before.space.prior))
    old, new = (components if own.merged_into is None else own.merged_into for own in (before, after))
    return old[np.unique(new, return_index=True)[1]].tolist()


def _checked(group: Any, n_topics: int) -> list[int]:
    numbers = list(group) if isinstance(group, Iterable) else []
    if len(numbers) < 2 or not all(isinstance(number, Integral) for number in numbers):
        raise SettingError(f"Topics to merge must be two or more of their numbers, not {group!r}.")
    if unknown := [number for number in numbers if not 0 <= number < n_topics]:
        raise SettingError(f"There is no topic {unknown[0]}: they are numbered from 0 to {n_topics - 1}.")
    return numbers


def _one_topic(number: int, members: Sequence[Topic]) -> Topic:
    """A topic whose figures are the means of the members', by size, and which takes their words in turn."""
    if len(members) == 1:
        return replace(members[0], number=number)
    weights = np.array([topic.size for topic in members]) + 1e-12
    weights /= weights.sum()
    label_shares: Counter[Any] = Counter()
    for topic, weight in zip(members, weights.tolist(), strict=True):
        label_shares.update({label: share * weight for label, share in topic.labels})
    stabilities = [topic.stability for topic in members if topic.stability is not None]
    terms = _in_turn(topic.name.split(", ") for topic in members if topic.words)
    return Topic(
        number,
        _in_turn(topic.words for topic in members)[:LISTED_WORDS],
        sum(topic.size for topic in members),
        float(weights @ [topic.coherence for topic in members]),
        [item for item in label_shares.most_common(LISTED_LABELS) if item[1] >= LEAST_LABEL_SHARE],
        float(weights @ stabilities) if len(stabilities) == len(members) else None,
        name_of((term.split(), " ") for term in terms),
    )


def _in_turn(lists: Iterable[list[str]]) -> list[str]:
    """The first of each list, then the second of each, and so on, without repeats."""
    return list(dict.fromkeys(filter(None, chain.from_iterable(zip_longest(*lists)))))
