from itertools import product

import numpy as np
import pytest
from corpus import THEMES, documents, tagged

from topicboost import audit

TEXTS, LABELS = documents(300)


@pytest.mark.parametrize("sharded", [False, True])
def test_audit_finds_changed_labels_with_evidence(sharded, request):
    if sharded:
        request.getfixturevalue("small_shards")
    changed = {3: "space", 100: "garden", 200: "kitchen"}
    found = audit(TEXTS, [changed.get(row, label) for row, label in enumerate(LABELS)], n=3)
    assert {suspect.row: suspect.label for suspect in found} == changed
    for suspect in found:
        assert suspect.predicted == LABELS[suspect.row]
        assert any(word in suspect.evidence for word in THEMES[suspect.predicted])


def test_audit_lists_copies_that_differ_in_label():
    found = audit([*TEXTS, TEXTS[0].upper(), TEXTS[1]], [*LABELS, "space", LABELS[1]], n=1)
    assert [(suspect.row, suspect.conflicts) for suspect in found] == [(300, [0]), (0, [300])]


def test_audit_of_texts_that_have_no_topic_words():
    texts = [f"{row % 2} {row + 2}" for row in range(200)]
    labels = ["odd" if row % 2 or row == 10 else "even" for row in range(200)]
    assert [suspect.row for suspect in audit(texts, labels, n=1)] == [10]


def test_audit_of_clean_labels_finds_nothing():
    assert audit(*documents(own=0.8)) == []


def test_audit_finds_a_missing_label_among_several():
    texts, labels = tagged()
    whole, labels[1] = labels[1], labels[1][:1]
    (suspect,) = audit(texts, labels, n=1)
    assert (suspect.row, suspect.predicted) == (1, whole)


def test_audit_judges_by_an_encoder_where_words_tell_nothing():
    texts = ["".join(letters) for letters in product("abcdef", "ghijk", "lmnop")]
    subjects = np.random.default_rng(0).integers(3, size=len(texts))

    class Knowing:
        def encode(self, asked):
            rows = [texts.index(text) if text in texts else 0 for text in asked]
            return np.eye(3)[subjects[rows]] + np.random.default_rng(0).normal(0, 0.05, (150, 3))[rows]

    labels = subjects.copy()
    labels[7] = (labels[7] + 1) % 3
    found = audit(texts, labels, n=1, pretrained=Knowing()).to_frame()
    assert found[["row", "predicted"]].to_numpy().tolist() == [[7, subjects[7]]]
