"""Prune a model to a size budget. Its weights already take one byte each."""

import re
from dataclasses import replace

import numpy as np

from topicboost.errors import SettingError
from topicboost.model.contents import to_bytes
from topicboost.model.model import Model
from topicboost.model.parts import scorer_of
from topicboost.model.weights import Weights
from topicboost.model.word_features import WordFeatures
from topicboost.model.word_scorer import WordScorer
from topicboost.text.lexicon import Lexicon
from topicboost.text.tokenizer import Tokenizer
from topicboost.topic_space.fitted import FittedTopics, WordCounter
from topicboost.topic_space.space import TopicSpace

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
    scorer = scorer_of(model, WordScorer)
    if scorer is None:
        raise SettingError(
            f"This LDABoost model takes {size:,} bytes and has no words to prune. Use fewer topics."
        )
    features, weights = scorer.features, scorer.weights
    lexicon = list(model.tokenizer.lexicon.counts.items())[
        : int(_LEXICON_SHARE * max_bytes / _LEXICON_WORD_BYTES)
    ]
    topics = model.topic_model and _fewer_words(model.topic_model, _TOPIC_SHARE * max_bytes)
    model = replace(model, tokenizer=Tokenizer(Lexicon(dict(lexicon))), topic_model=topics)
    row_bytes = weights.quantized.shape[1] + 14  # levels, key, step and idf
    overhead = len(to_bytes(model)) + _RESERVE - row_bytes * len(features.keys)
    room = (max_bytes - overhead) // row_bytes
    if room < min(_LEAST_FEATURES, len(features.keys)):
        raise SettingError(
            f"{max_bytes:,} bytes is too little for a model of these labels and topics. Allow more."
        )
    kept = np.sort(np.argsort(-_importance(features, weights), kind="stable")[:room])
    pruned = WordScorer(features.take(kept), Weights(weights.quantized[kept], weights.scales[kept]))
    return replace(model, scorers=(pruned,))


def _importance(features: WordFeatures, weights: Weights) -> np.ndarray:
    """The root mean square of what a feature adds to a score; exp(-idf) goes with its frequency."""
    importance = weights.scales * features.idf * np.exp(-features.idf / 2)
    importance *= np.sqrt(np.einsum("fc,fc->f", weights.quantized, weights.quantized, dtype=np.float32))
    importance[features.n_words + features.n_pairs :] /= 4  # Subwords serve only the words that are not kept.
    return importance


def _fewer_words(topics: FittedTopics, max_bytes: float) -> FittedTopics:
    """The same topics over their likeliest words. They only describe the model, so its answers stay."""
    word_topic = topics.space.word_topic
    room = max(1, int(max_bytes) // (word_topic[0].nbytes + 8))
    kept = np.sort(np.argsort(-word_topic.max(axis=1), kind="stable")[:room])
    space = TopicSpace(word_topic[kept], topics.space.prior)
    return replace(topics, counter=WordCounter(topics.counter.keys[kept]), space=space)
