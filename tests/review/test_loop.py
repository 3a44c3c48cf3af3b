import numpy as np
import pytest
from corpus import FILLER, THEMES, documents, tagged

from topicboost import LSA, PLSA, audit, find_topics, suggest
from topicboost.errors import DataError, LimitError
from topicboost.review.suggestions import Suggester
from topicboost.text.documents import as_documents

TEXTS, LABELS = documents(300)


@pytest.mark.parametrize("model", [None, PLSA(3), LSA(3)])
def test_topics_have_names_sizes_and_typical_documents(model):
    found = find_topics(TEXTS, model, LABELS)
    assert found.mixes.shape == (300, len(found.topics))
    assert [topic.number for topic in found.topics] == list(range(len(found.topics)))
    largest = found.topics[0]
    assert largest.size == max(topic.size for topic in found.topics)
    assert not {"the", "and", "of", "with"} & set(largest.words)
    assert [TEXTS[document.row] for document in found.typical[0]] == [
        document.text for document in found.typical[0]
    ]


def test_a_models_topics_speak_for_its_labels(default_model):
    found = find_topics(TEXTS, default_model)
    assert found.topics == default_model.topics
    themed = [topic for topic in found.topics if topic.words[0] not in FILLER and topic.size > 0.05]
    assert themed
    assert all(topic.words[0] in THEMES[topic.labels[0][0]] for topic in themed)


def test_mail_headers_name_no_topic():
    hosts = ["alphahost", "betahost", "gammahost", "deltahost", "omegahost"]
    mails = [
        f"From: desk@{hosts[row % 5]}.example\n\n{text}\n\nbye"
        for row, text in enumerate(documents(300, length=40)[0])
    ]
    assert not set(hosts) & {word for topic in find_topics(mails).topics for word in topic.words}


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
