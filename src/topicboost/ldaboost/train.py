"""Train LDABoost: the workflow of the paper's §5.

Beside the model, a trial is trained without a fifth of the labelled documents. Its scores on those give the
calibration and the estimate of accuracy.
"""

from dataclasses import replace

import numpy as np

from topicboost import progress
from topicboost.corpus.copies import copy_groups
from topicboost.corpus.corpus import Corpus
from topicboost.corpus.part import Part
from topicboost.errors import DataError
from topicboost.ldaboost.documents import class_weights, held_out, weighted, without_copies
from topicboost.ldaboost.level_weights import learn_slot_weights
from topicboost.ldaboost.naive_bayes import TrainingSet
from topicboost.ldaboost.samples import sample_of
from topicboost.ldaboost.strong import BoostSettings, strong_classifier
from topicboost.ldaboost.topic_fits import fit_topics_twice
from topicboost.ldaboost.words import all_words
from topicboost.model.level_features import LevelFeatures, damping
from topicboost.model.level_scorer import LevelScorer
from topicboost.model.model import Model
from topicboost.model.weights import Weights
from topicboost.parallel.blas import single_threaded_blas
from topicboost.parallel.threads import thread_map
from topicboost.text.levels import SLOTS
from topicboost.topics.base import TopicModel
from topicboost.training.calibration import fit_calibration
from topicboost.training.merging import HeldOut, ShardFit, Trained, average
from topicboost.training.stacking import spread

# Calibration starts from a slope of 1, which suits scores that lie about this far apart.
_USUAL_SPREAD = 2.0


def train(corpus: Corpus, topic_model: TopicModel | None, settings: BoostSettings) -> Trained:
    """Without a `topic_model`, words stand in for topics."""
    labels = corpus.labels()
    if corpus.multilabel:
        raise DataError(
            "LDABoost gives one label to each document, but the data is multi-label. Use the default method."
        )
    labelled = corpus.deal(0)
    groups = labelled.map(copy_groups)
    shards, held = labelled.map(weighted, groups), labelled.map(held_out)
    even = np.ones(SLOTS, np.float32)
    if topic_model is None:
        topics = None
        trial = final = LevelFeatures(shards.first().map(all_words).only(), None, even)
    else:
        everything = corpus.deal(1) if corpus.n_unlabelled else labelled
        all_groups = everything.map(copy_groups) if corpus.n_unlabelled else groups
        distinct = everything.map(without_copies, all_groups)
        held_fingerprints = shards.map(_fingerprints, held).combine(np.concatenate)
        topics, trial_space = fit_topics_twice(distinct, topic_model, held_fingerprints, labels.names)
        trial, final = (LevelFeatures(topics.counter, space, even) for space in (trial_space, topics.space))
    with progress.step("Boosting"):
        if settings.levels:
            slot_weights = shards.first().map(learn_slot_weights, held.first(), shards.share(trial)).only()
            trial, final = (replace(own, slot_weights=slot_weights) for own in (trial, final))
        features = shards.share(trial), shards.share(final)
        fits = shards.map(fit_shard, held, labelled.map(class_weights), *features, settings)
        fit = average(fits)
    scorer = LevelScorer(final, Weights.quantise(fit.weights, centre=True))
    about = {"method": "ldaboost", "unlabelled": corpus.n_unlabelled if topics else 0}
    model = Model(corpus.tokenizer, (scorer,), fit.bias, fit.calibrated(labels), topics, corpus.fields, about)
    return Trained(model, labelled, fits)


def fit_shard(
    part: Part,
    held: np.ndarray,
    by_class: np.ndarray,
    trial: LevelFeatures,
    final: LevelFeatures,
    settings: BoostSettings,
) -> ShardFit:
    """The strong classifier of one shard, with the trial's probabilities for the `held` documents.

    `by_class` is the user's weight for each class, which multiplies its odds.
    """
    trial_sample, final_sample = sample_of(part, trial), sample_of(part, final)
    samples = [trial_sample.take(np.flatnonzero(~held)), final_sample]
    trial_weights, weights = thread_map(lambda sample: strong_classifier(sample, settings), samples)
    rows = np.flatnonzero(held)
    scores = _scores(trial_sample.take(rows), trial_weights)
    unit = spread(scores) / _USUAL_SPREAD
    fitted = fit_calibration(scores / unit, part.labels[rows], part.weights[rows], False)
    calibration = fitted._replace(slope=fitted.slope / unit, bend=fitted.bend / unit)
    bias = calibration.scores(np.log(by_class / by_class.max()))
    return ShardFit(
        weights=weights,
        bias=bias,
        calibration=np.array(calibration),
        thresholds=np.empty(0),
        held_out=HeldOut(rows, calibration.probabilities(scores + bias, False)),
    )


def _scores(sample: TrainingSet, weights: np.ndarray) -> np.ndarray:
    """What a `LevelScorer` with these weights would give."""
    with single_threaded_blas():
        log_posteriors = sample.counts @ weights[:-1] + weights[-1]
    return log_posteriors / damping(sample.counts.sum(axis=1))[:, None]


def _fingerprints(part: Part, wanted: np.ndarray) -> np.ndarray:
    return part.fingerprints[wanted]
