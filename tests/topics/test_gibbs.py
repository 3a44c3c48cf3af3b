import itertools

import numpy as np
import pytest
from hypothesis import given, strategies
from scipy.sparse import csr_array
from scipy.special import gammaln, softmax
from scipy.stats import chisquare
from topics.planted import dealt, plant, small_counts

from topicboost.parallel.lanes import as_lane_rows, lane_rows
from topicboost.topics import gibbs
from topicboost.topics.grid import lay_out, rounded
from topicboost.topics.priors import Priors, tally
from topicboost.topics.samplers import LocalSampler, sampler_for
from topicboost.topics.start import first_topics, start


def table(owners, topics, shape):
    counts = np.zeros(shape, int)
    np.add.at(counts, (owners, topics), 1)
    return counts


def log_joint(grid, topics, priors):
    """log p(words, assignments), straight from the textbook."""

    def dirichlet_multinomial(counts, prior):
        each = gammaln(counts + prior).sum(axis=1) - gammaln(counts.sum(axis=1) + prior.sum())
        return (each - gammaln(prior).sum() + gammaln(prior.sum())).sum()

    (documents, words), n_topics = grid.shape, len(priors.document)
    in_documents = table(grid.documents, topics, (documents, n_topics))
    in_topics = table(topics, grid.words, (n_topics, words))
    word_prior = np.full(words, priors.word)
    return dirichlet_multinomial(in_documents, priors.document) + dirichlet_multinomial(in_topics, word_prior)


def local_sampler(counts, n_topics):
    grid = lay_out(csr_array(counts), (0,))
    return LocalSampler(grid, first_topics(grid, None, 0, n_topics, (1,)), n_topics, 0)


@pytest.mark.parametrize(
    ("counts", "document_prior"),
    [
        ([[2, 1, 0], [0, 1, 1]], [0.4, 0.9]),
        ([[1, 1], [2, 0]], [0.5, 1, 2]),
        ([[2, 0]], np.linspace(1, 2, 18)),
    ],
)
def test_states_come_as_often_as_the_exact_posterior_says(counts, document_prior):
    priors = Priors(np.array(document_prior), 0.6)
    sampler = local_sampler(counts, len(document_prior))
    chain, draws = sampler.chain, 8_000
    seen = dict.fromkeys(itertools.product(range(len(document_prior)), repeat=sampler.tokens), 0)
    for _ in range(draws):
        for _ in range(4):  # The chi-squared test wants independent draws.
            chain.sweep(priors, sampler.random)
        seen[tuple(chain.topics)] += 1
    posterior = softmax([log_joint(chain.grid, state, priors) for state in seen])
    assert chisquare(list(seen.values()), posterior * draws).pvalue > 0.001


@pytest.mark.parametrize("n_topics", [1, 5, 16, 17, 100, 500])
def test_interleaved_draws_follow_the_conditional(n_topics):
    """Counts so large that moving a token changes nothing make every draw come from one distribution."""
    random, tokens = np.random.default_rng(0), 100_003
    in_document, in_word = random.integers(10**8, 4 * 10**8, (2, 1, n_topics))
    topic_counts = random.integers(10**9, 3 * 10**9, n_topics)
    conditional = in_document[0] / topic_counts * in_word[0]
    owners, topics = np.zeros(tokens, np.int32), random.integers(n_topics, size=tokens, dtype=np.int16)
    counts = as_lane_rows(in_document, np.int32), as_lane_rows(in_word, np.int32), topic_counts
    prior = as_lane_rows(np.ones((1, n_topics)))
    gibbs.sample(owners, owners, topics, *counts, prior, 0.1, 8, 1, *lane_rows(2, n_topics))
    seen = np.bincount(topics, minlength=n_topics)
    assert len(seen) == n_topics
    assert n_topics == 1 or chisquare(seen, conditional / conditional.sum() * tokens).pvalue > 0.001


def test_the_grid_and_the_streams_settle_where_the_exact_sampler_does(monkeypatch):
    counts, _, mixes = plant(documents=3_000, length=70)
    priors = Priors(np.full(5, 0.1), 0.05)

    def level(side):
        grid = lay_out(counts, (0,))
        assert grid.side == side
        sampler = LocalSampler(grid, first_topics(grid, mixes.argmax(axis=1), 5, 5, (1,)), 5, 0)
        sampler.run([priors] * 30, lambda sweeps: None)
        return np.mean([sampler.run([priors], lambda sweeps: None).log_likelihood(priors) for _ in range(30)])

    fast = level(side=2)
    monkeypatch.setattr("topicboost.topics.grid._LONGEST_SIDE", 1)
    monkeypatch.setattr(gibbs, "_TOKENS_PER_STREAM", 10**9)
    assert fast == pytest.approx(level(side=1), abs=0.002)


