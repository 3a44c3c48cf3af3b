import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, strategies
from scipy.sparse import csr_array
from topics.planted import csr_arrays, plant, small_counts

from topicboost.parallel.lanes import as_lane_rows
from topicboost.parallel.threads import threads
from topicboost.topic_space import em
from topicboost.topic_space.projection import NEGLIGIBLE, Projector
from topicboost.topic_space.space import TopicSpace
from topicboost.topics.svdlda import clean


def basis(words, rank):
    return np.linalg.qr(np.random.default_rng(0).normal(size=(words, rank)))[0].astype(np.float16)


def random_space(words, n_topics, rank=None):
    word_topic = np.random.default_rng(0).dirichlet(np.ones(words), n_topics).T.astype(np.float32)
    return TopicSpace(word_topic, np.full(n_topics, 0.1, np.float32), rank and basis(words, rank))


@given(small_counts, strategies.integers(1, 40), strategies.integers(1, 3))
def test_the_em_step_is_the_textbook_one(counts, n_topics, steps):
    counts = csr_array(np.tile(counts.toarray(), 5))  # Rows longer than the kernel's batch of cells.
    space = random_space(counts.shape[1], n_topics)
    expected = np.random.default_rng(1).uniform(0.1, 1, (counts.shape[0], n_topics))
    own, cells = as_lane_rows(expected), em.CountMatrix.of(*csr_arrays(counts))
    em.refit(cells, own, as_lane_rows(space.word_topic), em.prior_row(space.prior), steps)
    for _ in range(steps):
        posterior = expected[:, None] * space.word_topic
        posterior /= posterior.sum(axis=2, keepdims=True)
        expected = space.prior + np.einsum("dw,dwk->dk", counts.toarray(), posterior)
    assert own[:, :n_topics] == pytest.approx(expected, rel=1e-4)


@given(small_counts)
def test_log_likelihood_is_the_sum_over_cells(counts):
    space = random_space(counts.shape[1], 19)
    mixes = space.fold_in(*csr_arrays(counts))
    expected = (counts.toarray() * np.log(mixes @ space.word_topic.T)).sum()
    assert space.log_likelihood(*csr_arrays(counts), mixes) == pytest.approx(expected, rel=1e-4, abs=1e-4)


def test_fold_in_finds_planted_mixes():
    counts, topics, mixes = plant(length=400)
    found = TopicSpace(topics.T.astype(np.float32), np.full(5, 0.1, np.float32)).fold_in(*csr_arrays(counts))
    assert found.dtype == np.float32
    assert found.sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert np.abs(found - mixes).mean() < 0.01


@pytest.mark.parametrize("rank", [None, 21])
def test_a_document_gets_the_same_bits_alone_in_any_batch_and_on_any_threads(rank):
    counts, space = plant(documents=2_000)[0], random_space(200, 37, rank)
    with threads(1):
        together = space.fold_in(*csr_arrays(counts))
    with threads(7):
        backwards = pickle.loads(pickle.dumps(space)).fold_in(*csr_arrays(counts[::-1]))
    assert np.array_equal(backwards[::-1], together)
    for row in (0, 1, 258, 1_999):
        assert np.array_equal(space.fold_in(*csr_arrays(counts[[row]]))[0], together[row])


@pytest.mark.parametrize("rank", [None, 2])
def test_empty_documents_get_the_prior_and_no_documents_get_no_rows(rank):
    space = random_space(4, 5, rank)
    assert space.fold_in(*csr_arrays(csr_array((2, 4)))) == pytest.approx(np.full((2, 5), 0.2))
    assert space.fold_in(*csr_arrays(csr_array((0, 4)))).shape == (0, 5)


def test_a_word_that_no_topic_has_is_passed_over():
    space = TopicSpace(np.array([[1, 0], [0, 1], [0, 0]], np.float32), np.zeros(2, np.float32))
    assert space.fold_in(*csr_arrays(csr_array([[3, 1, 10**9]])))[0] == pytest.approx([0.75, 0.25])


@given(strategies.integers(1, 9), strategies.integers(2, 70), strategies.integers(1, 40))
def test_format_1_projects_to_the_clipped_reconstruction(documents, words, rank):
    counts, projection = plant(documents, words=words)[0], basis(words, rank)
    exact = counts @ projection.astype(float) @ projection.astype(float).T
    clear = np.abs(exact - NEGLIGIBLE) > 1e-3
    expected = np.where(exact >= NEGLIGIBLE, exact, 0)
    cells = Projector(projection).clip(em.CountMatrix.of(*csr_arrays(counts)))
    found = csr_array((cells.counts, cells.indices, cells.indptr), counts.shape).toarray()
    assert found[clear] == pytest.approx(expected[clear], abs=1e-3)


@given(strategies.integers(1, 9), strategies.integers(2, 70), strategies.integers(1, 40))
def test_cleaning_keeps_each_rows_largest_cells_up_to_its_sum(documents, words, rank):
    counts, projection = plant(documents, words=words)[0], basis(words, rank)
    exact = counts @ projection.astype(float) @ projection.astype(float).T
    for row, found in zip(exact, clean(counts, projection).toarray(), strict=True):
        ranked = np.sort(row[row >= NEGLIGIBLE])[::-1]
        sums = np.concatenate([[0], np.cumsum(ranked)])
        kept = ranked[: np.abs(sums - row.sum()).argmin()]
        assert np.sort(found[found > 0])[::-1] == pytest.approx(kept, abs=1e-3)
        assert found[found > 0] == pytest.approx(row[found > 0], abs=1e-3)


@pytest.mark.parametrize(
    "change",
    [
        {"word_topic": np.full((3, 2), 0.3)},
        {"word_topic": np.full(3, 0.3, np.float32)},
        {"word_topic": np.full((3, 2), np.nan, np.float32)},
        {"word_topic": np.full((3, 2), -0.1, np.float32)},
        {"word_topic": np.zeros((0, 2), np.float32)},
        {"prior": np.ones(3, np.float32)},
        {"prior": np.array([1, np.inf], np.float32)},
        {"prior": [1, 1]},
        {"projection": np.zeros((4, 2), np.float16)},
        {"projection": np.zeros((3, 4), np.float16)},
        {"projection": np.full((3, 2), np.inf, np.float16)},
    ],
)
def test_unsound_arrays_are_refused(change):
    sound = {"word_topic": np.full((3, 2), 1 / 3, np.float32), "prior": np.ones(2, np.float32)}
    with pytest.raises(ValueError, match=next(iter(change))):
        TopicSpace(**sound | change)


@pytest.mark.parametrize(
    "arrays",
    [
        ([0, 1], [3], [1]),
        ([0, 1], [-1], [1]),
        ([0, 2], [0], [1]),
        ([0, 9, 1], [0], [1]),
        ([0, 1], [0], []),
        ([], [], []),
        ([0, 1], [0], [-1]),
        ([0, 1], [0], [np.nan]),
    ],
)
def test_unsound_counts_never_reach_a_kernel(arrays):
    with pytest.raises(ValueError, match="counts"):
        random_space(3, 2).fold_in(*map(np.array, arrays))


def test_the_prediction_path_needs_no_scikit_learn_or_sparse_matrices():
    code = (
        "import sys, topicboost.topic_space.space, topicboost.topics;"
        "assert not {'sklearn', 'scipy.sparse'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
