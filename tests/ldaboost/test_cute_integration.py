"""Worked examples of Eq. 22–24 and Fig. 8."""

import numpy as np
import pytest
from scipy.spatial.distance import jensenshannon

from topicboost.ldaboost.cute_integration import (
    ATTEMPTS,
    CAP,
    FLOOR,
    final_weights,
    has_outliers,
    integrate,
    one_pass,
    rules_of,
    split_subsets,
)
from topicboost.ldaboost.naive_bayes import NaiveBayes, TrainingSet
from topicboost.ldaboost.severity import MutualInformation, flat_information, log_weight

RATES = np.array([[4, 1, 1, 2], [3, 2, 1, 2], [1, 1, 4, 2]])  # The first two classes are alike.


def sample_of(counts, classes):
    return TrainingSet(
        np.array(counts, np.float32), np.array(classes), np.ones(len(classes)), max(classes) + 1
    )


def drawn(size, seed=0):
    classes = np.arange(size) % 3
    return sample_of(np.random.default_rng(seed).poisson(RATES[classes]), classes)


def test_mutual_information_is_greatest_for_like_classes():
    data = drawn(300)
    topics = np.exp(NaiveBayes.fit(data).log_likelihoods).T
    same, near, far = MutualInformation(data)(np.array([0, 0, 0]), np.array([0, 1, 2]))
    expected = [1 - jensenshannon(topics[0], other, base=2) ** 2 for other in topics]
    assert (same, near, far) == pytest.approx(expected, abs=1e-6)
    assert same == 1 > near > far


def test_severity_changes_a_learners_weight():
    # Film shares half of its topics with awards, and none with the ocean.
    film, awards, ocean = range(3)
    data = sample_of(np.array([[1, 1, 0, 0], [0, 1, 1, 0], [0, 0, 0, 2]]) * 1e3, [film, awards, ocean])
    light, grave = np.array([awards, awards, ocean]), np.array([ocean, awards, ocean])

    def weights(information):
        return [np.exp(log_weight(data, answers, information)) for answers in (data.classes, light, grave)]

    assert weights(MutualInformation(data)) == pytest.approx([1, 0.5, 0], abs=0.01)
    assert weights(flat_information) == pytest.approx([1, 0.5, 0.5])


def test_an_error_is_passed_on_until_a_learner_gets_it_right():
    # The last document looks more like class 0 than like the rest of its own class.
    data = sample_of([[9, 1], [1, 9], [8, 2]], [0, 1, 1])
    done = one_pass(data, [np.arange(3)], 4, flat_information)
    assert done.repeats.tolist() == [[1, 1, 1], [1, 1, 2], [1, 1, 3], [1, 1, 1]]
    assert done.weights == pytest.approx([1, 1, 2, 1])  # The third makes no error, and each error halves.


def test_a_pass_is_the_loops_of_the_figure():
    data = drawn(90)
    subsets, information = split_subsets(data.classes, 3, np.random.default_rng(0)), MutualInformation(data)
    assert sorted(np.concatenate(subsets)) == list(range(90))
    trained_on, products = [[] for _ in range(5)], np.ones(5)
    for subset in subsets:
        errors = []
        for learner in range(5):
            rows = [*subset, *errors]
            trained_on[learner] += rows
            predicted = NaiveBayes.fit(data.take(trained_on[learner])).predict(data.counts)
            errors = [row for row in rows if predicted[row] != data.classes[row]]
            products[learner] *= information(data.classes[subset], predicted[subset]).prod()
    done = one_pass(data, subsets, 5, information)
    assert done.repeats.tolist() == [np.bincount(rows).tolist() for rows in trained_on]
    assert done.weights == pytest.approx(products / np.median(products))
    assert done.repeats.max() > 2


@pytest.mark.parametrize(
    ("forward", "reverse", "expected"),
    [(2.1, 30, CAP), (0.4, 0.001, FLOOR), (3, 0.6, 0.6), (0.8, 1.4, 1.1)],
    ids=["both high", "both low", "far apart", "otherwise"],
)
def test_each_rule_decides_a_weight(forward, reverse, expected):
    assert final_weights(np.array([forward]), np.array([reverse])) == pytest.approx([expected])


def test_all_four_rules_decide_weights_in_one_fit():
    done = integrate(drawn(90, seed=11), 10, flat_information, 0, attempts=1)
    assert set(rules_of(done.forward.weights, done.reverse.weights)) == {0, 1, 2, 3}


def test_the_weights_change_predictions():
    data, new = drawn(90, seed=11), drawn(1000, seed=99)
    done = integrate(data, 10, flat_information, 0)
    weighted, even = (done.vote(data, weights).predict(new.counts) for weights in (done.weights, np.ones(10)))
    assert np.mean(weighted != even) > 0.01


def test_an_outlier_restarts_the_passes():
    data = drawn(90, seed=22)
    assert has_outliers(integrate(data, 10, flat_information, 0, attempts=1).weights)
    done = integrate(data, 10, flat_information, 0)
    assert done.attempts == 2
    assert not has_outliers(done.weights)


def test_the_restart_is_bounded():
    done = integrate(drawn(90, seed=0), 10, flat_information, 0)
    assert done.attempts == ATTEMPTS
    assert has_outliers(done.weights)


def test_a_tiny_sample_still_gets_every_learner():
    assert len(integrate(drawn(3), 10, flat_information, 0).weights) == 10
