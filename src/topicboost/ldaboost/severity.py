"""How serious an error is, by mutual information (§4.3), and what a learner's errors leave it worth."""

import numpy as np
from scipy.special import entr

from topicboost.ldaboost.naive_bayes import NaiveBayes, Sample


class Severity:
    """The cost of taking one class for another.

    It is the mutual information between a token's topic and which of the two classes the token came from,
    which equals their Jensen–Shannon divergence: 0 for classes that use the same topics, 1 bit for
    classes that share none.
    """

    def __init__(self, sample: Sample) -> None:
        self._distributions = np.exp(NaiveBayes.fit(sample).log_likelihoods).T.copy()
        self._entropies = entr(self._distributions).sum(axis=1)
        self._known = np.where(np.eye(sample.n_classes), 0, np.nan)

    def __call__(self, true: np.ndarray, predicted: np.ndarray) -> np.ndarray:
        new = np.isnan(self._known[true, predicted])
        for first, second in set(zip(true[new].tolist(), predicted[new].tolist(), strict=True)):
            mixed = entr((self._distributions[first] + self._distributions[second]) / 2).sum()
            information = mixed - (self._entropies[first] + self._entropies[second]) / 2
            self._known[first, second] = self._known[second, first] = max(information, 0) / np.log(2)
        return self._known[true, predicted]


def learner_weight(error: float, n_classes: int) -> float:
    """Eq. 16 for any number of classes (SAMME): 0 for a learner that does no better than chance."""
    error = min(max(error, 1e-6), 1 - 1e-6)
    return max(0.0, float(np.log((1 - error) / error) + np.log(n_classes - 1)))
