"""Fit topic models to a corpus, and describe their topics."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from sklearn.base import clone

from topicboost.corpus.corpus import Part
from topicboost.errors import SettingError
from topicboost.parallel.shards import Shards
from topicboost.text.documents import Label
from topicboost.topic_space.fitted import FittedTopics, Topic
from topicboost.topic_space.space import TopicSpace
from topicboost.topics.base import TopicModel
from topicboost.topics.coherence import npmi
from topicboost.topics.naming import distinctive_words
from topicboost.topics.words import TopicWords, choose_topic_words, topic_counts

_LISTED_WORDS = 10
_DESCRIBING_CELLS = 400_000
_LEAST_LABEL_SHARE = 0.1


@dataclass(frozen=True)
class TopicCorpus:
    """The shards of a corpus with their counts of topic words."""

    shards: Shards[Part]
    words: TopicWords
    counts: Shards[csr_array]

    @classmethod
    def of(cls, shards: Shards[Part]) -> "TopicCorpus":
        words = shards.first().map(choose_topic_words).only()  # Any shard is a fair sample of the whole.
        return cls(shards, words, shards.map(topic_counts, shards.share(words.counter)))

    def fit(self, model: TopicModel, groups: Shards[np.ndarray] | None = None) -> TopicModel:
        """A fitted copy of `model`; `groups`, as `first_labels` gives them, start it from the labels."""
        return clone(model).fit_shards(self.counts, groups)

    def describe(self, model: TopicModel, names: list[Label]) -> FittedTopics:
        """The fitted topics with their words, sizes and coherence, and their ties to the labels `names`."""
        top = distinctive_words(model.space_, model.topic_sizes_, _LISTED_WORDS)
        measured = self.shards.first().map(
            _measure, self.counts.first(), self.shards.share(model.space_), top
        )
        coherence, shares = measured.only()
        listing = [
            Topic(
                number,
                [self.words.spellings[word] for word in top[number]],
                float(model.topic_sizes_[number]),
                float(coherence[number]),
                [
                    (names[label], float(shares[number, label]))
                    for label in np.argsort(-shares[number], kind="stable")[:3]
                    if shares[number, label] >= _LEAST_LABEL_SHARE
                ],
            )
            for number in range(len(top))
        ]
        return FittedTopics(self.words.counter, model.space_, listing, _kind(model))


def check_topic_model(model: Any) -> None:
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


def _measure(
    part: Part, counts: csr_array, space: TopicSpace, top: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each topic's coherence, and how it divides among the labels of the documents that it is in."""
    rows = np.flatnonzero((part.weights > 0) & (np.diff(counts.indptr) > 0))
    rows = rows[:: int(np.diff(counts.indptr)[rows].sum()) // _DESCRIBING_CELLS + 1]
    sample = counts[rows]
    # Squares, so that a document speaks for the topics that it is about and not for those it barely has.
    mixes = space.fold_in(sample.indptr, sample.indices, sample.data) ** 2
    shares = (part.labels[rows].T @ mixes).T / mixes.sum(axis=0).clip(min=1e-9)[:, None]
    return npmi(counts, top), shares.clip(max=1)
