"""What is particular to each model."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.decomposition import LatentDirichletAllocation, TruncatedSVD
from sklearn.model_selection import GridSearchCV
from topics.planted import dealt, plant, worst_distance

from topicboost.topics.held_out import halves
from topicboost.topics.lda import LDA
from topicboost.topics.lsa import LSA
from topicboost.topics.plsa import PLSA
from topicboost.topics.svd import singular_vectors
from topicboost.topics.svdlda import SVDLDA, clean


@pytest.mark.parametrize("shards", [1, 3])
@pytest.mark.parametrize("alpha", [0.05, 0.4])
def test_lda_learns_the_priors_that_made_the_corpus(alpha, shards):
    model = LDA(5).fit_shards(dealt(plant(words=500, length=100, alpha=alpha)[0], shards))
    assert model.doc_topic_prior_ == pytest.approx(np.full(5, alpha), rel=0.25)
    assert model.topic_word_prior_ == pytest.approx(0.05, rel=0.4)


def test_lda_keeps_given_priors_and_traces_its_climb():
    counts = plant()[0]
    model = LDA(5, doc_topic_prior=0.3, topic_word_prior=0.02, max_iter=25).fit(counts)
    assert model.doc_topic_prior_ == pytest.approx(np.full(5, 0.3))
    assert (model.components_ - 0.02).sum(axis=0) == pytest.approx(counts.sum(axis=0), abs=0.01)
    assert [sweeps for sweeps, _ in model.trace_] == [10, 20, 25]
    assert model.trace_[0][1] < model.trace_[-1][1] == model.log_likelihood_


def test_lda_takes_the_place_of_scikit_learns():
    assert LDA().get_params().keys() <= LatentDirichletAllocation().get_params().keys()
    counts = plant()[0]
    search = GridSearchCV(LDA(max_iter=40), {"n_components": [2, 5]}, cv=2).fit(counts)
    assert search.best_params_ == {"n_components": 5}


def test_the_perplexity_of_equally_likely_words_is_their_number():
    counts = np.full((20, 30), 4)
    assert LDA(1).fit(counts).perplexity(counts) == pytest.approx(30, rel=1e-4)


def test_halves_add_up_to_the_whole():
    counts = plant()[0] * 1.25
    shown, hidden = halves(counts, 0)
    assert np.array_equal((shown + hidden).toarray(), counts.toarray())
    assert min(shown.min(), hidden.min()) >= 0
    assert shown.sum() == pytest.approx(hidden.sum(), rel=0.03)


@pytest.mark.parametrize("seed", range(3))
def test_plsa_likelihood_never_falls(seed):
    counts = plant(documents=60, seed=seed)[0] * 0.7
    likelihoods = [PLSA(7, max_iter=steps).fit(counts).log_likelihood_ for steps in range(1, 40)]
    assert np.diff(likelihoods).min() > -1e-6
    assert likelihoods[-1] > likelihoods[0] + 0.5


def test_plsa_with_one_topic_is_the_word_frequencies():
    counts = plant()[0]
    assert PLSA(1).fit(counts).components_[0] == pytest.approx(counts.sum(axis=0), rel=1e-4, abs=1e-6)


def test_lsa_agrees_with_truncated_svd():
    counts = plant()[0]
    ours, theirs = LSA(5).fit(counts), TruncatedSVD(5, algorithm="arpack", random_state=0).fit(counts * 1.0)
    assert ours.singular_values_ == pytest.approx(theirs.singular_values_, rel=1e-4)
    assert ours.components_ == pytest.approx(theirs.components_, abs=1e-4)
    assert ours.transform(counts) == pytest.approx(theirs.transform(counts), abs=1e-2)


@pytest.mark.parametrize("documents", [30, 300])
def test_at_full_rank_svd_lda_sees_the_original_counts(documents):
    counts = plant(documents, words=50)[0]
    model = SVDLDA(5, rank=10**6, max_iter=5).fit(counts)
    seen = clean(counts, singular_vectors(counts, model.rank_, 0)[1].T)
    assert model.rank_ == min(counts.shape)
    assert seen.nnz == counts.nnz
    assert seen.toarray() == pytest.approx(counts.toarray(), rel=2e-3, abs=0.02)


def test_cleaning_adds_no_tokens():
    counts = plant(words=500, alpha=1)[0]
    vectors = singular_vectors(counts, 60, 0)[1]
    assert (counts @ vectors.T @ vectors).clip(min=0).sum() > 1.05 * counts.sum()
    assert clean(counts, vectors.T).sum() == pytest.approx(counts.sum(), rel=0.05)


def test_svd_lda_folds_new_documents_in_as_they_are():
    model = SVDLDA(5, rank=8, max_iter=20).fit(plant()[0])
    assert model.space_.projection is None


@pytest.mark.parametrize("shards", [1, 2])
def test_svd_ldas_likelihood_is_that_of_the_original_counts(shards):
    counts = plant()[0]
    model = SVDLDA(5, rank=8, max_iter=20).fit_shards(dealt(counts, shards))
    probabilities = model.transform(counts) @ model.space_.word_topic.T
    assert model.log_likelihood_ == pytest.approx(
        (counts * np.log(probabilities)).sum() / counts.sum(), rel=1e-5
    )


def test_svd_ldas_likeliest_seed_has_found_the_planted_topics():
    counts, topics, _ = plant(n_topics=10)
    fits = [SVDLDA(10, rank=20, max_iter=10, random_state=seed).fit(counts) for seed in range(12)]
    distances = [worst_distance(fit, topics) for fit in fits]
    assert distances[np.argmax([fit.log_likelihood_ for fit in fits])] < 0.3
    assert max(distances) > 0.5  # Some seed has missed a topic.


def test_svd_lda_chooses_a_low_rank_for_a_low_rank_corpus():
    assert 5 <= SVDLDA(5, max_iter=5).fit(plant()[0]).rank_ <= 12


def test_svd_lda_without_a_rank_cleans_nothing():
    model = SVDLDA(2, rank=None).fit(csr_array(np.eye(4) * 3))
    assert model.rank_ is None
    assert (model.components_ - model.topic_word_prior_).sum(axis=0) == pytest.approx([3] * 4, abs=1e-3)
