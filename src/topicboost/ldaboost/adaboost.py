"""Plain AdaBoost (§4.1, Eq. 13–18), which takes the place of Cute Integration in LDABoost.2."""

import numpy as np

from topicboost.ldaboost.naive_bayes import NaiveBayes, TrainingSet, weighted_vote

_LEAST_ERROR = 1e-6  # A learner without errors would have an infinite weight.
_LEAST_WEIGHT = 1e-9  # The first learner is kept even if it does no better than chance.


def learner_weight(error: float, n_classes: int) -> float:
    """Eq. 16 for any number of classes (SAMME): 0 for a learner that does no better than chance."""
    error = min(max(error, _LEAST_ERROR), 1 - _LEAST_ERROR)
    return max(0.0, float(np.log((1 - error) / error) + np.log(n_classes - 1)))


def boost(sample: TrainingSet, n_learners: int) -> tuple[list[NaiveBayes], np.ndarray]:
    """The learners and their weights. Each is trained with more weight on the errors of the one before."""
    learners: list[NaiveBayes] = []
    weights: list[float] = []
    for _ in range(n_learners):
        learner = NaiveBayes.fit(sample)
        wrong = learner.predict(sample.counts) != sample.classes
        weight = learner_weight(np.average(wrong, weights=sample.weights), sample.n_classes)
        if weight > 0 or not learners:
            learners.append(learner)
            weights.append(max(weight, _LEAST_WEIGHT))
        if weight == 0 or not wrong.any():
            break
        # Eq. 17. The total weight stays that of the documents, or smoothing would swamp the counts.
        factors = np.exp(weight * wrong)
        sample = sample.reweighted(factors / np.average(factors, weights=sample.weights))
    return learners, np.array(weights)


def adaboost(sample: TrainingSet, n_learners: int) -> NaiveBayes:
    """The strong classifier of LDABoost.2."""
    return weighted_vote(*boost(sample, n_learners))
