"""A model as named arrays, and back. On the way back everything is checked, as kernels check nothing."""

import json
from dataclasses import asdict
from typing import Any

import numpy as np

from topicboost import limits
from topicboost.errors import ModelFileError
from topicboost.model.frozen import Model
from topicboost.model.labels import Calibration, Labels
from topicboost.model.level_features import LevelFeatures
from topicboost.model.topic_space import TopicSpace
from topicboost.model.topics import Counter, Topic, Topics
from topicboost.model.weights import Weights
from topicboost.text import tokenizer
from topicboost.text.documents import BODY, SUMMARY, TITLE
from topicboost.text.features import Features
from topicboost.text.levels import SLOTS
from topicboost.text.lexicon import Lexicon

Arrays = dict[str, np.ndarray]
_LARGEST = 1e9
_MOST_JSON_BYTES = 20_000_000


def pack(model: Model) -> Arrays:
    labels, features, topics = model.labels, model.features, model.topic_model
    lexicon = model.tokenizer.lexicon.counts
    arrays = {
        "levels": model.weights.levels,
        "steps": model.weights.steps,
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
    if isinstance(features, Features):
        arrays |= {"keys": features.keys, "rarity": features.rarity.astype(np.float16)}
        facts["terms"] = [features.n_words, features.n_pairs, features.unseen_rarity]
    else:
        arrays |= {"slot_weights": features.slot_weights, "topic_keys": features.counter.keys}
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


def unpack(arrays: Arrays) -> Model:
    """Raises ValueError, KeyError or TypeError for anything that `pack` could not have made."""
    text = _array(arrays, "json", np.uint8, None)
    _require(len(text) <= _MOST_JSON_BYTES, "its description is too long")
    facts = json.loads(text.tobytes().decode("utf-8", "surrogatepass"))
    if facts["tokenizer"]["version"] != tokenizer.VERSION:
        raise ModelFileError("The model was made with a tokenizer that this topicboost lacks. Upgrade it.")
    words = _typed(facts["tokenizer"]["lexicon"], str).split()
    counts = _array(arrays, "lexicon_counts", np.float32, len(words), least=1, most=1e15)
    lexicon = Lexicon.checked(dict(zip(words, counts.astype(np.int64).tolist(), strict=True)))
    labels = _labels(arrays, facts["labels"])
    topics = _topics(arrays, facts["topics"], facts["topic_model"], labels) if "topics" in facts else None
    features = _features(arrays, facts["terms"]) if "terms" in facts else _level_features(arrays, topics)
    rows = len(features.keys) if isinstance(features, Features) else features.width + 1
    return Model(
        tokenizer.Tokenizer(lexicon),
        features,
        Weights(
            _array(arrays, "levels", np.int8, rows, len(labels.names)),
            _array(arrays, "steps", np.float32, rows),
        ),
        _array(arrays, "bias", np.float64, len(labels.names), least=-_LARGEST),
        labels,
        topics,
        tuple((_typed(name, str), (TITLE, SUMMARY, BODY).index(part)) for name, part in facts["fields"]),
        _typed(facts["about"], dict),
    )


def _labels(arrays: Arrays, facts: dict[str, Any]) -> Labels:
    names = _typed(facts["names"], list)
    kinds = {isinstance(_typed(name, str | int | float), str) for name in names}
    _require(
        len(kinds) == 1 and 2 <= len(set(names)) == len(names) <= limits.LABELS, "its labels are not valid"
    )
    several = "thresholds" in arrays
    return Labels(
        names,
        _array(arrays, "shares", np.float64, len(names), most=1),
        Calibration(*_array(arrays, "calibration", np.float64, 2, least=1e-12).tolist()),
        _array(arrays, "thresholds", np.float64, len(names), most=1) if several else None,
        _typed(facts["at_least_one"], bool) or not several,
        _typed(facts["indicator"], bool),
    )


def _features(arrays: Arrays, facts: list[Any]) -> Features:
    keys = _array(arrays, "keys", np.uint64, None)
    n_words, n_pairs, unseen_rarity = facts
    _require(
        0 <= _typed(n_words, int) <= n_words + _typed(n_pairs, int) <= len(keys), "its terms do not add up"
    )
    _require(1 <= _typed(unseen_rarity, float) <= 100, "a rarity is out of range")
    rarity = _array(arrays, "rarity", np.float16, len(keys), least=1, most=100).astype(np.float32)
    features = Features(keys, rarity, n_words, n_pairs, unseen_rarity)
    _ = features.table  # which refuses a key that appears twice
    return features


def _level_features(arrays: Arrays, topics: Topics | None) -> LevelFeatures:
    slot_weights = _array(arrays, "slot_weights", np.float32, SLOTS, least=1e-6, most=1e6)
    if topics is None:
        return LevelFeatures(_counter(arrays), None, slot_weights)
    return LevelFeatures(topics.counter, topics.space, slot_weights)


def _counter(arrays: Arrays) -> Counter:
    counter = Counter(_array(arrays, "topic_keys", np.uint64, None))
    _ = counter.table
    return counter


def _topics(arrays: Arrays, facts: list[Any], kind: Any, labels: Labels) -> Topics:
    counter, space = (
        _counter(arrays),
        TopicSpace(arrays["word_topic"], arrays["prior"], arrays.get("projection")),
    )
    _require(space.word_topic.shape == (len(counter.keys), len(facts)), "its topics do not match their words")
    listing = [
        Topic(
            number,
            [_typed(word, str) for word in topic["words"]],
            _typed(topic["size"], float),
            _typed(topic["coherence"], float),
            [
                (labels.names[labels.names.index(label)], _typed(share, float))
                for label, share in topic["labels"]
            ],
        )
        for number, topic in enumerate(facts)
    ]
    return Topics(counter, space, listing, _typed(kind, str))


def _array(
    arrays: Arrays, name: str, dtype: type, *shape: int | None, least: float = 0, most: float = _LARGEST
) -> np.ndarray:
    """The named array, if it has this type and shape (None: any length) and, if of floats, this range."""
    array = arrays[name]
    fits = array.ndim == len(shape) and all(
        want in (None, got) for want, got in zip(shape, array.shape, strict=True)
    )
    _require(array.dtype == dtype and fits, f"{name} has the wrong type or shape")
    if array.dtype.kind == "f" and array.size:
        wide = array.astype(np.float32) if dtype is np.float16 else array
        _require(least <= wide.min() and wide.max() <= most, f"{name} is out of range")  # NaN fails too.
    return array


def _typed(value: Any, kind: Any) -> Any:
    _require(isinstance(value, kind), f"a value is of type {type(value).__name__}")
    return value


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)
