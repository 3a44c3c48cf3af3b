"""What holds for all four models."""

import contextlib
import pickle

import numpy as np
import pytest
from hypothesis import given, settings, strategies
from scipy.sparse import csr_array
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.utils.estimator_checks import check_estimator
from threadpoolctl import threadpool_limits
from topics.planted import dealt, plant, small_counts, worst_distance

from topicboost import progress
from topicboost.errors import DataError, LimitError, SettingError
from topicboost.parallel.shards import Shards
from topicboost.topics.lda import LDA
from topicboost.topics.lsa import LSA
from topicboost.topics.plsa import PLSA
from topicboost.topics.svdlda import SVDLDA

QUICK = [LDA(3, max_iter=5), SVDLDA(3, rank=20, max_iter=5), PLSA(3, max_iter=5), LSA(3)]
each_model = pytest.mark.parametrize("model", QUICK, ids=lambda model: type(model).__name__)
each_mixture = pytest.mark.parametrize("model", [LDA(5), SVDLDA(5, rank=20), PLSA(5)], ids=repr)


class Travelling(Shards):
    """Like a cluster at its worst: everything is pickled, and each call is lost once and made again."""

    def share(self, value):
        return Travelling([value])

    def _run(self, calls):
        results = []
        for call in calls:
            function, arguments = pickle.loads(pickle.dumps(call))
            function(*arguments)
            results.append(function(*arguments))
        return Travelling(results)


@each_model
def test_scikit_learn_conventions(model):
    check_estimator(model, on_skip=None)


@each_mixture
@pytest.mark.parametrize("shards", [1, 4])
def test_planted_topics_are_recovered(model, shards):
    counts, topics, _ = plant()
    model = clone(model).fit_shards(dealt(counts, shards))
    assert worst_distance(model, topics) < 0.1
    assert model.topic_sizes_.sum() == pytest.approx(1)
    assert (np.diff(model.topic_sizes_) <= 0).all()
    assert model.transform(counts).mean(axis=0) == pytest.approx(model.topic_sizes_, abs=0.01)


@each_mixture
@pytest.mark.parametrize("shards", [1, 3])
def test_groups_give_a_head_start(model, shards):
    counts, topics, mixes = plant()
    groups = np.where(np.arange(600) % 5, mixes.argmax(axis=1), -1).astype(np.int32)
    model = clone(model).set_params(max_iter=3)
    guided = worst_distance(model.fit_shards(dealt(counts, shards), dealt(groups, shards)), topics)
    assert guided < 0.2
    assert guided < worst_distance(model.fit_shards(dealt(counts, shards)), topics)


@each_model
@pytest.mark.parametrize("shards", [1, 2])
def test_the_thread_count_changes_no_byte(model, shards):
    counts = plant(documents=2_000, words=400, length=220)[0]

    def fitted(n_jobs):
        with threadpool_limits(min(n_jobs, 2)):
            fit = clone(model).set_params(n_components=20, n_jobs=n_jobs).fit_shards(dealt(counts, shards))
            return pickle.dumps(fit.space_), fit.components_.tobytes(), fit.transform(counts).tobytes()

    assert fitted(1) == fitted(2) == fitted(7)


@each_model
def test_shard_functions_are_pure_and_picklable(model):
    counts, _, mixes = plant()
    groups = mixes.argmax(axis=1).astype(np.int32)
    local = clone(model).fit_shards(dealt(counts, 3), dealt(groups, 3))
    remote = clone(model).fit_shards(dealt(counts, 3, Travelling), dealt(groups, 3, Travelling))
    assert np.array_equal(local.components_, remote.components_)


@each_model
@settings(max_examples=25)
@given(
    counts=small_counts, size=strategies.sampled_from([1, 2, 20, "auto"]), shards=strategies.integers(1, 3)
)
def test_tiny_and_empty_corpora_work(model, counts, size, shards):
    model = clone(model).set_params(n_components=size)
    if isinstance(model, SVDLDA):
        model.set_params(rank="auto")
    features = model.fit_shards(dealt(counts, shards)).transform(counts)
    assert features.shape == (counts.shape[0], model.n_components_)
    assert len(model.get_feature_names_out()) == len(model.topic_sizes_) == model.n_components_
    assert np.isfinite(features).all()
    assert model.signed or (features.min() >= 0 and features.sum(axis=1) == pytest.approx(1, abs=1e-5))


@each_model
def test_the_number_of_planted_topics_is_found(model):
    assert clone(model).set_params(n_components="auto").fit(plant()[0]).n_components_ == 5


@each_model
def test_fitting_leaves_the_matrix_as_it_was(model):
    unsorted = csr_array((np.array([1.5, 2, 0, 3, 1], np.float32), [2, 0, 1, 1, 1], [0, 3, 5]))
    clone(model).fit(unsorted).transform(unsorted)
    assert (unsorted.data.tolist(), unsorted.indices.tolist()) == ([1.5, 2, 0, 3, 1], [2, 0, 1, 1, 1])


@pytest.mark.parametrize("model", [LDA(3, max_iter=45), PLSA(3, max_iter=15)], ids=repr)
@pytest.mark.parametrize("shards", [1, 2])
def test_progress_adds_up(model, shards):
    amounts = []
    token = progress._display.set(lambda description, total: contextlib.nullcontext(amounts.append))
    clone(model).fit_shards(dealt(plant()[0], shards))
    progress._display.reset(token)
    assert sum(amounts) == model.max_iter


@pytest.mark.parametrize(
    ("model", "error"),
    [
        (LDA(0), SettingError),
        (LDA("many"), SettingError),
        (LSA(2.5), SettingError),
        (LDA(10**6), LimitError),
        (PLSA(max_iter=0), SettingError),
        (LDA(doc_topic_prior=0), SettingError),
        (LDA(topic_word_prior=np.nan), SettingError),
        (SVDLDA(rank=0), SettingError),
    ],
    ids=repr,
)
def test_impossible_settings_are_refused(model, error):
    with pytest.raises(error):
        model.fit(np.eye(3))


def test_impossible_data_is_refused():
    three = csr_array(np.eye(3))
    with pytest.raises(DataError, match="same columns"):
        LDA().fit_shards(Shards([three, three[:, :2]]))
    with pytest.raises(DataError, match="negative"):
        LDA().fit_shards(Shards([-three]))
    with pytest.raises(DataError, match="2 groups for 3 documents"):
        LDA().fit_shards(Shards([three]), Shards([np.zeros(2, np.int32)]))
    with pytest.raises(LimitError, match="tokens"):
        LDA().fit(three * 1e12)
    with pytest.raises(NotFittedError):
        LDA().transform(three)
