import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.metrics import accuracy_score, f1_score

from topicboost.evaluation.intervals import wilson_interval
from topicboost.evaluation.metrics import Evaluation
from topicboost.model.labels import Labels

RANDOM = np.random.default_rng(0)
PROBABILITIES = RANDOM.dirichlet([0.2] * 3, 2_000)
TRUTH = np.array([RANDOM.choice(3, p=row) for row in PROBABILITIES])


def evaluation_of(weights=None):
    evaluation = Evaluation(Labels(["a", "b", "c"], np.full(3, 1 / 3)))
    evaluation._add(PROBABILITIES, np.arange(len(TRUTH)), TRUTH, weights)
    return evaluation


@pytest.mark.parametrize("weights", [None, RANDOM.exponential(size=2_000)])
def test_scores_agree_with_scikit_learn(weights):
    evaluation, predicted = evaluation_of(weights), PROBABILITIES.argmax(axis=1)
    assert evaluation.accuracy == pytest.approx(accuracy_score(TRUTH, predicted, sample_weight=weights))
    by_label = evaluation.by_label().to_frame()
    assert by_label["f1"].tolist() == pytest.approx(
        f1_score(TRUTH, predicted, average=None, sample_weight=weights)
    )
    assert by_label["support"].tolist() == np.bincount(TRUTH).tolist()


@pytest.mark.parametrize(("right", "n"), [(0, 10), (7, 20), (50, 50), (900, 1_000)])
def test_the_interval_agrees_with_scipy(right, n):
    expected = binomtest(right, n).proportion_ci(method="wilson")
    assert wilson_interval(right / n, n) == pytest.approx(expected, abs=1e-4)


def test_the_threshold_for_an_accuracy_is_the_lowest_that_gives_it():
    evaluation = evaluation_of()
    sure, right = PROBABILITIES.max(axis=1), PROBABILITIES.argmax(axis=1) == TRUTH
    found = evaluation.threshold_for(0.95)
    assert found.documents == (sure >= found.threshold).sum()
    assert right[sure >= found.threshold - 0.01].mean() < 0.95 <= right[sure >= found.threshold].mean()
    assert evaluation.threshold_for(0.9999) is None
