import csv

import numpy as np
import pandas as pd
import pytest
from corpus import documents
from sklearn.multioutput import MultiOutputClassifier

from topicboost import TopicBoostClassifier
from topicboost.corpus.from_files import read_corpus
from topicboost.corpus.from_python import corpus_of
from topicboost.corpus.label_rows import label_rows
from topicboost.errors import DataError
from topicboost.tables import InputOptions
from topicboost.text.documents import as_documents


@pytest.fixture
def read(tmp_path):
    def write(name, rows):
        with (tmp_path / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("text", "label"), *rows])
        return tmp_path / name

    def read(*files, unlabelled=()):
        paths = [write(f"{number}.csv", rows) for number, rows in enumerate(files)]
        pool = [write("pool.csv", [(text, "") for text in unlabelled])] if unlabelled else []
        return read_corpus(InputOptions().open_inputs(paths, pool))

    return read


def labelled_rows(corpus):
    part, names = corpus.deal(0).only(), list(corpus.label_counts)
    return dict(zip(part.rows.tolist(), (names[column] for column in part.labels.indices), strict=True))


def test_a_later_file_corrects_an_earlier_one(read):
    first = [("card charged", "biling"), ("no parcel", "delivery"), ("hi", "login"), ("hi", "delivery")]
    corpus, notes = read(first, [("Card charged", "billing"), ("no parcel", "delivery"), ("hi", "")])
    assert labelled_rows(corpus) == {2: "login", 3: "delivery", 4: "billing", 5: "delivery"}
    assert corpus.label_counts == {"billing": 1, "delivery": 2, "login": 1} and corpus.n_unlabelled == 0
    assert "Labels changed by a later file, which wins: 1." in notes


def test_labelled_rows_are_not_also_in_the_pool_and_numbers_tell_texts_apart(read):
    rows = [("order 111111", "a"), ("order 222222", "b")]
    corpus, _ = read(rows, [("order 333333", "c")], unlabelled=["order 111111", "order 444444"])
    assert (corpus.n_labelled, corpus.n_unlabelled) == (3, 1)


def test_a_column_of_codes_is_pointed_out(read):
    _, notes = read([(f"order {n}", "ab"[n % 2]) for n in range(100_000, 100_010)])
    assert any("codes or addresses" in note for note in notes)


def test_chinese_in_several_files_is_cut_as_prediction_cuts_it(read):
    texts = ["研究生命起源", "研究生宿舍", "生命很短", "研究生毕业", "研究历史"]
    corpus, _ = read(*([(text, "ab"[number % 2])] for number, text in enumerate(texts)))
    expected = corpus.tokenizer.tokenize(as_documents(texts)).spellings()
    assert corpus.deal(0).only().tokens.spellings() == expected
    assert corpus.tokenizer.lexicon.counts == corpus_of(texts).tokenizer.lexicon.counts != {}


@pytest.mark.parametrize(
    ("labels", "rows"),
    [
        ([[1, 0, 0], None, (0, 1, 1), [0, 0, 0]], [(0,), None, (1, 2), ()]),
        (pd.Series([np.array([0.0, 1.0]), np.array([1.0, 0.0])]), [(1,), (0,)]),
        (pd.DataFrame({"a": [1, None], "b": [1, None]}), [(0, 1), None]),
        ([{"a": 1, "b": 0}, {"b": True}, {}], [("a",), ("b",), ()]),
        ([[0], [0, 1], [2]], [(0,), (0, 1), (2,)]),
        ([[0, 1]], [(0, 1)]),
    ],
)
def test_multi_label_forms(labels, rows):
    assert label_rows(labels) == (rows, True)


def test_vectors_are_answered_with_vectors():
    texts, labels = documents(60)
    vectors = [[int(label == name) for name in [*sorted(set(labels)), "never"]] for label in labels]
    classifier = TopicBoostClassifier().fit(texts, vectors)
    assert classifier.predict(texts).shape == np.shape(vectors) and classifier.score(texts, vectors) > 0.8


def test_two_label_columns_are_refused_with_a_way_that_works():
    texts, labels = documents(60)
    columns = pd.DataFrame({"team": labels, "urgent": ["yes", "no"] * 30})
    for y in (columns, columns.to_numpy(), columns.to_dict("records")):
        with pytest.raises(DataError, match="MultiOutputClassifier"):
            TopicBoostClassifier().fit(texts, y)
    assert MultiOutputClassifier(TopicBoostClassifier()).fit(texts, columns).predict(texts).shape == (60, 2)


@pytest.mark.parametrize("form", [dict, pd.DataFrame])
def test_the_label_among_the_fields_is_refused(form):
    texts, labels = documents(30)
    with pytest.raises(DataError, match="'team' holds the labels"):
        corpus_of(form({"text": texts, "team": labels}), labels)
    with pytest.raises(DataError, match="'label' holds the labels"):
        corpus_of(form({"text": texts, "label": labels}), np.unique(labels, return_inverse=True)[1])
