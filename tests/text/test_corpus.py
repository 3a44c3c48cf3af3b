import numpy as np
import pytest

from topicboost.corpus.from_python import corpus_of

TEXTS = ["red rose", "blue sky", "red rose", "green grass grows"]


class Lengths:
    def __init__(self):
        self.seen = []

    def encode(self, texts):
        self.seen += texts
        return np.array([[len(text), 1] for text in texts], np.float32)


def test_a_relabelled_corpus_equals_one_made_with_those_labels():
    first = corpus_of(TEXTS)
    again = first.relabelled([("b",), ("a",), None, ("b",)])
    fresh = corpus_of(TEXTS, ["b", "a", None, "b"])
    assert again.label_counts == fresh.label_counts == {"a": 1, "b": 2}
    assert (again.sizes == fresh.sizes).all() and not again.multilabel
    assert (again.parts.only().labels != fresh.parts.only().labels).nnz == 0
    assert again.parts.only().weights.tolist() == [1, 1, 0, 1]
    assert again.cache is first.cache and again.parts.only().tokens is first.parts.only().tokens


def test_each_distinct_text_is_encoded_once():
    encoder = Lengths()
    corpus = corpus_of(TEXTS, keep_text=True).encoded(encoder).encoded(encoder)
    assert sorted(encoder.seen) == sorted(corpus.sample_texts()) == sorted(set(TEXTS))
    assert corpus.deal(1).only().vectors[:, 0].tolist() == list(map(len, TEXTS))
    with pytest.raises(ValueError, match="keep_text"):
        corpus_of(TEXTS).encoded(encoder)


def test_examples_add_classes_but_no_counts():
    corpus = corpus_of(TEXTS, ["rose", "sky", None, None], keep_text=True).encoded(Lengths())
    corpus = corpus.with_examples(["grass", "rose"], [("grass",), ("rose",)], 0.5)
    assert corpus.label_counts == {"grass": 0, "rose": 1, "sky": 1} and corpus.n_labelled == 2
    part = corpus.deal(0).only()
    assert part.rows.tolist() == [0, 1, -1, -1] and part.weights.tolist() == [1, 1, 0.5, 0.5]
    assert part.labels.indices.tolist() == [1, 2, 0, 1] and part.vectors[:, 0].tolist() == [8, 8, 5, 4]
    assert corpus.relabelled([("x",)] * 4).deal(0).only().rows.tolist() == [0, 1, 2, 3]


def test_examples_alone_give_equal_shares():
    corpus = corpus_of(TEXTS).with_examples(["rose", "sky"], [("a",), ("b",)])
    assert corpus.labels().shares.tolist() == [0.5, 0.5]
