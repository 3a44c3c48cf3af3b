"""Describe fitted topics to a person: their words, names, sizes, coherence and labels."""

from dataclasses import replace

import numpy as np

from topicboost.corpus.part import Part
from topicboost.text.documents import Label
from topicboost.topic_space.fitted import FittedTopics, Topic
from topicboost.topic_space.space import TopicSpace
from topicboost.topics.coherence import npmi
from topicboost.topics.naming import distinctive_words
from topicboost.topics.phrases import topic_names
from topicboost.topics.refining import word_topic_counts
from topicboost.topics.words import TopicWords, choose_topic_words, topic_counts

LISTED_WORDS, LISTED_LABELS = 10, 3
LEAST_LABEL_SHARE = 0.1
_DESCRIBING_TOKENS = 1_000_000  # Shares and coherence change little with more.


def list_model_topics(
    part: Part, topics: FittedTopics, words: TopicWords, sizes: np.ndarray, labels: list[Label]
) -> list[Topic]:
    """The listing of a topic model's topics, whose shares of the tokens are `sizes`."""
    naming_keys = choose_topic_words(part).naming_keys if words.naming_keys is None else words.naming_keys
    words = words._replace(naming_keys=naming_keys)
    top = distinctive_words(topics.space, sizes, LISTED_WORDS, _can_name(words)[:, None])
    sample = part.sample(_DESCRIBING_TOKENS)
    return _listing(sample, words, top, topics.mixes(sample.tokens), sizes, labels)


def with_cluster_listing(
    part: Part, topics: FittedTopics, words: TopicWords, stabilities: np.ndarray, labels: list[Label]
) -> FittedTopics:
    """Topics that are clusters of these documents, numbered by falling size and with their listing."""
    mixes = topics.mixes(part.tokens, part.vectors)
    fitting = ~topics.outliers(part.tokens, mixes, part.vectors)
    members = np.bincount(mixes.argmax(axis=1)[fitting], minlength=mixes.shape[1])
    order = np.argsort(-members, kind="stable")
    topics, mixes, sizes = _reordered(topics, order), mixes[:, order], members[order] / max(members.sum(), 1)
    word_topic = word_topic_counts(topic_counts(part, words.counter), mixes.argmax(axis=1), len(order))
    token_shares = word_topic.sum(axis=0) / max(word_topic.sum(), 1)
    # Smoothing gives a topic some of every word, but only those of its own documents may describe it.
    allowed = _can_name(words)[:, None] & (word_topic > 0)
    top = distinctive_words(topics.space, token_shares, LISTED_WORDS, allowed)
    listing = [
        replace(topic, stability=float(stability))
        for topic, stability in zip(
            _listing(part, words, top, mixes, sizes, labels), stabilities[order], strict=True
        )
    ]
    return replace(topics, listing=listing)


def _can_name(words: TopicWords) -> np.ndarray:
    assert words.naming_keys is not None
    return np.isin(words.counter.keys, words.naming_keys)


def _reordered(topics: FittedTopics, order: np.ndarray) -> FittedTopics:
    space = TopicSpace(topics.space.word_topic.take(order, axis=1), topics.space.prior[order])
    encoded = None if topics.encoded is None else topics.encoded.take(order)
    return replace(topics, space=space, encoded=encoded)


def _listing(
    part: Part, words: TopicWords, top: np.ndarray, mixes: np.ndarray, sizes: np.ndarray, labels: list[Label]
) -> list[Topic]:
    counts = topic_counts(part, words.counter)
    coherences = npmi(counts, top)
    names = topic_names(part.tokens, mixes.argmax(axis=1), words, top)
    # Squares, so that a document counts for the topics that it is about and not for those it barely has.
    weights = mixes**2 * ((part.weights > 0) & (np.diff(counts.indptr) > 0))[:, None]
    label_shares = ((part.labels.T @ weights) / weights.sum(axis=0).clip(min=1e-9)).T.clip(max=1)
    return [
        Topic(
            number,
            [words.spellings[word] for word in top[number] if word >= 0],
            float(sizes[number]),
            float(coherences[number]),
            _main_labels(label_shares[number], labels),
            name=names[number],
        )
        for number in range(len(top))
    ]


def _main_labels(shares: np.ndarray, labels: list[Label]) -> list[tuple[Label, float]]:
    largest = np.argsort(-shares, kind="stable")[:LISTED_LABELS]
    return [(labels[label], float(shares[label])) for label in largest if shares[label] >= LEAST_LABEL_SHARE]
