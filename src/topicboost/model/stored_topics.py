"""Fitted topics as a file keeps them."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from topicboost.model.stored import Stored, require, typed
from topicboost.text.documents import Label
from topicboost.topic_space.encoded import EncodedTopics
from topicboost.topic_space.fitted import FittedTopics, Topic, WordCounter
from topicboost.topic_space.space import TopicSpace

_LARGEST_WEIGHT = 1e6  # Far above any fitted one.


def pack_topics(topics: FittedTopics) -> Stored:
    """The topics as named arrays and JSON."""
    arrays = {
        "topic_keys": topics.counter.keys,
        "word_topic": topics.space.word_topic,
        "prior": topics.space.prior,
    }
    optional = {
        "projection": topics.space.projection,
        "topic_word_weights": topics.word_weights,
        "topic_merged_into": topics.merged_into,
    }
    arrays |= {name: array for name, array in optional.items() if array is not None}
    if topics.encoded is not None:
        arrays |= {f"topic_{name}": np.atleast_1d(part) for name, part in topics.encoded._asdict().items()}
    return Stored(arrays, {"topics": [vars(topic) for topic in topics.listing], "topic_model": topics.kind})


def unpack_topics(stored: Stored, label_names: Sequence[Label]) -> FittedTopics:
    """The inverse of `pack_topics`, which checks everything. Topics may name only `label_names`."""
    counter = WordCounter(stored.array("topic_keys", np.uint64, None))
    _ = counter.table  # which refuses a key that appears twice
    space = TopicSpace(stored.arrays["word_topic"], stored.arrays["prior"], stored.arrays.get("projection"))
    listing = [_topic(number, facts, label_names) for number, facts in enumerate(stored.facts["topics"])]
    n_words, n_components = space.word_topic.shape
    word_weights = _optional(stored, "topic_word_weights", np.float32, n_words)
    encoded = _encoded(stored, n_components) if "topic_centres" in stored.arrays else None
    merged_into = _optional(stored, "topic_merged_into", np.int32, n_components)
    numbers = range(n_components) if merged_into is None else merged_into.tolist()
    matching = n_words == len(counter.keys) and set(numbers) == set(range(len(listing)))
    require(matching, "its topics do not match their words")
    kind = typed(stored.facts["topic_model"], str)
    return FittedTopics(counter, space, listing, kind, word_weights, encoded, merged_into)


def _optional(stored: Stored, name: str, dtype: type, length: int) -> np.ndarray | None:
    return stored.array(name, dtype, length, most=_LARGEST_WEIGHT) if name in stored.arrays else None


def _encoded(stored: Stored, n_components: int) -> EncodedTopics:
    signed = partial(stored.array, least=-_LARGEST_WEIGHT, most=_LARGEST_WEIGHT)
    weights = signed("topic_weights", np.float32, None, n_components)
    return EncodedTopics(
        weights,
        signed("topic_bias", np.float32, n_components),
        signed("topic_centres", np.float32, *weights.shape),
        signed("topic_least_similarity", np.float64, 1).item(),
    )


def _topic(number: int, facts: dict[str, Any], label_names: Sequence[Label]) -> Topic:
    return Topic(
        number,
        [typed(word, str) for word in facts["words"]],
        typed(facts["size"], float),
        typed(facts["coherence"], float),
        [(label_names[label_names.index(label)], typed(share, float)) for label, share in facts["labels"]],
        typed(facts.get("stability"), float | None),
        typed(facts.get("name", ""), str),
    )
