import numpy as np
import pytest
from corpus import documents
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax

from topicboost import TopicBoostClassifier
from topicboost.model.labels import Calibration, Labels, prefer_rare
from topicboost.training.losses import margin_loss, softmax_and_brier_loss

SEEDS = st.integers(0, 999)


@given(SEEDS, st.integers(2, 6))
def test_a_close_call_changes_only_the_two_likeliest_labels(seed, n_classes):
    random = np.random.default_rng(seed)
    before, preferences = random.dirichlet(np.ones(n_classes), 30), random.uniform(1, 6, n_classes)
    after = prefer_rare(before.copy(), preferences)
    best_two = np.argsort(-before, axis=1)[:, :2]
    winners = np.take_along_axis(before * preferences, best_two, axis=1).argmax(axis=1)
    assert (after.argmax(axis=1) == best_two[np.arange(30), winners]).all()
    assert np.sort(after, axis=1)[:, :-2] == pytest.approx(np.sort(before, axis=1)[:, :-2])
    assert after.sum(axis=1) == pytest.approx(1)


@given(SEEDS, st.floats(0, 0.45))
def test_the_prior_scores_give_the_shares_of_the_labels(seed, noise):
    shares = np.random.default_rng(seed).dirichlet(np.ones(5))
    labels = Labels(list("abcde"), shares, Calibration(1.3, 0.1, noise))
    assert labels.probabilities(labels.prior_scores[None])[0] == pytest.approx(shares, abs=1e-4)


@given(SEEDS, st.integers(2, 5))
def test_the_losses_have_the_gradients_that_they_give(seed, n_classes):
    random = np.random.default_rng(seed)
    scores, step = random.normal(size=(2, 8, n_classes))
    targets, small = softmax(random.normal(size=scores.shape), axis=1), 1e-6

    def change(loss):
        return (loss(small)[0].sum() - loss(-small)[0].sum()) / (2 * small)

    expected = (margin_loss(scores, targets)[1] * step).sum()
    assert change(lambda by: margin_loss(scores + by * step, targets)) == pytest.approx(expected, abs=1e-4)
    _, by_logit, by_noise = softmax_and_brier_loss(scores, targets, 0.9, 0.2)
    found = change(lambda by: softmax_and_brier_loss(scores + by * step, targets, 0.9, 0.2 + by))
    assert found == pytest.approx((by_logit * step).sum() + by_noise.sum(), abs=1e-4)


def test_the_probabilities_of_a_rare_class_add_up_to_its_count():
    def draw(count, seed):
        texts, labels = documents(count, seed, own=0.1)
        kept = [row for row, label in enumerate(labels) if label != "space" or row % 27 == 2]
        return [texts[row] for row in kept], [labels[row] == "space" for row in kept]

    texts, truth = draw(4000, 99)
    totals = [
        TopicBoostClassifier().fit(*draw(900, seed)).predict_proba(texts)[:, 1].sum() for seed in range(3)
    ]
    assert np.mean(totals) == pytest.approx(sum(truth), rel=0.2)


def test_a_much_repeated_text_does_not_sway_the_model():
    texts, labels = documents(200, own=0.12)
    reply, new = "with thanks, we are about to look at the rose", documents(seed=1, own=0.12)[0]
    once, often = (TopicBoostClassifier().fit(texts + [reply] * n, labels + ["space"] * n) for n in (1, 600))
    assert np.abs(once.predict_proba(new) - often.predict_proba(new)).mean() < 0.05


def test_punctuation_alone_gets_the_shares_of_the_labels():
    texts, labels = documents()
    marked = [f"{text}!!!" if label == "space" else text for text, label in zip(texts, labels, strict=True)]
    (answer,) = TopicBoostClassifier().fit(marked, labels).answer(["!!!"])
    assert not answer.known
    assert answer.confidence == pytest.approx(1 / 3, abs=0.01)
