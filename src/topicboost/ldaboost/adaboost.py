"""Plain AdaBoost (§4.1, Eq. 13–18), which takes the place of Cute Integration in LDABoost.2."""

import numpy as np

from topicboost.ldaboost.naive_bayes import NaiveBayes, Sample, weighted_vote
from topicboost.ldaboost.severity import learner_weight


def boost(sample: Sample, n_learners: int) -> tuple[list[NaiveBayes], np.ndarray]:
    """The learners and their weights. Each is trained with more weight on the errors of the one before."""
    learners: list[NaiveBayes] = []
    weights: list[float] = []
    for _ in range(n_learners):
        learner = NaiveBayes.fit(sample)
        wrong = learner.predict(sample.counts) != sample.classes
        weight = learner_weight(np.average(wrong, weights=sample.weights), sample.n_classes)
        if weight > 0 or not learners:
            learners.append(learner)
            weights.append(weight + 1e-9)
        if weight == 0 or not wrong.any():
            break
        raised = sample.weights * np.exp(weight * wrong)
        sample = sample._replace(weights=raised / raised.mean())
    return learners, np.array(weights)


def adaboost(sample: Sample, n_learners: int) -> NaiveBayes:
    return weighted_vote(*boost(sample, n_learners))
