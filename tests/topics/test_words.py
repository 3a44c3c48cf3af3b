"""Coherence and names."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from benchmarks.lda import read_counts
from topicboost.topic_space.space import TopicSpace
from topicboost.topics.coherence import npmi
from topicboost.topics.lda import LDA
from topicboost.topics.naming import distinctive_words

REFERENCE = csr_array(
    [[1, 2, 0, 1, 0, 1, 1, 1], [3, 1, 0, 0, 0, 1, 1, 1], [0, 0, 1, 1, 0, 1, 1, 1], [0, 0, 1, 0, 0, 1, 1, 0]]
)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        pytest.param([0, 1], 1, id="always together"),
        pytest.param([0, 2], -1, id="never together"),
        pytest.param([0, 3], 0, id="independent"),
        pytest.param([0, 4], -1, id="absent from the reference"),
        pytest.param([5, 6], 1, id="in every document"),
        pytest.param([0, 7], np.log(4 / 3) / np.log(2), id="partly together"),
        pytest.param([0, 1, 2], -1 / 3, id="mean of the pairs"),
        pytest.param([0], 0, id="no pairs"),
    ],
)
def test_npmi(words, expected):
    assert npmi(REFERENCE, [words, words[::-1]]) == pytest.approx([expected, expected])


def test_names_pass_over_words_that_are_everywhere_or_nearly_nowhere():
    # A shared word, each topic's main word, and each topic's misspelling.
    word_topic = np.array([[0.5, 0.5], [0.48, 0.01], [0.01, 0.48], [0.01, 0], [0, 0.01]], np.float32)
    space, sizes = TopicSpace(word_topic, np.ones(2, np.float32)), np.array([0.5, 0.5])
    assert distinctive_words(space, sizes, 1).tolist() == [[1], [2]]
    assert distinctive_words(space, sizes, 9)[0].tolist() == [1, 0, 3, 2, 4]


def test_topics_of_real_text_are_coherent_and_predict_new_text(shared):
    train, test = read_counts(shared / "corpora")
    model = LDA(20, max_iter=40).fit(train)
    assert npmi(train, distinctive_words(model.space_, model.topic_sizes_, 10)).mean() > 0.2
    assert model.perplexity(test) < 0.7 * LDA(1, max_iter=1).fit(train).perplexity(test)
