"""Train LDABoost: the workflow of the paper's §5."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from topicboost import progress
from topicboost.corpus.corpus import Corpus, Part, held_out_fifth
from topicboost.errors import DataError
from topicboost.ldaboost.adaboost import adaboost
from topicboost.ldaboost.cute_integration import integrate
from topicboost.ldaboost.levels import adapt_levels, weigh_levels
from topicboost.ldaboost.naive_bayes import Sample
from topicboost.ldaboost.selection import select_topics
from topicboost.ldaboost.severity import Severity
from topicboost.model.level_features import LevelFeatures
from topicboost.model.level_scorer import LevelScorer
from topicboost.model.model import Model
from topicboost.model.weights import Weights
from topicboost.parallel.blas import single_threaded_blas
from topicboost.parallel.threads import thread_map
from topicboost.text.levels import SLOTS, slots
from topicboost.text.tally import SparseRows, as_matrix
from topicboost.text.tokens import FINGERPRINTS
from topicboost.topics.base import TopicModel
from topicboost.topics.fitting import TopicCorpus, first_labels
from topicboost.training.merging import HeldOut, ShardFit, Trained, average
from topicboost.training.stacking import fit_calibration, spread

_LEVEL_DOCUMENTS = 3_000


class Recipe(NamedTuple):
    """The parameters of `LDABoostClassifier` that the committee needs."""

    combine: str
    n_learners: int
    select_topics: bool
    levels: bool
    severity: bool
    seed: int


def train(corpus: Corpus, topic_model: TopicModel | None, recipe: Recipe) -> Trained:
    """Without a `topic_model`, words stand in for topics."""
    labels = corpus.labels()
    if corpus.multilabel:
        raise DataError(
            "LDABoost gives one label to each document, but some have several. Use the default method."
        )
    everything = corpus.deal(1 if topic_model is not None else 0)
    counted, topics = TopicCorpus.of(everything), None
    if topic_model is not None:
        topics = counted.describe(counted.fit(topic_model, everything.map(_starting_labels)), labels.names)
    shards = corpus.deal(0) if corpus.n_unlabelled else everything
    features = LevelFeatures(
        counted.words.counter, topics.space if topics else None, np.ones(SLOTS, np.float32)
    )
    with progress.step("Boosting"):
        if recipe.levels:
            slot_weights = shards.first().map(learn_slot_weights, shards.share(features)).only()
            features = LevelFeatures(features.counter, features.space, slot_weights)
        fits = shards.map(fit_shard, shards.share(features), recipe)
        fit = average(fits)
    labels = fit.calibrated(labels)
    weights = Weights.quantise(fit.weights, centre=True)
    about = {"method": "ldaboost", "unlabelled": corpus.n_unlabelled if topics else 0}
    model = Model(
        corpus.tokenizer, (LevelScorer(features, weights),), fit.bias, labels, topics, corpus.fields, about
    )
    return Trained(model, shards, fits)


def _starting_labels(part: Part) -> np.ndarray:
    """The labels that the sampler starts from. A fifth is kept from it, so that the estimate is honest."""
    return np.where(held_out_fifth(part), np.int32(-1), first_labels(part))


def _sample(part: Part, counts: csr_array) -> Sample:
    return Sample(counts, first_labels(part), part.weights.astype(np.float64), part.labels.shape[1])


def learn_slot_weights(part: Part, features: LevelFeatures) -> np.ndarray:
    part = part.take(part.fingerprints < FINGERPRINTS * _LEVEL_DOCUMENTS / len(part.rows))
    tokens, token_slots = part.tokens, slots(part.tokens)

    def counts_in(level: list[int]) -> csr_array:
        words = features.counter.cells(tokens, np.isin(token_slots, level).astype(np.float32))
        held = as_matrix([words], len(features.counter.keys))
        held.eliminate_zeros()
        return as_matrix(
            [features.as_features(SparseRows(held.indptr, held.indices, held.data, held.indices))],
            features.width,
        )

    by_slot = thread_map(counts_in, [[slot] for slot in range(SLOTS)])
    levels = adapt_levels(np.array([counts.sum(axis=0) for counts in by_slot], np.float64))
    slot_weights = np.ones(SLOTS, np.float32)
    if len(levels) > 1:
        weights = weigh_levels([_sample(part, counts) for counts in thread_map(counts_in, levels)])
        for level, weight in zip(levels, weights, strict=True):
            slot_weights[level] = weight
    return slot_weights


def fit_shard(part: Part, features: LevelFeatures, recipe: Recipe) -> ShardFit:
    sample = _sample(part, as_matrix(thread_map(features.counts, part.tokens.batches()), features.width))
    held = held_out_fifth(part) & ~held_out_fifth(part).all()
    with single_threaded_blas():
        trial, weights = thread_map(
            lambda taught: strong_classifier(taught, recipe, features.space is not None),
            [sample.take(np.flatnonzero(~held)), sample],
        )
    rows = np.flatnonzero(held)
    counts = sample.counts[rows]
    scores = (counts @ trial[:-1] + trial[-1]) / np.sqrt(counts.sum(axis=1) + 1)[:, None]
    unit = spread(scores) / 2
    slope, bend = calibration = fit_calibration(scores / unit, part.labels[rows], part.weights[rows], False)
    held_out = HeldOut(rows, calibration.probabilities(scores / unit, False))
    return ShardFit(
        weights, np.zeros(sample.n_classes), np.array([slope, bend]) / unit, np.empty(0), held_out
    )


def strong_classifier(sample: Sample, recipe: Recipe, on_topics: bool) -> np.ndarray:
    """A row of weights for each feature, and a last row for the class prior."""
    width = sample.counts.shape[1]
    kept = np.arange(width)
    if on_topics and recipe.select_topics:
        proportions = sample.counts.toarray() / sample.counts.sum(axis=1).clip(min=1e-9)[:, None]
        kept = select_topics(proportions.astype(np.float64), sample.classes)
        sample = sample._replace(counts=sample.counts[:, kept])
    if recipe.combine == "adaboost":
        strong = adaboost(sample, recipe.n_learners)
    else:
        strong = integrate(
            sample, recipe.n_learners, Severity(sample) if recipe.severity else np.not_equal, recipe.seed
        )
    weights = np.zeros((width + 1, sample.n_classes), np.float32)
    weights[kept], weights[-1] = strong
    return weights
