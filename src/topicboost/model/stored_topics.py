"""Fitted topics as a file keeps them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from topicboost.model.stored import Stored, require, typed
from topicboost.text.documents import Label
from topicboost.topic_space.fitted import FittedTopics, Topic, WordCounter
from topicboost.topic_space.space import TopicSpace

_LARGEST_WEIGHT = 1e6  # Far above any fitted one, and too small to overflow a weighted count.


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
        "topic_encoder_weights": topics.encoder_weights,
        "topic_merged_into": topics.merged_into,
    }
    arrays |= {name: array for name, array in optional.items() if array is not None}
    return Stored(arrays, {"topics": [vars(topic) for topic in topics.listing], "topic_model": topics.kind})


def unpack_topics(stored: Stored, label_names: Sequence[Label]) -> FittedTopics:
    """The inverse of `pack_topics`, which checks everything. Topics may name only `label_names`."""
    counter = WordCounter(stored.array("topic_keys", np.uint64, None))
    _ = counter.table  # which refuses a key that appears twice
    space = TopicSpace(stored.arrays["word_topic"], stored.arrays["prior"], stored.arrays.get("projection"))
    listing = [_topic(number, facts, label_names) for number, facts in enumerate(stored.facts["topics"])]
    n_words, n_components = space.word_topic.shape
    word_weights = _optional(stored, "topic_word_weights", np.float32, n_words)
    encoder_weights = _optional(stored, "topic_encoder_weights", np.float32, None, n_components, signed=True)
    merged_into = _optional(stored, "topic_merged_into", np.int32, n_components)
    numbers = range(n_components) if merged_into is None else merged_into.tolist()
    matching = n_words == len(counter.keys) and set(numbers) == set(range(len(listing)))
    require(matching, "its topics do not match their words")
    kind = typed(stored.facts["topic_model"], str)
    return FittedTopics(counter, space, listing, kind, word_weights, encoder_weights, merged_into)


def _optional(
    stored: Stored, name: str, dtype: type, *shape: int | None, signed: bool = False
) -> np.ndarray | None:
    if name not in stored.arrays:
        return None
    return stored.array(name, dtype, *shape, least=-_LARGEST_WEIGHT * signed, most=_LARGEST_WEIGHT)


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
