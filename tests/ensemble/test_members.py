import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.sparse import csr_array, random_array
from scipy.special import softmax
from sklearn.naive_bayes import ComplementNB

from topicboost.ensemble import svm as margin
from topicboost.ensemble.folds import Lesson, assign_folds, teach
from topicboost.ensemble.naive_bayes import Evidence
from topicboost.ensemble.thresholds import fit_thresholds
from topicboost.model.labels import Calibration
from topicboost.training.stacking import fit_calibration, fit_vote

MATRIX = csr_array(random_array((60, 25), density=0.3, rng=0, dtype=np.float32))


def one_hot(classes):
    return csr_array(np.eye(max(classes) + 1, dtype=np.float32)[classes])


def lesson(classes, weights=None):
    return Lesson(one_hot(classes), np.ones(60, np.float32) if weights is None else weights, np.arange(60))


def complement(problems):
    yield Evidence(MATRIX, problems).complement()


def test_the_complement_member_ranks_as_scikit_learns_does():
    classes = np.arange(60) % 20
    (member,) = teach(complement, MATRIX, [lesson(classes)], lambda amount: None)
    expected = ComplementNB(alpha=0.6).fit(MATRIX > 0, classes).feature_log_prob_.T
    # Ours measures against the feature's overall share, which is the same for every class.
    assert np.ptp(member.weights - expected, axis=1) == pytest.approx(0, abs=1e-4)
    assert member.scores[0] == pytest.approx(MATRIX @ member.weights, abs=1e-4)


def test_lessons_that_share_lanes_do_not_touch_each_other():
    lessons = [lesson(np.arange(60) % 7, (np.arange(60) % 4 != fold).astype(np.float32)) for fold in range(4)]
    (together,) = teach(complement, MATRIX, lessons, lambda amount: None)
    for own, scores in zip(lessons, together.scores, strict=True):
        assert (teach(complement, MATRIX, [own], lambda amount: None)[0].scores[0] == scores).all()


def test_the_margin_learner_reaches_the_minimum_of_its_objective(monkeypatch):
    monkeypatch.setattr(margin, "_EPOCHS", 200)
    classes, dense = np.arange(60) % 2, MATRIX.toarray().astype(np.float64)
    weights, seen = np.where(np.arange(60) < 50, 1 + np.arange(60) // 2 % 2, 0).astype(np.float32), {}

    def solve(problems):
        ratios = Evidence(MATRIX, problems).ratios()
        seen["scales"] = (np.abs(ratios[:, 1]) + 0.1) ** 1.5
        yield margin.fit_margin(MATRIX, problems, ratios, 0)

    (member,) = teach(solve, MATRIX, [lesson(classes, weights)], lambda amount: None)
    scales = np.append(seen["scales"] / (dense[:50] ** 2 @ seen["scales"]).mean(), 0.1)

    def objective(w):
        shortfall = np.maximum(0, 1 - (2 * classes - 1) * (dense @ w[:-1] + w[-1]))
        return (w**2 / scales).sum() / 2 + weights @ shortfall**2

    assert np.append(member.weights[:, 1], member.bias[1]) == pytest.approx(
        minimize(objective, np.zeros(26)).x, abs=0.02
    )


def test_folds_spread_each_class_and_keep_copies_together():
    classes, prints = np.arange(90) % 3, np.arange(90) % 45
    folds = assign_folds(one_hot(classes), prints, 3)
    assert (folds[:45] == folds[45:]).all()
    assert np.bincount(3 * classes + folds).tolist() == [10] * 9


def drawn(probabilities, random):
    return one_hot((probabilities.cumsum(axis=1) < random.random((len(probabilities), 1))).sum(axis=1))


def test_the_vote_finds_the_true_weights_and_none_for_a_misleading_member():
    random = np.random.default_rng(0)
    good, weak = random.normal(size=(2, 6000, 4))
    labels = drawn(softmax(2 * good + 0.5 * weak, axis=1), random)
    vote = fit_vote(
        [good, weak, random.normal(size=good.shape) - good], [1, 1, 1], labels, np.ones(6000, np.float32)
    )
    assert vote.weights == pytest.approx([2, 0.5, 0], abs=0.12)


def test_calibration_recovers_the_true_curve():
    random = np.random.default_rng(0)
    scores, truth = 3 * random.normal(size=(20_000, 4)), Calibration(2.0, 0.5)
    found = fit_calibration(
        scores, drawn(truth.probabilities(scores, False), random), np.ones(20_000, np.float32), False
    )
    assert found.probabilities(scores, False) == pytest.approx(truth.probabilities(scores, False), abs=0.02)


def test_a_hard_label_gets_a_lower_threshold():
    random = np.random.default_rng(0)
    probabilities = np.column_stack([random.beta(0.05, 0.05, 5000), random.beta(1, 8, 5000)])
    easy, hard = fit_thresholds(probabilities, random.random((5000, 2)) < probabilities)
    assert 0.45 < easy <= 0.5
    assert hard < 0.2
