"""Prune a model to a size budget. Its weights already take one byte each."""

import re
from dataclasses import replace

import numpy as np

from topicboost.errors import SettingError
from topicboost.model.file import to_bytes
from topicboost.model.frozen import Model
from topicboost.model.topic_space import TopicSpace
from topicboost.model.topics import Counter, Topics
from topicboost.model.weights import Weights
from topicboost.text.features import Features
from topicboost.text.lexicon import Lexicon
from topicboost.text.tokenizer import Tokenizer

_UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "ki": 2**10, "mi": 2**20, "gi": 2**30}
_TOPIC_SHARE, _LEXICON_SHARE = 0.1, 0.2
_LEXICON_WORD_BYTES = 12
_RESERVE = 1_000  # for what training and the command line add to the description afterwards
_LEAST_FEATURES = 50


def parse_size(size: str | int) -> int:
    """A number of bytes, from a number or from text such as "3MB" or "500 kB"."""
    found = re.fullmatch(r"(\d+(?:\.\d*)?|\.\d+) *((?:[kmg]i?)?)b?", str(size).strip().lower())
    if not found or not float(found[1]):
        raise SettingError(f"Cannot read {size!r} as a size. Write it like 3MB or 500kB.")
    return int(float(found[1]) * _UNITS[found[2]])


def shrink(model: Model, max_bytes: int) -> Model:
    """`model` itself if its file fits in `max_bytes`; else without the features that move scores least."""
    size = len(to_bytes(model)) + _RESERVE
    if size <= max_bytes:
        return model
    features, weights = model.features, model.weights
    if not isinstance(features, Features):
        raise SettingError(
            f"This LDABoost model takes {size:,} bytes and has no words to prune. Use fewer topics."
        )
    lexicon = list(model.tokenizer.lexicon.counts.items())[
        : int(_LEXICON_SHARE * max_bytes / _LEXICON_WORD_BYTES)
    ]
    topics = model.topic_model and _fewer_words(model.topic_model, _TOPIC_SHARE * max_bytes)
    model = replace(model, tokenizer=Tokenizer(Lexicon(dict(lexicon))), topic_model=topics)
    row_bytes = weights.levels.shape[1] + 14  # levels, key, step and rarity
    overhead = len(to_bytes(model)) + _RESERVE - row_bytes * len(features.keys)
    room = (max_bytes - overhead) // row_bytes
    if room < min(_LEAST_FEATURES, len(features.keys)):
        raise SettingError(
            f"{max_bytes:,} bytes is too little for a model of these labels and topics. Allow more."
        )
    kept = np.sort(np.argsort(-_importance(features, weights), kind="stable")[:room])
    return replace(
        model, features=features.take(kept), weights=Weights(weights.levels[kept], weights.steps[kept])
    )


def _importance(features: Features, weights: Weights) -> np.ndarray:
    """The root mean square of what a feature adds to a score; exp(-rarity) goes with its frequency."""
    importance = weights.steps * features.rarity * np.exp(-features.rarity / 2)
    importance *= np.sqrt(np.einsum("fc,fc->f", weights.levels, weights.levels, dtype=np.float32))
    importance[features.n_words + features.n_pairs :] /= 4  # Subwords serve only the words that are not kept.
    return importance


def _fewer_words(topics: Topics, max_bytes: float) -> Topics:
    """The same topics over their likeliest words. They only describe the model, so its answers stay."""
    word_topic = topics.space.word_topic
    room = max(1, int(max_bytes) // (word_topic[0].nbytes + 8))
    kept = np.sort(np.argsort(-word_topic.max(axis=1), kind="stable")[:room])
    space = TopicSpace(word_topic[kept], topics.space.prior)
    return replace(topics, counter=Counter(topics.counter.keys[kept]), space=space)
