"""Train the default classifier."""

from dataclasses import replace

import numpy as np

from topicboost import progress
from topicboost.corpus.corpus import Corpus, Part
from topicboost.ensemble.assembly import fit_committee
from topicboost.ensemble.embedding import Embedding, coarse_to_fine, most_topics
from topicboost.ensemble.thresholds import fit_thresholds
from topicboost.model.model import Model
from topicboost.model.weights import Weights
from topicboost.model.word_features import WordFeatures, inverse_document_frequency
from topicboost.model.word_scorer import WordScorer
from topicboost.parallel.blas import single_threaded_blas
from topicboost.parallel.shards import Shards
from topicboost.text.tokens import Words
from topicboost.text.vocabulary import Frequencies, Vocabulary, count_pairs, merge_pairs
from topicboost.topic_space.fitted import FittedTopics
from topicboost.topics.base import TopicModel
from topicboost.topics.fitting import TopicCorpus, first_labels
from topicboost.topics.lda import LDA
from topicboost.training.merging import HeldOut, ShardFit, Trained, average

_MOST_FEATURES = 1_000_000
_MOST_CELLS = 60_000_000  # features × classes
_DESCRIBING_TOKENS, _DESCRIBING_SWEEPS = 700_000, 30


def train(corpus: Corpus, topic_model: TopicModel | None, seed: int, describe: bool = True) -> Trained:
    """Unless it is to `describe` its text, a model gets topics only if they vote."""
    labels = corpus.labels()
    # With labels plentiful, topics and self-training add nothing, and so are not paid for.
    share = corpus.room_for_unlabelled()
    few_labels = share * corpus.n_unlabelled >= corpus.n_labelled / 2
    shards = corpus.deal(share if few_labels else 0)
    features, words = choose_features(shards, len(labels.names))
    if few_labels:
        features = _no_commoner_than_labelled(features, shards, corpus.n_labelled)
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
        corpus.tokenizer,
        (WordScorer(features, weights),),
        fit.bias.astype(np.float64),
        labels,
        topics,
        corpus.fields,
        about,
    )
    return Trained(model, shards, fits)


def choose_features(shards: Shards[Part], n_classes: int) -> tuple[WordFeatures, Words]:
    """The commonest words, pairs and subwords, as many as the bounds on a model's size allow."""
    budget = min(_MOST_FEATURES, _MOST_CELLS // n_classes)
    with progress.step("Counting words and pairs"):
        vocabulary = shards.map(_words, budget).combine(Vocabulary.merge, budget * 2 // 5).only()
        pairs = shards.map(_pairs, budget).combine(merge_pairs, budget * 2 // 5).only()
    return WordFeatures.choose(vocabulary, pairs, budget // 5), vocabulary.words


def fit_shard(
    part: Part, features: WordFeatures, embedding: Embedding | None, multilabel: bool, seed: int
) -> ShardFit:
    matrix = features.matrix(part.tokens)
    with single_threaded_blas():
        view = embedding.view(features, matrix) if embedding else None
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
) -> tuple[FittedTopics, Embedding | None]:
    """The topics that describe the model and, if topics are to vote, the embedding that they vote through."""
    names = list(corpus.label_counts)
    n_documents = corpus.n_labelled + few_labels * corpus.n_unlabelled
    size = min(max(2 * len(names), 10), 50, most_topics(n_documents))
    if chosen is None and not few_labels:
        sample = TopicCorpus.of(shards.first().map(Part.sample, _DESCRIBING_TOKENS))
        quick = LDA(size, max_iter=_DESCRIBING_SWEEPS, random_state=seed)
        return sample.describe(sample.fit(quick, sample.shards.map(first_labels)), names), None
    # Topics that vote never see the labels, or the held-out errors would flatter them.
    whole = TopicCorpus.of(shards)
    models = coarse_to_fine(n_documents, seed) if chosen is None else [chosen]
    models = [whole.fit(model) for model in models]
    nearest = min(models, key=lambda model: abs(model.n_components_ - size))
    return whole.describe(nearest, names), Embedding.of(whole, models)


def _no_commoner_than_labelled(features: WordFeatures, shards: Shards[Part], n_labelled: int) -> WordFeatures:
    """A class that floods the unlabelled rows would make its own words look too common to count."""
    documents = np.asarray(shards.map(_in_labelled, shards.share(features)).combine(sum).only())
    return replace(features, idf=np.maximum(features.idf, inverse_document_frequency(documents, n_labelled)))


def _in_labelled(part: Part, features: WordFeatures) -> np.ndarray:
    """How many labelled documents hold each term."""
    matrix = features.matrix(part.take(part.weights > 0).tokens)
    return np.bincount(matrix.indices, minlength=matrix.shape[1])


def _words(part: Part, most: int) -> Vocabulary:
    return Vocabulary.of(part.tokens, most)


def _pairs(part: Part, most: int) -> Frequencies:
    return count_pairs(part.tokens, most, 2)


def _all_have_labels(part: Part) -> bool:
    return bool(np.diff(part.labels.indptr)[part.weights > 0].all())