def test_cells_of_a_diagonal_share_no_document_or_word(monkeypatch):
    monkeypatch.setattr("topicboost.topics.grid._CELL_TOKENS", 500)
    counts = plant()[0]
    grid = lay_out(counts, (0,))
    assert grid.side == 8
    visited = np.zeros(counts.sum(), int)
    for number in range(grid.side):
        for owners in (grid.documents, grid.words):
            sets = [set(owners[cell]) for cell in grid.diagonal(number)]
            assert sum(map(len, sets)) == len(set().union(*sets))
        for cell in grid.diagonal(number):
            visited[cell] += 1
    assert (visited == 1).all()
    assert (table(grid.documents, grid.words, counts.shape) == counts.toarray()).all()


@given(small_counts, strategies.integers(1, 40))
def test_counts_match_the_assignments_and_so_does_the_likelihood(counts, n_topics):
    sampler, priors = local_sampler(counts * 30, n_topics), Priors(np.linspace(0.1, 1, n_topics), 0.05)
    tallies = sampler.run([priors] * 2, lambda sweeps: None)
    chain, grid = sampler.chain, sampler.chain.grid
    for kept, owners in (
        (chain.document_topic_counts, grid.documents),
        (chain.word_topic_counts, grid.words),
    ):
        assert (kept == table(owners, chain.topics, kept.shape)).all()
    assert (chain.topic_counts == np.bincount(chain.topics, minlength=n_topics)).all()
    expected = log_joint(grid, chain.topics, priors) / max(1, sampler.tokens)
    assert tallies.log_likelihood(priors) == pytest.approx(expected)


@pytest.mark.parametrize("shards", [1, 3])
def test_counts_are_conserved_across_cells_and_shards(shards, monkeypatch):
    monkeypatch.setattr("topicboost.topics.grid._CELL_TOKENS", 2_500)
    counts, priors = plant()[0], Priors(np.full(7, 0.1), 0.01)
    sampler = sampler_for(*start(dealt(counts, shards), None, 7, 0), 7, 0)
    tallies = sampler.run([priors] * 25, lambda sweeps: None)
    found = sampler.word_topic_counts()
    assert found.min() >= 0
    assert (found.sum(axis=1) == counts.sum(axis=0)).all()
    assert (found.sum(axis=0) == tallies.topic_counts).all()
    assert tallies.document_topic.data @ tallies.document_topic.indices == counts.sum()
    if shards > 1:
        pairs = zip(sampler.grids.fetch(), sampler.topics.fetch(), strict=True)
        assert (found == sum(table(grid.words, topics, found.shape) for grid, topics in pairs)).all()


def test_tally_counts_small_and_large_values():
    found = tally(np.array([[0, 3], [64, 3], [63, 900], [64, 0]], np.int32), 1_097).tocoo()
    cells = set(zip(found.row, found.col, found.data, strict=True))
    assert cells == {(63, 0, 1), (64, 0, 2), (3, 1, 2), (900, 1, 1)}


def test_rounding_keeps_the_mean_and_leaves_its_input_alone():
    counts = csr_array(np.tile([0.25, 1.5, 3.0], (4_000, 1)))
    whole = rounded(counts, np.random.default_rng(0))
    assert whole.mean(axis=0) == pytest.approx([0.25, 1.5, 3], abs=0.03)
    assert (counts.toarray() == [0.25, 1.5, 3.0]).all()


@pytest.mark.parametrize(
    ("n_topics", "expected"),
    [(7, [{0, 3, 6}, {1, 4}, {2, 5}, set(range(7))]), (2, [{0}, {1}, {0}, {0, 1}])],
)
def test_each_class_starts_in_its_own_topics(n_topics, expected):
    grid = lay_out(csr_array(np.full((4, 2), 100)), (0,))
    topics = first_topics(grid, np.array([0, 1, 2, -1], np.int32), 3, n_topics, (0,))
    assert [set(topics[grid.documents == document]) for document in range(4)] == expected
