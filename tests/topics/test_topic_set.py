"""Saving, applying and merging topics."""

import zlib

import numpy as np
import pytest
from corpus import THEMES, documents
from sklearn.metrics import adjusted_rand_score

from topicboost import LDA, find_topics, load, load_topics
from topicboost.errors import ModelFileError, SettingError
from topicboost.model.file import TOPICS, read_arrays, write_arrays
from topicboost.topics.tree import numbers_before

TEXTS, LABELS = documents(300)


class ThemeEncoder:
    """Knows each word's theme, even of words that no two documents share."""

    def encode(self, texts):
        vectors = np.zeros((len(texts), 8), np.float32)
        for row, text in enumerate(texts):
            vectors[row, :3] = [sum(word in text for word in theme) for theme in THEMES.values()]
            vectors[row, 3:] = np.random.default_rng(zlib.crc32(text.encode())).normal(0, 0.1, 5)
        return vectors


@pytest.fixture(scope="module")
def found():
    return find_topics(TEXTS, labels=LABELS, n_topics=6)


@pytest.mark.parametrize("model", [None, LDA(3)])
def test_saved_topics_give_the_same_answers_alone_and_in_a_batch(model, tmp_path):
    found = find_topics(TEXTS, model, LABELS, n_topics=4)
    found.model.save(tmp_path / "topics")
    loaded = load_topics(tmp_path / "topics")
    again = find_topics(TEXTS, loaded)
    assert len(again.topics) == 4 and (again.topics, again.typical) == (found.topics, found.typical)
    assert np.array_equal(again.mixes, found.mixes) and np.array_equal(again.outliers, found.outliers)
    assert np.array_equal(loaded.topic_mixes(TEXTS[7:8])[0], found.mixes[7])


def test_an_encoder_groups_texts_that_share_no_word(tmp_path):
    labels = list(THEMES) * 30
    texts = [f"{THEMES[label][row % 10]}{'xyz'[row // 30]}" for row, label in enumerate(labels)]
    found = find_topics(texts, n_topics=3, pretrained=ThemeEncoder())
    assert adjusted_rand_score(labels, found.main_topics) == 1
    found.model.save(tmp_path / "topics")
    with pytest.raises(SettingError, match="encoder"):
        load_topics(tmp_path / "topics")
    new = find_topics(
        [texts[5], "roses and tulips", "zebra"], load_topics(tmp_path / "topics", ThemeEncoder())
    )
    assert np.array_equal(new.mixes[0], found.mixes[5]) and new.main_topics[1] == found.main_topics[0]
    assert new.outliers.tolist() == [False, False, True]


def test_each_kind_of_file_says_what_it_is(found, default_model, tmp_path):
    found.model.save(tmp_path / "topics")
    default_model.save(tmp_path / "classifier")
    with pytest.raises(ModelFileError, match="holds topics"):
        load(tmp_path / "topics")
    with pytest.raises(ModelFileError, match="classifier"):
        load_topics(tmp_path / "classifier")


@pytest.mark.parametrize("name", ["topic_word_weights", "topic_merged_into", "prior", "topic_keys"])
@pytest.mark.parametrize(
    "change", [lambda array: array[:-1], lambda array: array.astype(np.float16) * np.nan]
)
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_forged_array_is_refused(found, tmp_path, name, change):
    found.model.merged([0, 1]).save(tmp_path / "topics")
    arrays = read_arrays(tmp_path / "topics", dict, TOPICS)
    write_arrays(arrays | {name: change(arrays[name])}, tmp_path / "forged", TOPICS)
    with pytest.raises(ModelFileError):
        load_topics(tmp_path / "forged")


def test_merging_along_the_tree_restores_the_themes(found, tmp_path):
    branches = [[topic.number] for topic in found.topics]
    for merge in found.tree[:3]:
        branches.append(branches[merge.left] + branches[merge.right])
    found.model.merged(*branches[6:]).save(tmp_path / "merged")
    merged = find_topics(TEXTS, load_topics(tmp_path / "merged"))
    assert adjusted_rand_score(LABELS, merged.main_topics) == 1
    assert sorted(topic.labels[0][0] for topic in merged.topics) == list(THEMES)
    assert sum(topic.size for topic in merged.topics) == pytest.approx(1)


def test_merging_twice_adds_up_the_shares(found):
    once = found.model.merged([4, 5])
    others = numbers_before(found.model.topic_model, once.topic_model)
    twice = once.merged([others.index(4), others.index(3)])
    joined = numbers_before(found.model.topic_model, twice.topic_model).index(3)
    assert twice.topic_mixes(TEXTS)[:, joined] == pytest.approx(found.mixes[:, 3:].sum(axis=1), abs=1e-6)


@pytest.mark.parametrize("group", [[0], [0, 6], [-1, 2], 3, "01"])
def test_a_wrong_merge_is_refused(found, group):
    with pytest.raises(SettingError):
        found.model.merged(group)


def test_results_convert_to_frames(found):
    assert found.topics.to_frame()["name"].tolist() == [topic.name for topic in found.topics]
    assert found.to_frame()["main_topic"].tolist() == found.main_topics.tolist()
    assert list(found.tree.to_frame().columns) == ["left", "right", "distance"]
