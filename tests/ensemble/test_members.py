import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.sparse import csr_array, random_array
from scipy.special import softmax
from sklearn.naive_bayes import ComplementNB

from topicboost.ensemble import svm
from topicboost.ensemble.folds import Fold, assign_folds, validation_rows
from topicboost.ensemble.naive_bayes import FeatureCounts
from topicboost.ensemble.one_vs_rest import fit_one_vs_rest
from topicboost.ensemble.thresholds import fit_thresholds
from topicboost.model.labels import Calibration
from topicboost.training.calibration import fit_calibration
from topicboost.training.stacking import fit_stack

MATRIX = csr_array(random_array((60, 25), density=0.3, rng=0, dtype=np.float32))


def one_hot(classes):
    return csr_array(np.eye(max(classes) + 1, dtype=np.float32)[classes])


def fold(classes, weights=None):
    return Fold(one_hot(classes), np.ones(60, np.float32) if weights is None else weights, np.arange(60))


def complement(matrix, problems):
    yield "member", *FeatureCounts(matrix, problems).complement()


def fit(solve, folds):
    return fit_one_vs_rest([(solve, MATRIX)], folds, "Fitting")["member"]


def test_the_complement_member_ranks_as_scikit_learns_does():
    classes = np.arange(60) % 20
    member = fit(complement, [fold(classes)])
    expected = ComplementNB(alpha=0.6).fit(MATRIX > 0, classes).feature_log_prob_.T
    # Ours measures against the feature's overall share, which is the same for every class.
    assert np.ptp(member.weights - expected, axis=1) == pytest.approx(0, abs=1e-4)
    assert member.scores[0] == pytest.approx(MATRIX @ member.weights, abs=1e-4)


def test_folds_that_share_lanes_do_not_touch_each_other():
    folds = [fold(np.arange(60) % 7, (np.arange(60) % 4 != k).astype(np.float32)) for k in range(4)]
    together = fit(complement, folds)
    for own, scores in zip(folds, together.scores, strict=True):
        assert (fit(complement, [own]).scores[0] == scores).all()


def test_the_svm_reaches_the_minimum_of_its_objective(monkeypatch):
    monkeypatch.setattr(svm, "_EPOCHS", 200)
    classes, dense = np.arange(60) % 2, MATRIX.toarray().astype(np.float64)
    weights, seen = np.where(np.arange(60) < 50, 1 + np.arange(60) // 2 % 2, 0).astype(np.float32), {}

    def solve(matrix, problems):
        ratios = FeatureCounts(MATRIX, problems).ratios()
        seen["scales"] = (np.abs(ratios[:, 1]) + 0.1) ** 1.5
        yield "member", *svm.fit_svm(matrix, problems, svm.word_scales(ratios), 0)

    member = fit(solve, [fold(classes, weights)])
    scales = np.append(seen["scales"] / np.average(dense**2 @ seen["scales"], weights=weights), 0.1)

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


@pytest.mark.parametrize(
    ("size", "every_row", "held_out"), [(900, False, 900), (12_000, False, 4_000), (12_000, True, 12_000)]
)
def test_a_large_corpus_holds_out_only_as_many_rows_as_it_needs(size, every_row, held_out):
    rows = np.arange(size)
    assert (
        len(np.unique(np.concatenate(validation_rows(one_hot(rows % 20), rows, rows, every_row)))) == held_out
    )


def drawn(probabilities, random):
    return one_hot((probabilities.cumsum(axis=1) < random.random((len(probabilities), 1))).sum(axis=1))


def test_the_stack_finds_the_true_weights_and_none_for_a_misleading_member():
    random = np.random.default_rng(0)
    good, weak = random.normal(size=(2, 6000, 4))
    labels = drawn(softmax(2 * good + 0.5 * weak, axis=1), random)
    stack = fit_stack(
        [good, weak, random.normal(size=good.shape) - good], [1, 1, 1], labels, np.ones(6000, np.float32)
    )
    assert stack.weights == pytest.approx([2, 0.5, 0], abs=0.12)


def test_calibration_recovers_the_true_curve():
    random = np.random.default_rng(0)
    scores, truth = 3 * random.normal(size=(20_000, 4)), Calibration(2.0, 0.2, 0.2)
    found = fit_calibration(
        scores, drawn(truth.probabilities(scores, False), random), np.ones(20_000, np.float32), False
    )
    assert np.abs(found.probabilities(scores, False) - truth.probabilities(scores, False)).max() < 0.03


def test_a_hard_label_gets_a_lower_threshold():
    random = np.random.default_rng(0)
    probabilities = np.column_stack([random.beta(0.05, 0.05, 5000), random.beta(1, 8, 5000)])
    easy, hard = fit_thresholds(probabilities, random.random((5000, 2)) < probabilities, np.ones(5000))
    assert 0.45 < easy <= 0.5
    assert hard < 0.2
