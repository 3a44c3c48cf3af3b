"""Topics together with the documents that were sorted into them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from topicboost.frames import ResultList
from topicboost.topic_space.fitted import Topic
from topicboost.topics.topic_set import Placed, TopicSet
from topicboost.topics.tree import Merge
from topicboost.topics.typical import Typical, TypicalDocuments


class _Row(NamedTuple):
    main_topic: int
    main_topic_name: str
    fits_no_topic: bool


@dataclass(frozen=True, eq=False)
class FoundTopics:
    """What `find_topics` gives.

    Attributes
    ----------
    topics : list of Topic
        The topics, largest first. `topics.to_frame()` gives a table of them.
    typical : list of lists of Typical
        Up to three typical documents of each topic; none if no document is mostly about it.
    mixes : ndarray of shape (documents, topics)
        Each document's share of each topic.
    main_topics : ndarray of shape (documents,)
        The number of the largest topic in each document's mix.
    outliers : bool ndarray of shape (documents,)
        Whether a document fits no topic, so that its main one means little.
    tree : list of Merge
        How the topics join into one, the closest first.
    model : TopicSet
        The topics alone, to save, to merge, or to apply to other documents.

    Examples
    --------
    >>> import topicboost
    >>> found = topicboost.find_topics(topicboost.read("examples/tickets.csv").texts, n_topics=4)
    >>> list(found.to_frame().columns[:4])
    ['main_topic', 'main_topic_name', 'fits_no_topic', 'topic_0']
    """

    topics: ResultList[Topic]
    typical: list[ResultList[Typical]] = field(repr=False)
    mixes: np.ndarray = field(repr=False)
    main_topics: np.ndarray = field(repr=False)
    outliers: np.ndarray = field(repr=False)
    model: TopicSet = field(repr=False)

    @property
    def tree(self) -> ResultList[Merge]:
        """How the topics join into one, the closest first."""
        return self.model.tree

    def to_frame(self) -> Any:
        """A row for each document, with the columns that `topicboost topics -o` adds.

        Returns
        -------
        pandas.DataFrame
        """
        rows = zip(self.main_topics.tolist(), self.outliers.tolist(), strict=True)
        frame = ResultList(
            _Row(topic, self.topics[topic].name, outlier) for topic, outlier in rows
        ).to_frame()
        return frame.join(type(frame)(self.mixes).add_prefix("topic_"))

    def _repr_html_(self) -> str:
        return self.topics._repr_html_()


ROW_COLUMNS = _Row._fields
"""The columns that describe a document's topic, before its share of each."""


def gathered(model: TopicSet, batches: Iterable[tuple[Placed, Callable[[int], str]]]) -> FoundTopics:
    """The result for batches of placed documents, each with a function from a row of it to its text."""
    typical = TypicalDocuments(model.tokenizer, model.topic_model)
    all_mixes, all_outliers = [], []
    for placed, text_of in batches:
        typical.consider(placed.tokens, placed.mixes, text_of)
        all_mixes.append(placed.mixes)
        all_outliers.append(placed.outliers)
    mixes, outliers = np.concatenate(all_mixes), np.concatenate(all_outliers)
    return FoundTopics(model.topics, typical.by_topic(), mixes, mixes.argmax(axis=1), outliers, model)
