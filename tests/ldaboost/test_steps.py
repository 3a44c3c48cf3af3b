import numpy as np
import pytest
from corpus import THEMES, documents
from scipy.sparse import csr_array
from scipy.special import log_softmax
from sklearn.ensemble import AdaBoostClassifier
from sklearn.naive_bayes import MultinomialNB

from topicboost import LDABoostClassifier
from topicboost.ldaboost.adaboost import boost, learner_weight
from topicboost.ldaboost.level_weights import weigh_levels
from topicboost.ldaboost.levels import adapt_levels, relative_entropy
from topicboost.ldaboost.naive_bayes import NaiveBayes, RunningCounts, TrainingSet
from topicboost.ldaboost.selection import distance_terms, select_topics
from topicboost.text.documents import as_documents
from topicboost.text.levels import SLOTS
from topicboost.text.tally import as_matrix

RATES = np.array([[4, 1, 1, 2], [3, 2, 1, 2], [1, 1, 4, 2]])


def sample(rates=RATES, seed=0):
    classes = np.arange(300) % 3
    return TrainingSet(
        csr_array(np.random.default_rng(seed).poisson(rates[classes])), classes, np.ones(300), 3
    )


@pytest.mark.parametrize("layout", [csr_array, csr_array.toarray])
def test_a_learner_is_multinomial_naive_bayes(layout):
    data = sample().take(np.arange(200))
    data = data._replace(counts=layout(data.counts), weights=np.linspace(0.5, 2, 200))
    peer = MultinomialNB().fit(data.counts, data.classes, data.weights)
    found = log_softmax(NaiveBayes.fit(data).scores(data.counts), axis=1)
    assert found == pytest.approx(peer.predict_log_proba(data.counts), abs=1e-4)


def test_training_a_subset_at_a_time_gives_the_same_learner():
    data = TrainingSet(
        csr_array([[2, 0, 1], [0, 3, 0], [1, 0, 0], [0, 0, 4]]), np.array([0, 1, 0, 1]), np.ones(4), 2
    )
    counts = RunningCounts(3, 2)
    counts.add(*data.take([0, 1]).compact())
    learner = counts.add(*data.take([2, 3]).compact())  # These two lack the middle feature.
    assert np.exp(learner.log_likelihoods) == pytest.approx(np.array([[4 / 7, 1 / 10], [2 / 7, 5 / 10]]))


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
    texts, labels = documents(60, own=0.1)
    small, large = (
        LDABoostClassifier().fit(texts, labels, np.full(60, weight)).predict(documents(own=0.1, seed=1)[0])
        for weight in (1 / 64, 64)
    )
    assert small.tolist() == large.tolist()


def test_mahalanobis_distance_takes_no_notice_of_scale():
    random, classes = np.random.default_rng(0), np.arange(3000) % 2
    features = random.normal(size=(3000, 5)) * [1, 1, 0.01, 9, 9] + np.outer(classes, [2, 0, 0.02, 0, 0])
    terms = distance_terms(TrainingSet(features, classes, np.ones(3000), 2))
    assert terms[0] / terms[0].sum() == pytest.approx([0.5, 0, 0.5, 0, 0], abs=0.05)


def test_selection_drops_shared_topics_and_keeps_that_of_a_rare_class():
    classes = np.array([0, 1] * 1000 + [2] * 4)
    rates = np.array([[30, 1, 0, 20, 20], [1, 30, 0, 20, 20], [15, 15, 1.5, 20, 20]])
    counts = np.random.default_rng(0).poisson(rates[classes]).astype(np.float32)
    assert select_topics(TrainingSet(counts, classes, np.ones(2004), 3)).tolist() == [0, 1, 2]


def test_relative_entropy_is_in_bits():
    assert relative_entropy(np.array([8e6, 2e6]), np.array([2e6, 8e6])) == pytest.approx(0.6 * 2, rel=1e-4)


def test_alike_levels_merge_and_uneven_ones_split():
    counts = np.tile([500.0, 500.0], (SLOTS, 1))
    counts[:4], counts[4:8], counts[18:] = [900, 100], 0, [100, 900]
    assert adapt_levels(counts) == [[0, 1, 2, 3], list(range(8, 18)), [18, 19]]


def test_a_telling_level_outweighs_noise():
    telling, noise = weigh_levels([sample(), sample(np.full((3, 4), 2), seed=1)])
    assert telling > 1 > noise > 0


def test_a_learner_at_chance_is_worth_nothing():
    assert learner_weight(0.75, 4) == pytest.approx(0, abs=1e-12)
    assert learner_weight(0.1, 2) == pytest.approx(np.log(9))


def test_adaboost_agrees_with_scikit_learn():
    data = sample()
    # scikit-learn's weights sum to 1 where ours sum to 300, so its smoothing is scaled to match.
    peer = AdaBoostClassifier(MultinomialNB(alpha=1 / 300), n_estimators=4).fit(data.counts, data.classes)
    assert boost(data, 4)[1] == pytest.approx(peer.estimator_weights_, rel=1e-4)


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
