import pickle
from collections import Counter
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from corpus import documents
from hypothesis import given
from hypothesis import strategies as st
from sklearn import config_context
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from topicboost import LDA, Vectorizer
from topicboost.errors import DataError
from topicboost.model.word_features import WordFeatures
from topicboost.text.documents import as_documents
from topicboost.text.keys import distinct, find_all
from topicboost.text.tally import ONES, tally
from topicboost.text.tokenizer import Tokenizer
from topicboost.text.vocabulary import Vocabulary, count_pairs, merge_frequencies


def tokenize(texts):
    return Tokenizer().tokenize(as_documents(texts))


@pytest.mark.parametrize("limits", [{}, {"min_df": 30, "max_df": 0.5}])
def test_vectorizer_agrees_with_scikit_learn(limits):
    texts = documents(200)[0]
    ours, theirs = Vectorizer(**limits), CountVectorizer(token_pattern=r"\w+", **limits)
    counts, expected = ours.fit_transform(texts), theirs.fit_transform(texts)
    order = np.argsort(ours.get_feature_names_out())
    assert ours.get_feature_names_out()[order].tolist() == theirs.get_feature_names_out().tolist()
    assert (counts[:, order] != expected).nnz == 0
    assert (pickle.loads(pickle.dumps(ours)).transform(texts) != counts).nnz == 0


def test_vectorizer_feeds_a_topic_model():
    assert make_pipeline(Vectorizer(), LDA(3, max_iter=5)).fit_transform(documents()[0]).shape == (120, 3)


def test_vectorizer_gives_pandas_a_frame_of_sparse_counts():
    texts, labels = documents(60)
    series = pd.Series(texts, index=range(100, 160))
    frame = clone(Vectorizer().set_output(transform="pandas")).fit_transform(series)
    assert frame.index.equals(series.index) and frame.sparse.density < 1
    assert (frame.to_numpy() == Vectorizer().fit_transform(texts).toarray()).all()
    with config_context(transform_output="pandas"):
        pipeline = make_pipeline(Vectorizer(), LDA(3, max_iter=5), LogisticRegression()).fit(series, labels)
        assert pipeline[:2].transform(series).index.equals(series.index)


def test_an_empty_vocabulary_names_the_filter():
    with pytest.raises(DataError, match="min_df=5"):
        Vectorizer(min_df=5).fit(["one two", "three"])
    with pytest.raises(DataError, match="punctuation"):
        Vectorizer().fit(["...", " "])


def test_counts_of_shards_merge_to_those_of_the_whole():
    texts = [text for text in documents(90)[0] if text]
    shards = [tokenize(texts[start::3]) for start in range(3)]
    whole = Vocabulary.of(tokenize(texts), 1000)
    merged = Vocabulary.merge([Vocabulary.of(shard, 1000) for shard in shards], 1000)
    assert dict(zip(merged.words.spellings(), merged.documents, strict=True)) == dict(
        zip(whole.words.spellings(), whole.documents, strict=True)
    )
    assert len(Vocabulary.merge([Vocabulary.of(shard, 10) for shard in shards], 10).documents) == 10


def test_pairs_count_once_a_document_and_never_across_documents():
    texts = ["a b a b c", "c a b", "", "b"]
    expected = Counter(pair for text in texts for pair in set(pairwise(text.split())))
    pairs = merge_frequencies([count_pairs(tokenize([text]), 100, 1) for text in texts], 100)
    assert pairs.documents.tolist() == sorted(expected.values(), reverse=True)


def test_term_weights_follow_their_formula():
    tokens = tokenize(["x y " + "z " * 60 + "w", "x y", "x"])
    features = WordFeatures.choose(Vocabulary.of(tokens, 100), count_pairs(tokens, 100, 2), 100)
    x, y, z, w = 1 + np.log(4 / (1 + np.array([3, 2, 1, 1])))
    words = np.array([2.7 * x, 2.7 * y, (2.7 + np.log(60)) * z, w])
    expected = np.append(words, 0.7 * 2.7 * y) / np.linalg.norm(words)
    assert features.matrix(tokens).toarray()[0] == pytest.approx(expected, rel=1e-3)


def test_subwords_folded_into_words_give_the_scores_of_training():
    tokens = tokenize(["refunds were refunded", "refunding 猫", "were 猫"])
    vocabulary = Vocabulary.of(tokens, 100)
    features = WordFeatures.choose(vocabulary, count_pairs(tokens, 100, 2), 100)
    weights = np.random.default_rng(0).normal(size=len(features.keys))
    folded = weights.copy()
    folded[: features.n_words] = features.word_matrix(vocabulary.words) @ weights
    new = tokenize(["refundable refunds were 猫"])
    cells, _ = features.rows(new)
    assert len(features.keys) > features.n_words
    assert cells.data @ folded[cells.indices] == pytest.approx((features.matrix(new) @ weights)[0], rel=1e-5)


@given(st.lists(st.integers(0, 2**64 - 1), max_size=200))
def test_keys_are_numbered_as_they_first_appear(keys):
    keys += keys[::2]
    numbers, firsts, table = distinct(np.array(keys, np.uint64), 1)
    order = list(dict.fromkeys(keys))
    assert numbers.tolist() == [order.index(key) for key in keys]
    assert firsts.tolist() == [keys.index(key) for key in order]
    assert find_all(table, np.array([*order, 12345], np.uint64)).tolist()[:-1] == list(range(len(order)))


@given(st.lists(st.lists(st.integers(-1, 400), max_size=150), max_size=5))
def test_tally_agrees_with_a_counter(rows):
    items = np.array([item for row in rows for item in row], np.int32)
    bounds, columns, counts, positions = tally(items, np.cumsum([0, *map(len, rows)]), ONES)
    for row, start, end in zip(rows, bounds, bounds[1:], strict=False):
        expected = Counter(item for item in row if item >= 0)
        assert list(zip(columns[start:end], counts[start:end], strict=True)) == list(expected.items())
        assert positions[start:end].tolist() == [row.index(item) for item in expected]
