import numpy as np
import pytest
from corpus import THEMES, documents

from topicboost import TopicBoostClassifier, suggest
from topicboost.errors import DataError, LimitError
from topicboost.model.parts import inputs_of
from topicboost.review.picking import pick_rows
from topicboost.review.suggestions import Suggester
from topicboost.text.documents import as_documents

TEXTS, LABELS = documents(300, seed=1)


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


@pytest.mark.parametrize("name", [None, "default_model", "ldaboost_model", "multilabel_model"])
def test_suggestions_do_not_depend_on_the_batches(name, request):
    model = name and request.getfixturevalue(name)
    suggester = Suggester(model, 8)
    for start in range(0, 300, 70):
        batch = as_documents(TEXTS[start : start + 70])
        suggester.add(batch, np.ones(len(batch), bool))
    assert [found for found, _ in suggester.choose()] == suggest(model, TEXTS, n=8)


def test_picking_from_scored_inputs_gives_the_same_rows(default_model):
    inputs = inputs_of(default_model, as_documents(TEXTS))
    picks = pick_rows(inputs, 12, default_model, default_model.predict_proba(TEXTS))
    found = suggest(default_model, TEXTS, n=12).to_frame()
    assert picks.rows.tolist() == found["row"].tolist()
    assert picks.random.tolist() == found["random"].tolist() == [False, False, False, True] * 3


def test_the_random_rows_depend_on_neither_the_model_nor_the_order(default_model):
    def drawn(model, texts):
        return [texts[found.row] for found in suggest(model, texts, n=20) if found.random]

    assert drawn(default_model, TEXTS) == drawn(None, TEXTS[::-1])


def test_batches_of_one_get_their_share_of_random_rows():
    labels, flags = LABELS[:12] + [None] * 48, []
    for _ in range(4):
        known = [row for row, label in enumerate(labels) if label]
        model = TopicBoostClassifier().fit([TEXTS[row] for row in known], [labels[row] for row in known])
        (found,) = suggest(model, TEXTS[:60], labels, n=1)
        labels[found.row] = LABELS[found.row]
        flags.append(found.random)
    assert sum(flags) == 1


def test_rows_that_the_model_was_trained_on_are_not_offered(default_model):
    trained, _ = documents()
    assert {found.row for found in suggest(default_model, trained + TEXTS[:3])} == {120, 121, 122}


def test_a_first_batch_covers_a_rare_subject():
    texts, labels = documents(600, own=0.9, length=6)
    kept = [row for row, label in enumerate(labels) if label != "space" or row < 60]
    found = suggest(None, [texts[row] for row in kept], n=12)
    assert {labels[kept[suggestion.row]] for suggestion in found} == set(THEMES)
    assert {suggestion.answer for suggestion in found} == {None}


def test_a_first_batch_covers_the_meanings_that_an_encoder_gives():
    texts = [f"{first}{second}" for first in "abcdefgh" for second in ("x", "y", "z", "w")]

    class ByLastLetter:
        def encode(self, texts):
            return np.array([[text.endswith(letter) + 1e-3 for letter in "xyzw"] for text in texts])

    found = suggest(None, texts, n=4, pretrained=ByLastLetter())
    assert {texts[suggestion.row][-1] for suggestion in found} == set("xyzw")


@pytest.mark.parametrize("texts", [["one"], ["same", "same"], ["12345678", "?", ""]])
def test_a_first_batch_from_next_to_nothing(texts):
    assert suggest(None, texts)[0].row in (0, 1)


def test_nothing_to_suggest_and_too_much(default_model):
    with pytest.raises(DataError, match="nothing to suggest"):
        suggest(default_model, TEXTS, LABELS)
    with pytest.raises(DataError, match="nothing to suggest"):
        suggest(None, [])
    with pytest.raises(LimitError):
        suggest(default_model, TEXTS, n=10**6)
