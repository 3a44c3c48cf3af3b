"""What the estimate is made from: held-out answers, and how their rightness follows their confidence."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

_SUREST = 0.995  # Beyond this, a higher confidence tells nothing more.
# The standard deviations of the priors, in log odds. They expect a calibrated model.
_INTERCEPT_SD, _SLOPE_SD = 4.0, 0.4
_SELECTION_SD = 0.2  # how far rows chosen for being hard may differ from others of the same confidence
_NEWTON_STEPS, _LONGEST_STEP = 30, 1.0


class Checks(NamedTuple):
    """The labelled documents, each answered by a model that did not see its label."""

    keys: np.ndarray  # from `text_keys`
    confidences: np.ndarray
    right: np.ndarray
    truths: np.ndarray  # a number for each label, or each set of labels
    weights: np.ndarray  # the copies of a text share a weight of 1


class PoolSample(NamedTuple):
    """The unlabelled documents."""

    confidences: np.ndarray  # the final model's, in a random sample of them
    size: float  # about how many distinct ones there are


class ReliabilityCurve(NamedTuple):
    """A Bayesian logistic regression of being right on the log odds of the confidence."""

    centre: float  # the mean log odds of the checks
    coefficients: np.ndarray
    covariance: np.ndarray

    @classmethod
    def fit(cls, checks: Checks, selected: np.ndarray) -> "ReliabilityCurve":
        """`selected` is, for each check, the chance that it was labelled because it was hard."""
        log_odds = _log_odds(checks.confidences)
        centre = float(np.average(log_odds, weights=checks.weights))
        features = np.column_stack([np.ones(len(log_odds)), log_odds - centre, selected])
        expected = np.array([centre, 1.0, 0.0])
        precision = np.diag(np.array([_INTERCEPT_SD, _SLOPE_SD, _SELECTION_SD]) ** -2)
        coefficients = expected.copy()
        for _ in range(_NEWTON_STEPS):
            chances = expit(np.einsum("if,f->i", features, coefficients))
            gradient = np.einsum("if,i->f", features, checks.weights * (checks.right - chances))
            curvature = features * (checks.weights * chances * (1 - chances))[:, None]
            hessian = np.einsum("if,ig->fg", features, curvature) + precision
            step = np.linalg.solve(hessian, gradient - precision @ (coefficients - expected))
            coefficients += step / max(1, np.abs(step).max() / _LONGEST_STEP)
        return cls(centre, coefficients[:2], np.linalg.inv(hessian)[:2, :2])

    def chances(self, confidences: np.ndarray) -> np.ndarray:
        """The chance that an answer of each confidence is right."""
        intercept, slope = self.coefficients
        return expit(intercept + slope * (_log_odds(confidences) - self.centre))

    def gradient(self, confidences: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """How the weighted mean of the `chances` moves with each coefficient."""
        chances = self.chances(confidences)
        slopes = weights * chances * (1 - chances) / weights.sum()
        return np.array([slopes.sum(), (slopes * (_log_odds(confidences) - self.centre)).sum()])


def _log_odds(confidences: np.ndarray) -> np.ndarray:
    return logit(confidences.clip(1 - _SUREST, _SUREST))
