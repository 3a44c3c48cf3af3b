"""The tokenizer and the topics in a file. Their own packages lie below this one, and know nothing of files."""

from dataclasses import asdict

import numpy as np

from topicboost.errors import ModelFileError
from topicboost.model.stored import Stored, require, typed
from topicboost.text.documents import Label
from topicboost.text.lexicon import Lexicon
from topicboost.text.tokenizer import VERSION, Tokenizer
from topicboost.topic_space.fitted import FittedTopics, Topic, WordCounter
from topicboost.topic_space.space import TopicSpace

_LARGEST_COUNT = 1e15


def pack_tokenizer(tokenizer: Tokenizer) -> Stored:
    """The tokenizer's version and lexicon."""
    counts = tokenizer.lexicon.counts
    arrays = {"lexicon_counts": np.array(list(counts.values()), np.float32)}
    return Stored(arrays, {"tokenizer": {"version": VERSION, "lexicon": " ".join(counts)}})


def unpack_tokenizer(stored: Stored) -> Tokenizer:
    """The inverse of `pack_tokenizer`."""
    facts = stored.facts["tokenizer"]
    if facts["version"] != VERSION:
        raise ModelFileError("The model was made with a tokenizer that this topicboost lacks. Upgrade it.")
    words = typed(facts["lexicon"], str).split()
    counts = stored.array("lexicon_counts", np.float32, len(words), least=1, most=_LARGEST_COUNT)
    return Tokenizer(Lexicon.checked(dict(zip(words, counts.astype(np.int64).tolist(), strict=True))))


def pack_topics(topics: FittedTopics) -> Stored:
    """The topics' words, distributions and listing."""
    space = topics.space
    arrays = {"topic_keys": topics.counter.keys, "word_topic": space.word_topic, "prior": space.prior}
    if space.projection is not None:
        arrays["projection"] = space.projection
    return Stored(arrays, {"topics": list(map(asdict, topics.listing)), "topic_model": topics.kind})


def unpack_topics(stored: Stored, labels: list[Label]) -> FittedTopics:
    """The inverse of `pack_topics`. The listing may name only these `labels`."""
    facts = stored.facts["topics"]
    counter = WordCounter(stored.array("topic_keys", np.uint64, None))
    _ = counter.table  # which refuses a key that appears twice
    space = TopicSpace(stored.arrays["word_topic"], stored.arrays["prior"], stored.arrays.get("projection"))
    require(space.word_topic.shape == (len(counter.keys), len(facts)), "its topics do not match their words")
    listing = [
        Topic(
            number,
            [typed(word, str) for word in topic["words"]],
            typed(topic["size"], float),
            typed(topic["coherence"], float),
            [(labels[labels.index(label)], typed(share, float)) for label, share in topic["labels"]],
        )
        for number, topic in enumerate(facts)
    ]
    return FittedTopics(counter, space, listing, typed(stored.facts["topic_model"], str))
