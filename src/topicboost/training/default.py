"""Train the default classifier."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from topicboost import progress
from topicboost.committee.assembly import fit_committee
from topicboost.committee.thresholds import fit_thresholds
from topicboost.committee.topic_member import TopicView
from topicboost.model.frozen import Model
from topicboost.model.topics import Topics
from topicboost.model.weights import Weights
from topicboost.parallel.blas import single_threaded_blas
from topicboost.parallel.shards import Shards
from topicboost.text.features import Features
from topicboost.text.keys import find_all
from topicboost.text.tokens import Words
from topicboost.text.vocabulary import Frequencies, Vocabulary, count_pairs, merge_pairs
from topicboost.topics.base import TopicModel
from topicboost.topics.lda import LDA
from topicboost.training.corpus import Corpus, Part
from topicboost.training.merging import HeldOut, ShardFit, Trained, average
from topicboost.training.topic_fitting import TopicCorpus, first_labels

_MOST_FEATURES = 1_000_000
_MOST_CELLS = 60_000_000  # features × classes
_VOTING_SIZES, _VOTING_SWEEPS = (16, 32, 64, 128), 60
_DESCRIBING_TOKENS, _DESCRIBING_SWEEPS = 700_000, 30


class Embedding(NamedTuple):
    """What each topic word says about the topics."""

    keys: np.ndarray
    vectors: np.ndarray


def train(corpus: Corpus, topic_model: TopicModel | None, seed: int, describe: bool = True) -> Trained:
    """Unless it is to `describe` its text, a model gets topics only if they vote."""
    labels = corpus.labels()
    # With labels plentiful, topics and self-training add nothing, and so are not paid for.
    share = corpus.room_for_unlabelled()
    few_labels = share * corpus.n_unlabelled >= corpus.n_labelled / 2
    shards = corpus.deal(share if few_labels else 0)
    features, words = choose_features(shards, len(labels.names))
    topics, embedding = None, None
    if describe or few_labels or topic_model is not None:
        topics, embedding = _fit_topics(corpus, shards, topic_model, few_labels, seed)
    with progress.step("Training the committee"):
        fits = shards.map(fit_shard, shards.share(features), shards.share(embedding), corpus.multilabel, seed)
        fit = average(fits)
    # Prediction looks up subwords only for unseen words, so each known word takes its own along.
    fit.weights[: features.n_words] = features.word_matrix(words) @ fit.weights
    labels = replace(fit.calibrated(labels), at_least_one=all(shards.map(_all_have_labels).fetch()))
    about = {
        "method": "topicboost",
        "members": fit.says,
        "unlabelled": round(share * corpus.n_unlabelled * few_labels),
    }
    weights = Weights.quantise(fit.weights, centre=not corpus.multilabel)
    model = Model(
        corpus.tokenizer, features, weights, fit.bias.astype(np.float64), labels, topics, corpus.fields, about
    )
    return Trained(model, shards, fits)


def choose_features(shards: Shards[Part], n_classes: int) -> tuple[Features, Words]:
    """The commonest words, pairs and subwords, as many as the bounds on a model's size allow."""
    budget = min(_MOST_FEATURES, _MOST_CELLS // n_classes)
    with progress.step("Counting words and pairs"):
        vocabulary = shards.map(_words, budget).combine(Vocabulary.merge, budget * 2 // 5).only()
        pairs = shards.map(_pairs, budget).combine(merge_pairs, budget * 2 // 5).only()
    return Features.choose(vocabulary, pairs, budget // 5), vocabulary.words


def fit_shard(
    part: Part, features: Features, embedding: Embedding | None, multilabel: bool, seed: int
) -> ShardFit:
    matrix, view = features.matrix(part.tokens), None
    with single_threaded_blas():
        if embedding is not None:
            columns = find_all(features.table, embedding.keys)
            view = TopicView(matrix, columns[columns >= 0], embedding.vectors[columns >= 0])
        committee = fit_committee(
            matrix, part.labels, part.weights, part.fingerprints, view, multilabel, seed
        )
    held_out = HeldOut(
        np.flatnonzero(part.weights), committee.calibration.probabilities(committee.held_out, multilabel)
    )
    thresholds = np.empty(0)
    if multilabel:
        thresholds = fit_thresholds(held_out.probabilities, part.labels[held_out.rows].astype(bool).toarray())
    return ShardFit(
        committee.weights,
        committee.bias,
        np.array(committee.calibration),
        thresholds,
        held_out,
        committee.says,
    )


def _fit_topics(
    corpus: Corpus, shards: Shards[Part], chosen: TopicModel | None, few_labels: bool, seed: int
) -> tuple[Topics, Embedding | None]:
    """The topics that describe the model and, if topics are to vote, the embedding that they vote through."""
    names = list(corpus.label_counts)
    most = max(2, (corpus.n_labelled + few_labels * corpus.n_unlabelled) // 8)
    size = min(max(2 * len(names), 10), 50, most)
    if chosen is None and not few_labels:
        sample = TopicCorpus.of(shards.first().map(_sample))
        quick = LDA(size, max_iter=_DESCRIBING_SWEEPS, random_state=seed)
        return sample.describe(sample.fit(quick, sample.shards.map(first_labels)), names), None
    # Topics that vote never see the labels, or the held-out errors would flatter them.
    whole = TopicCorpus.of(shards)
    sizes = sorted({min(size, most) for size in _VOTING_SIZES})
    models = (
        [LDA(size, max_iter=_VOTING_SWEEPS, random_state=seed) for size in sizes]
        if chosen is None
        else [chosen]
    )
    models = [whole.fit(model) for model in models]
    nearest = min(models, key=lambda model: abs(model.n_components_ - size))
    vectors = np.hstack([_word_vectors(model) for model in models], dtype=np.float32)
    return whole.describe(nearest, names), Embedding(whole.words.counter.keys, vectors)


def _word_vectors(model: TopicModel) -> np.ndarray:
    """p(topic | word) less p(topic), or LSA's loadings."""
    if model.signed:
        return model.components_.T
    joint = model.space_.word_topic * model.topic_sizes_ + 1e-30
    return (joint / joint.sum(axis=1, keepdims=True) - model.topic_sizes_) * model.n_components_**0.25


def _words(part: Part, most: int) -> Vocabulary:
    return Vocabulary.of(part.tokens, most)


def _pairs(part: Part, most: int) -> Frequencies:
    return count_pairs(part.tokens, most, 2)


def _sample(part: Part) -> Part:
    stride = len(part.tokens.ids) // _DESCRIBING_TOKENS + 1
    ranks = np.argsort(np.argsort(part.fingerprints, kind="stable"))
    return part.take((ranks % stride == 0) | (np.arange(len(ranks)) == np.diff(part.tokens.bounds).argmax()))


def _all_have_labels(part: Part) -> bool:
    return bool(np.diff(part.labels.indptr)[part.weights > 0].all())
