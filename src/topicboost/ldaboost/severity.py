"""How serious an error is, by the mutual information of the two classes (§4.3, Eq. 19–24).

The paper's text says that an error between classes with much mutual information is a light one, and that
errors cost a learner weight. Eq. 24 as printed, w = 1 / ∏ I, says the opposite of both. We follow the text:
an error's severity is 1 / I, and w = 1 / ∏ severity = ∏ I.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import entr

from topicboost.ldaboost.naive_bayes import NaiveBayes, TrainingSet

Information = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""I of each (true, predicted) pair of classes: above 0, and 1 where the two are the same class."""

_LEAST_INFORMATION = 1e-6  # Rounding could otherwise give 0, which has no logarithm.
_FLAT_INFORMATION = 0.5  # The middle of I's range.


class MutualInformation:
    """Eq. 22 for two classes: I = H(D) + H(D') - H(D, D'), in bits, less the least that it can be.

    H(D) is the entropy of the topics in one class's documents, and H(D, D') that of an even mix of the two
    classes. The result is one minus their Jensen–Shannon divergence: 1 for classes that use the same topics,
    and 0 for classes that share none. Pairs are worked out on demand, as most are never confused.
    """

    def __init__(self, sample: TrainingSet) -> None:
        log_likelihoods = NaiveBayes.fit(sample).log_likelihoods
        self._distributions = np.exp(log_likelihoods.T, dtype=np.float64, order="C")
        self._entropies = _entropy(self._distributions)
        self._known = np.where(np.eye(sample.n_classes, dtype=bool), 1, np.nan)

    def __call__(self, true: np.ndarray, predicted: np.ndarray) -> np.ndarray:
        """I of each pair of classes."""
        new = np.isnan(self._known[true, predicted])
        for first, second in set(zip(true[new].tolist(), predicted[new].tolist(), strict=True)):
            self._known[first, second] = self._known[second, first] = self._between(first, second)
        return self._known[true, predicted]

    def _between(self, first: int, second: int) -> float:
        apart = self._entropies[first] + self._entropies[second]
        together = _entropy((self._distributions[first] + self._distributions[second]) / 2)
        least = apart / 2 - 1  # for classes that share no topic
        return float(np.clip(apart - together - least, _LEAST_INFORMATION, 1))


def flat_information(true: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """In place of mutual information: every error is as serious as any other."""
    return np.where(true == predicted, 1, _FLAT_INFORMATION)


def log_weight(sample: TrainingSet, predicted: np.ndarray, information: Information) -> float:
    """Eq. 24 for a learner that gave these answers, as a logarithm, since the product underflows."""
    return float((sample.weights * np.log(information(sample.classes, predicted))).sum())


def _entropy(distributions: np.ndarray) -> np.ndarray:
    return entr(distributions).sum(axis=-1) / np.log(2)
