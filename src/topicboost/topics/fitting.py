"""Fit topic models to a corpus, and describe their topics."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from sklearn.base import clone

from topicboost.corpus.part import Part
from topicboost.errors import SettingError
from topicboost.parallel.shards import Shards
from topicboost.text.documents import Label
from topicboost.topic_space.fitted import FittedTopics
from topicboost.topics.base import TopicModel
from topicboost.topics.listing import list_model_topics
from topicboost.topics.words import TopicWords, choose_topic_words, topic_counts


@dataclass(frozen=True)
class TopicCorpus:
    """The shards of a corpus with their counts of topic words."""

    shards: Shards[Part]
    words: TopicWords
    counts: Shards[csr_array]

    @classmethod
    def of(cls, shards: Shards[Part], stop_keys: Sequence[int] = ()) -> "TopicCorpus":
        """Count the content words, which the first shard decides: any is a fair sample of the whole."""
        words = shards.first().map(choose_topic_words, stop_keys).only()
        return cls(shards, words, shards.map(topic_counts, shards.share(words.counter)))

    def fit(self, model: TopicModel, groups: Shards[np.ndarray] | None = None) -> TopicModel:
        """A fitted copy of `model`; `groups`, as `first_labels` gives them, start it from the labels."""
        return clone(model).fit_shards(self.counts, groups)

    def describe(self, model: TopicModel, names: list[Label]) -> FittedTopics:
        """The fitted topics with their words, sizes and coherence, and their ties to the labels `names`."""
        topics = FittedTopics(self.words.counter, model.space_, [], _kind(model))
        shared = self.shards.share(topics), self.shards.share(self.words)
        listing = self.shards.first().map(list_model_topics, *shared, model.topic_sizes_, names).only()
        return replace(topics, listing=listing)


def check_topic_model(model: Any) -> None:
    """Refuse a `topic_model` setting that is not one of ours."""
    if not isinstance(model, TopicModel):
        raise SettingError(
            f"topic_model must be one of topicboost's LDA, SVDLDA, PLSA and LSA, not {model!r}."
        )


def _kind(model: TopicModel) -> str:
    """A fitted model's kind and sizes, in words."""
    rank = f" at rank {model.rank_}" if hasattr(model, "rank_") else ""
    return f"{type(model).__name__} with {model.n_components_} topics{rank}"


def first_labels(part: Part) -> np.ndarray:
    """Each document's first class, or -1."""
    firsts = np.append(part.labels.indices, -1)[part.labels.indptr[:-1]]
    return np.where((np.diff(part.labels.indptr) > 0) & (part.weights > 0), firsts, -1).astype(np.int32)
