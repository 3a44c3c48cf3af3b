"""A model as named arrays, and back. On the way back everything is checked, as kernels check nothing."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import numpy as np

from topicboost import limits
from topicboost.errors import ModelFileError
from topicboost.model.file import seal
from topicboost.model.labels import Calibration, Labels
from topicboost.model.level_scorer import LevelScorer
from topicboost.model.parts import ModelParts
from topicboost.model.scorer import Scorer
from topicboost.model.stored import LARGEST, Arrays, Stored, require, typed
from topicboost.model.word_scorer import WordScorer
from topicboost.text import tokenizer
from topicboost.text.documents import BODY, SUMMARY, TITLE
from topicboost.text.lexicon import Lexicon
from topicboost.topic_space.fitted import FittedTopics, Topic, WordCounter
from topicboost.topic_space.space import TopicSpace

_MOST_JSON_BYTES = 20_000_000


def to_bytes(model: ModelParts) -> bytes:
    """The model's file."""
    return seal(pack(model))


def pack(model: ModelParts) -> Arrays:
    """The model as named arrays, one of which holds JSON."""
    labels, topics = model.labels, model.topic_model
    lexicon = model.tokenizer.lexicon.counts
    arrays = {
        "bias": model.bias,
        "shares": labels.shares,
    }
    arrays["calibration"] = np.array(labels.calibration)
    arrays["lexicon_counts"] = np.array(list(lexicon.values()), np.float32)
    facts: dict[str, Any] = {
        "tokenizer": {"version": tokenizer.VERSION, "lexicon": " ".join(lexicon)},
        "labels": {"names": labels.names, "at_least_one": labels.at_least_one, "indicator": labels.indicator},
        "fields": model.fields,
        "about": model.about,
    }
    if labels.thresholds is not None:
        arrays["thresholds"] = labels.thresholds
    for scorer in model.scorers:
        stored = scorer.pack()
        arrays |= stored.arrays
        facts |= stored.facts
    if topics is not None:
        arrays |= {
            "topic_keys": topics.counter.keys,
            "word_topic": topics.space.word_topic,
            "prior": topics.space.prior,
        }
        if topics.space.projection is not None:
            arrays["projection"] = topics.space.projection
        facts |= {"topics": list(map(asdict, topics.listing)), "topic_model": topics.kind}
    text = json.dumps(facts, sort_keys=True, ensure_ascii=False, separators=(",", ":"))
    return arrays | {"json": np.frombuffer(text.encode("utf-8", "surrogatepass"), np.uint8)}


def unpack(arrays: Arrays) -> ModelParts:
    """Raises ValueError, KeyError or TypeError for anything that `pack` could not have made."""
    text = Stored(arrays, {}).array("json", np.uint8, None)
    require(len(text) <= _MOST_JSON_BYTES, "its description is too long")
    facts = json.loads(text.tobytes().decode("utf-8", "surrogatepass"))
    stored = Stored(arrays, facts)
    if facts["tokenizer"]["version"] != tokenizer.VERSION:
        raise ModelFileError("The model was made with a tokenizer that this topicboost lacks. Upgrade it.")
    words = typed(facts["tokenizer"]["lexicon"], str).split()
    counts = stored.array("lexicon_counts", np.float32, len(words), least=1, most=1e15)
    lexicon = Lexicon.checked(dict(zip(words, counts.astype(np.int64).tolist(), strict=True)))
    labels = _labels(stored, facts["labels"])
    topics = _topics(stored, facts["topics"], facts["topic_model"], labels) if "topics" in facts else None
    return ModelParts(
        tokenizer.Tokenizer(lexicon),
        tuple(_scorers(stored, len(labels.names), topics)),
        stored.array("bias", np.float64, len(labels.names), least=-LARGEST),
        labels,
        topics,
        tuple((typed(name, str), (TITLE, SUMMARY, BODY).index(part)) for name, part in facts["fields"]),
        typed(facts["about"], dict),
    )


def _labels(stored: Stored, facts: dict[str, Any]) -> Labels:
    names = typed(facts["names"], list)
    kinds = {isinstance(typed(name, str | int | float), str) for name in names}
    require(
        len(kinds) == 1 and 2 <= len(set(names)) == len(names) <= limits.LABELS, "its labels are not valid"
    )
    multilabel = "thresholds" in stored.arrays
    return Labels(
        names,
        stored.array("shares", np.float64, len(names), most=1),
        Calibration(*stored.array("calibration", np.float64, 2, least=1e-12).tolist()),
        stored.array("thresholds", np.float64, len(names), most=1) if multilabel else None,
        typed(facts["at_least_one"], bool) or not multilabel,
        typed(facts["indicator"], bool),
    )


def _scorers(stored: Stored, n_classes: int, topics: FittedTopics | None) -> Iterator[Scorer]:
    if "terms" in stored.facts:
        yield WordScorer.unpack(stored, n_classes)
    else:
        yield LevelScorer.unpack(stored, n_classes, topics)


def _topics(stored: Stored, facts: list[Any], kind: Any, labels: Labels) -> FittedTopics:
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
            [
                (labels.names[labels.names.index(label)], typed(share, float))
                for label, share in topic["labels"]
            ],
        )
        for number, topic in enumerate(facts)
    ]
    return FittedTopics(counter, space, listing, typed(kind, str))
