import numpy as np
import pytest
from corpus import THEMES, documents
from scipy.sparse import csr_array
from scipy.spatial.distance import jensenshannon
from scipy.special import log_softmax
from sklearn.ensemble import AdaBoostClassifier
from sklearn.naive_bayes import MultinomialNB

from topicboost import LDABoostClassifier
from topicboost.ldaboost import cute_integration
from topicboost.ldaboost.adaboost import boost
from topicboost.ldaboost.cute_integration import final_weights, integrate, one_pass, split_subsets
from topicboost.ldaboost.levels import adapt_levels, relative_entropy, weigh_levels
from topicboost.ldaboost.naive_bayes import NaiveBayes, Sample
from topicboost.ldaboost.selection import select_topics, topic_weights
from topicboost.ldaboost.severity import Severity, learner_weight
from topicboost.text.documents import as_documents
from topicboost.text.levels import SLOTS
from topicboost.text.tally import as_matrix

RATES = np.array([[4, 1, 1, 2], [3, 2, 1, 2], [1, 1, 4, 2]])


def sample(rates=RATES, seed=0):
    classes = np.arange(300) % 3
    return Sample(csr_array(np.random.default_rng(seed).poisson(rates[classes])), classes, np.ones(300), 3)


def test_one_unweighted_learner_is_multinomial_naive_bayes():
    data = sample().take(np.arange(200))
    expected = MultinomialNB().fit(data.counts, data.classes).predict_log_proba(data.counts)
    assert log_softmax(integrate(data, 1, np.not_equal, 0).scores(data.counts), axis=1) == pytest.approx(
        expected
    )


def test_so_is_the_whole_classifier_with_one_learner_and_one_level():
    texts, labels = documents(100, own=0.1)
    model = (
        LDABoostClassifier(topic_model="passthrough", n_learners=1, levels=False).fit(texts, labels).model_
    )
    counts = as_matrix(
        [model.scorers[0].features.counts(model.tokenizer.tokenize(as_documents(texts)))],
        model.scorers[0].features.width,
    )
    expected = MultinomialNB().fit(counts, labels).predict_log_proba(counts)
    undamped = model._scores(texts)[0] * np.sqrt(counts.sum(axis=1) + 1)[:, None]
    assert log_softmax(undamped, axis=1) == pytest.approx(expected, abs=0.05)  # Weights are kept to one byte.


def test_the_scale_of_document_weights_does_not_change_the_smoothing():
    data = sample()
    assert NaiveBayes.fit(data._replace(weights=data.weights / 300))[0] == pytest.approx(
        NaiveBayes.fit(data)[0]
    )


def test_selection_keeps_the_topics_that_separate():
    random, classes = np.random.default_rng(0), np.arange(3000) % 2
    features = random.normal(size=(3000, 5)) * [1, 1, 0.01, 9, 9] + np.outer(classes, [2, 0, 0.02, 0, 0])
    # Mahalanobis distance takes no notice of scale.
    assert topic_weights(features, classes) == pytest.approx([0.5, 0, 0.5, 0, 0], abs=0.05)
    assert select_topics(features, classes).tolist() == [0, 2]


def test_selection_copes_with_proportions():
    features = np.random.default_rng(0).dirichlet(np.ones(4), 50)
    assert topic_weights(features, np.arange(50) % 2).sum() == pytest.approx(1)


def test_relative_entropy_is_in_bits():
    assert relative_entropy(np.array([8e6, 2e6]), np.array([2e6, 8e6])) == pytest.approx(0.6 * 2, rel=1e-4)


def test_alike_levels_merge_and_uneven_ones_split():
    counts = np.tile([500.0, 500.0], (SLOTS, 1))
    counts[:4], counts[4:8], counts[18:] = [900, 100], 0, [100, 900]
    assert adapt_levels(counts) == [[0, 1, 2, 3], list(range(8, 18)), [18, 19]]


def test_a_telling_level_outweighs_noise():
    telling, noise = weigh_levels([sample(), sample(np.full((3, 4), 2), seed=1)])
    assert telling > 1 > noise > 0


def test_severity_is_the_jensen_shannon_divergence():
    data = sample()
    topics = np.exp(NaiveBayes.fit(data).log_likelihoods).T
    same, near, far = Severity(data)(np.array([0, 0, 0]), np.array([0, 1, 2]))
    assert (same, near, far) == pytest.approx(
        [jensenshannon(topics[0], other, base=2) ** 2 for other in topics]
    )
    assert near < far


def test_a_learner_at_chance_is_worth_nothing():
    assert learner_weight(0.75, 4) == pytest.approx(0, abs=1e-12)
    assert learner_weight(0.1, 2) == pytest.approx(np.log(9))


def test_each_learner_gets_its_subset_and_the_errors_before_it():
    data = sample()
    subsets = split_subsets(data.classes, 5, np.random.default_rng(0))
    assert sorted(np.concatenate(subsets)) == list(range(300))
    taught, weights = one_pass(data, subsets, np.not_equal)
    wrong = NaiveBayes.fit(data.take(subsets[0])).predict(data.counts) != data.classes
    assert set(taught[1]) == {*subsets[1], *subsets[0][wrong[subsets[0]]]}
    assert weights[0] == pytest.approx(learner_weight(wrong.mean(), 3))


def test_the_four_ways_to_a_final_weight():
    forward, reverse = np.array([9.0, 1, 3, 5, 5, 5]), np.array([8.0, 2, 7.5, 6, 5, 5])
    assert final_weights(forward, reverse).tolist() == [9, 1, 3, 5.5, 5, 5]  # cap, floor, smaller, means


def test_the_restart_on_outliers_is_bounded(monkeypatch):
    attempts = []
    monkeypatch.setattr(cute_integration, "has_outliers", lambda weights: attempts.append(weights) or True)
    integrate(sample(), 4, np.not_equal, 0)
    assert len(attempts) == 3


def test_adaboost_agrees_with_scikit_learn():
    data = sample()
    # scikit-learn's weights sum to 1 where ours sum to 300, so its smoothing is scaled to match.
    peer = AdaBoostClassifier(MultinomialNB(alpha=1 / 300), n_estimators=4).fit(data.counts, data.classes)
    assert boost(data, 4)[1] == pytest.approx(peer.estimator_weights_)


@pytest.mark.parametrize("settings", [{}, {"topic_model": "passthrough"}, {"combine": "adaboost"}])
def test_every_variant_learns(settings):
    classifier = LDABoostClassifier(**settings).fit(*documents())
    assert classifier.score(*documents(seed=1)) > 0.95
    assert list(classifier.classes_) == list(THEMES)


def test_a_title_counts_for_more_where_titles_tell_more():
    titles, labels = documents(600, own=1, length=3)
    words = [f"filler{first}{second}" for first in "abcdefghij" for second in "abcdefghij"]
    bodies = [" ".join(row) for row in np.random.default_rng(0).choice(words, (600, 20))]
    weights = (
        LDABoostClassifier(topic_model="passthrough")
        .fit({"title": titles, "text": bodies}, labels)
        .model_.scorers[0]
        .features.slot_weights
    )
    assert weights[0] > 1.1 > 1 > weights[12]
