"""Fitted topics as a file keeps them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from topicboost.model.stored import Stored, require, typed
from topicboost.text.documents import Label
from topicboost.topic_space.fitted import FittedTopics, Topic, WordCounter
from topicboost.topic_space.space import TopicSpace


def pack_topics(topics: FittedTopics) -> Stored:
    """The topics as named arrays and JSON."""
    arrays = {
        "topic_keys": topics.counter.keys,
        "word_topic": topics.space.word_topic,
        "prior": topics.space.prior,
    }
    if topics.space.projection is not None:
        arrays["projection"] = topics.space.projection
    return Stored(arrays, {"topics": [vars(topic) for topic in topics.listing], "topic_model": topics.kind})


def unpack_topics(stored: Stored, label_names: Sequence[Label]) -> FittedTopics:
    """Raises ValueError, KeyError or TypeError for anything that `pack_topics` could not have made."""
    counter = WordCounter(stored.array("topic_keys", np.uint64, None))
    _ = counter.table  # which refuses a key that appears twice
    space = TopicSpace(stored.arrays["word_topic"], stored.arrays["prior"], stored.arrays.get("projection"))
    listing = [_topic(number, facts, label_names) for number, facts in enumerate(stored.facts["topics"])]
    matching = space.word_topic.shape == (len(counter.keys), len(listing))
    require(matching, "its topics do not match their words")
    return FittedTopics(counter, space, listing, typed(stored.facts["topic_model"], str))


def _topic(number: int, facts: dict[str, Any], label_names: Sequence[Label]) -> Topic:
    return Topic(
        number,
        [typed(word, str) for word in facts["words"]],
        typed(facts["size"], float),
        typed(facts["coherence"], float),
        [(label_names[label_names.index(label)], typed(share, float)) for label, share in facts["labels"]],
    )
