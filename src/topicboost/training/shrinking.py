"""Prune a model to a size budget. Its weights already take one byte each."""

import re
from dataclasses import replace

import numpy as np

from topicboost.errors import SettingError
from topicboost.model.character_scorer import CharacterScorer
from topicboost.model.contents import to_bytes
from topicboost.model.model import Model
from topicboost.model.parts import scorer_of
from topicboost.model.scorer import Scorer
from topicboost.model.word_scorer import WordScorer
from topicboost.topic_space.fitted import FittedTopics, WordCounter
from topicboost.topic_space.space import TopicSpace

_UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "ki": 2**10, "mi": 2**20, "gi": 2**30}
_TOPIC_SHARE, _LEXICON_SHARE = 0.1, 0.2  # of the budget, so that most of it goes to the weights
_NGRAM_SHARE = 0.5  # of the rows of weights
_SUBWORD_IMPORTANCE = 0.25  # Subwords serve only the words that are not kept.
_BYTES_BESIDE_WEIGHTS = 14  # A row's key, scale and inverse frequency.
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
    model = _with_less_description(model, max_bytes)
    characters = scorer_of(model, CharacterScorer)
    n_terms, n_ngrams = len(scorer.features.keys), len(characters.features.keys) if characters else 0
    row_bytes = len(model.labels.names) + _BYTES_BESIDE_WEIGHTS
    overhead = len(to_bytes(model)) + _RESERVE - row_bytes * (n_terms + n_ngrams)
    room = (max_bytes - overhead) // row_bytes
    if room < min(_LEAST_FEATURES, n_terms):
        raise SettingError(
            f"{max_bytes:,} bytes is too little for a model of these labels and topics. Allow more."
        )
    n_ngrams = min(n_ngrams, max(int(_NGRAM_SHARE * room), room - n_terms))
    kept = np.sort(np.argsort(-_importance(scorer), kind="stable")[: room - n_ngrams])
    pruned: dict[Scorer, Scorer] = {scorer: WordScorer(scorer.features.take(kept), scorer.weights.take(kept))}
    if characters:
        kept = np.arange(n_ngrams)  # They stand commonest first.
        pruned[characters] = CharacterScorer(characters.features.take(kept), characters.weights.take(kept))
    return replace(model, scorers=tuple(pruned.get(own, own) for own in model.scorers))


def count_features(model: Model) -> int:
    """How many terms and n-grams the model has."""
    scorers = scorer_of(model, WordScorer), scorer_of(model, CharacterScorer)
    return sum(len(scorer.features.keys) for scorer in scorers if scorer)


def _importance(scorer: WordScorer) -> np.ndarray:
    """The root mean square of what a term adds to a score; exp(-idf) goes with its frequency."""
    features, weights = scorer.features, scorer.weights
    importance = weights.scales * features.idf * np.exp(-features.idf / 2)
    importance *= np.sqrt(np.einsum("fc,fc->f", weights.quantized, weights.quantized, dtype=np.float32))
    importance[features.n_words + features.n_pairs :] *= _SUBWORD_IMPORTANCE
    return importance


def _with_less_description(model: Model, max_bytes: int) -> Model:
    """The model with its lexicon and its topics' words cut to their shares of the budget.

    It also forgets its guessed texts, as the rare features by which it knew them are the first to be pruned.
    """
    topics = model.topic_model and _fewer_words(model.topic_model, _TOPIC_SHARE * max_bytes)
    return replace(
        model, tokenizer=model.tokenizer.shrunk(_LEXICON_SHARE * max_bytes), topic_model=topics, guessed=None
    )


def _fewer_words(topics: FittedTopics, max_bytes: float) -> FittedTopics:
    """The same topics over their likeliest words. They only describe the model, so its answers stay."""
    word_topic = topics.space.word_topic
    room = max(1, int(max_bytes) // (word_topic[0].nbytes + 8))
    kept = np.sort(np.argsort(-word_topic.max(axis=1), kind="stable")[:room])
    space = TopicSpace(word_topic[kept], topics.space.prior)
    return replace(topics, counter=WordCounter(topics.counter.keys[kept]), space=space)
