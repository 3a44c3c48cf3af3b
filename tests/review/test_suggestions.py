import numpy as np
import pytest
from corpus import documents

from topicboost import suggest
from topicboost.errors import DataError, LimitError
from topicboost.review.suggestions import Suggester
from topicboost.text.documents import as_documents

TEXTS, LABELS = documents(300)


def test_suggestions_are_doubtful_unlabelled_and_not_near_duplicates(default_model):
    mixed = "rose oven tulip flour hedge garlic spade whisk"
    pool = [
        *TEXTS[:50],
        mixed,
        mixed,
        f"{mixed} the",
        "",
        "comet butter probe broth",
        "comet butter lunar ladle",
    ]
    labels = [None] * 55 + ["space"]
    rows = [found.row for found in suggest(default_model, pool, labels, n=10)]
    assert len(set(rows)) == 10
    assert len({50, 51, 52} & set(rows)) == 1
    assert 54 in rows
    assert not {53, 55} & set(rows)


def test_suggestions_do_not_depend_on_the_batches(any_model):
    suggester = Suggester(any_model, 8)
    for start in range(0, 300, 70):
        batch = as_documents(TEXTS[start : start + 70])
        suggester.add(batch, np.ones(len(batch), bool))
    assert [found for found, _ in suggester.choose()] == suggest(any_model, TEXTS, n=8)


def test_nothing_to_suggest_and_too_much(default_model):
    with pytest.raises(DataError, match="nothing to suggest"):
        suggest(default_model, TEXTS, LABELS)
    with pytest.raises(LimitError):
        suggest(default_model, TEXTS, n=10**6)
