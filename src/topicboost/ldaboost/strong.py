"""From counts to the strong classifier: topic selection, then boosting (§5, steps 4–11)."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import issparse

from topicboost.ldaboost.adaboost import adaboost
from topicboost.ldaboost.cute_integration import integrate
from topicboost.ldaboost.naive_bayes import TrainingSet
from topicboost.ldaboost.selection import select_topics
from topicboost.ldaboost.severity import MutualInformation, flat_information
from topicboost.parallel.blas import single_threaded_blas


class BoostSettings(NamedTuple):
    """The parameters of `LDABoostClassifier` that choose among the paper's steps."""

    combine: str
    n_learners: int
    select_topics: bool
    levels: bool
    severity: bool
    seed: int


def strong_classifier(sample: TrainingSet, settings: BoostSettings) -> np.ndarray:
    """The (features + 1, classes) weights: a row for each feature, and a last row for the class prior."""
    width = sample.counts.shape[1]
    kept = np.arange(width)
    with single_threaded_blas():
        if settings.select_topics and not issparse(sample.counts):  # Words are never selected.
            kept = select_topics(sample)
            sample = sample._replace(counts=sample.counts[:, kept])
        if settings.combine == "adaboost":
            strong = adaboost(sample, settings.n_learners)
        else:
            information = MutualInformation(sample) if settings.severity else flat_information
            integration = integrate(sample, settings.n_learners, information, settings.seed)
            strong = integration.vote(sample, integration.weights)
    weights = np.zeros((width + 1, sample.n_classes), np.float32)
    weights[kept] = strong.log_likelihoods
    weights[-1] = strong.log_priors
    return weights
