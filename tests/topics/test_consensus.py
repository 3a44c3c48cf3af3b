"""The default topics, and the steps that make them."""

import numpy as np
import pytest
from corpus import FILLER, THEMES, documents
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import csr_array
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from benchmarks.topics import samples
from topicboost import LDA, find_topics, read
from topicboost.errors import LimitError, SettingError
from topicboost.parallel.threads import threads
from topicboost.topics.clustering import cluster_sums, cut, ward
from topicboost.topics.consensus import best_overlaps
from topicboost.topics.refining import refined, word_weights

TEXTS, LABELS = documents(300)


@pytest.fixture(scope="module")
def found():
    return find_topics(TEXTS, n_topics=3)


def test_planted_themes_are_found_and_are_stable(found):
    assert adjusted_rand_score(LABELS, found.main_topics) == 1
    assert [topic.size for topic in found.topics] == pytest.approx([1 / 3] * 3)
    assert min(topic.stability for topic in found.topics) > 0.95
    assert found.mixes.sum(axis=1) == pytest.approx(1, abs=1e-5)


def test_topics_of_noise_are_unstable():
    random = np.random.default_rng(0)
    words = [first + second for first in FILLER for second in FILLER]
    noise = [" ".join(random.choice(words, 20)) for _ in range(300)]
    assert np.mean([topic.stability for topic in find_topics(noise, n_topics=5).topics]) < 0.5


def test_auto_finds_the_number_of_themes():
    assert len(find_topics(TEXTS, n_topics="auto").topics) == 3


def test_neither_threads_nor_the_order_of_rows_change_the_topics():
    with threads(1):
        first = find_topics(TEXTS, n_topics=7)
    with threads(3):
        second, backwards = find_topics(TEXTS, n_topics=7), find_topics(TEXTS[::-1], n_topics=7)
    assert first.topics == second.topics and np.array_equal(first.mixes, second.mixes)
    assert np.array_equal(first.main_topics, backwards.main_topics[::-1])


def test_a_sample_of_a_sorted_file_has_all_its_themes(monkeypatch):
    monkeypatch.setattr("topicboost.topics.finding._SAMPLED_DOCUMENTS", 60)
    labels, texts = zip(*sorted(zip(LABELS, TEXTS, strict=True)), strict=True)
    assert adjusted_rand_score(labels, find_topics(texts, n_topics=3).main_topics) == 1


def test_rows_that_fit_no_topic_are_marked_and_make_no_topic():
    strays = [""] * 100 + ["zebra quartz violin", "?!"]
    found = find_topics(TEXTS + strays, n_topics=3)
    assert found.outliers[300:].all() and not found.outliers[:300].any()
    assert [topic.size for topic in found.topics] == pytest.approx([1 / 3] * 3)


def test_a_document_that_is_spread_evenly_is_neither_placed_nor_typical(found):
    spread = " ".join(word for theme in THEMES.values() for word in theme[:5])
    placed = find_topics([spread, "rose tulip compost"], found.model)
    assert placed.outliers.tolist() == [True, False]
    assert [document.row for typical in placed.typical for document in typical] == [1]


@pytest.mark.parametrize("n_topics", [1, 5, "auto"])
@pytest.mark.parametrize("texts", [["one text"], ["the same"] * 9, ["cat", "dog"], ["...", "!"], ["", "a b"]])
def test_too_few_texts_give_fewer_topics(texts, n_topics):
    found = find_topics(texts, n_topics=n_topics)
    assert 1 <= len(found.topics) <= len(set(texts))
    assert len(found.tree) == len(found.topics) - 1 and np.isfinite(found.mixes).all()


@pytest.mark.parametrize(
    ("settings", "error"),
    [
        ({"n_topics": 0}, SettingError),
        ({"n_topics": "many"}, SettingError),
        ({"n_topics": 10**6}, LimitError),
        ({"stop_words": "english"}, SettingError),
        ({"model": LDA(3), "pretrained": "auto"}, SettingError),
    ],
)
def test_wrong_settings_are_refused(settings, error):
    with pytest.raises(error):
        find_topics(TEXTS, **settings)


def test_wards_merges_of_clusters_are_scipys_of_their_points():
    random = np.random.default_rng(0)
    small = np.append(np.arange(30), random.integers(30, size=70))
    points = random.normal(size=(30, 4))[small]
    merges = ward(cluster_sums(points, small), np.bincount(small))
    for size in (2, 5, 12):
        expected = fcluster(linkage(points, "ward"), size, "maxclust")
        assert adjusted_rand_score(expected, cut(merges, size)[small]) == 1


def test_a_document_is_not_held_in_place_by_its_own_words():
    counts = np.zeros((21, 12), np.float32)
    counts[:10, 0] = counts[10:20, 1] = counts[20, 1:] = 1
    start = np.array([0] * 10 + [1] * 10 + [0])
    assert refined(csr_array(counts), start, 2, None).tolist() == [0] * 10 + [1] * 11


def test_a_word_of_all_topics_has_no_weight():
    telling, _, everywhere = word_weights(np.array([[50, 0], [0, 50], [90, 90]], np.float32))
    assert telling > 1 and everywhere < 0.001


def test_overlaps_are_jaccard_indexes():
    overlaps = best_overlaps(np.array([0, 0, 0, 1, 1]), np.array([1, 1, 0, 0, 0]))
    assert overlaps == pytest.approx([2 / 3, 2 / 3])


def test_topics_of_real_titles_match_their_tags_at_any_seed(shared):
    ((sample, size),) = samples(shared / "corpora", ["stackoverflow"])
    first, second = (find_topics(sample.fields, n_topics=size, random_state=seed) for seed in range(2))
    assert normalized_mutual_info_score(sample.labels, first.main_topics) > 0.72
    assert adjusted_rand_score(first.main_topics, second.main_topics) > 0.9
    assert any(topic.name.startswith("visual studio") for topic in first.topics)


@pytest.mark.parametrize("seed", range(3))
def test_stock_phrases_do_not_decide_the_topics_of_two_dozen_rows(shared, seed):
    data = read(shared / "inputs" / "words" / "thai_topics.csv")
    assert (
        adjusted_rand_score(data.labels, find_topics(data.texts, n_topics=3, random_state=seed).main_topics)
        == 1
    )
