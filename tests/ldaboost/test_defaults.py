"""How LDABoost suits itself to short text, unlabelled rows and copies."""

import numpy as np
import pytest
from corpus import documents

from topicboost import LDA, PLSA, SVDLDA, LDABoostClassifier
from topicboost.corpus.from_python import corpus_of
from topicboost.ldaboost.defaults import default_topic_model
from topicboost.model.contents import to_bytes


def test_the_number_of_topics_follows_the_amount_of_text():
    little, much = (corpus_of(*documents(300, length=length)) for length in (8, 500))
    assert default_topic_model(little).n_components == 3
    assert default_topic_model(much).n_components == 9


def test_the_prior_and_the_sweeps_follow_the_unlabelled_share():
    texts, labels = documents(300)
    full, few = (
        default_topic_model(corpus_of(texts, given)) for given in (labels, labels[:9] + [None] * 291)
    )
    assert few.doc_topic_prior > 100 * full.doc_topic_prior
    assert few.max_iter > full.max_iter


def test_every_kind_of_topic_model_gets_the_defaults_that_it_has_parameters_for():
    corpus = corpus_of(*documents())
    usual = default_topic_model(corpus).get_params()
    assert default_topic_model(corpus, SVDLDA, rank=5).get_params() == usual | {"rank": 5}
    assert default_topic_model(corpus, PLSA).get_params() == PLSA(3, max_iter=10).get_params()
    twice = default_topic_model(corpus, LDA, n_components=2 * usual["n_components"])
    assert twice.doc_topic_prior == pytest.approx(usual["doc_topic_prior"] / 2)


@pytest.mark.parametrize("topic_model", [None, "passthrough"])
def test_short_text_keeps_function_words_and_rare_ones_but_lists_neither(topic_model):
    texts, labels = documents(150, length=6)
    texts += [f"{start} {text}" for start in ("why would", "who was") for text in texts[:15]] + ["zanzibar"]
    labels += ["why"] * 15 + ["who"] * 15 + ["who"]
    classifier = LDABoostClassifier(topic_model=topic_model).fit(texts, labels)
    assert classifier.predict(["why would", "who was"]).tolist() == ["why", "who"]
    rare, unseen = classifier.predict_proba(["zanzibar", "timbuktu"])[
        :, list(classifier.classes_).index("who")
    ]
    assert rare > unseen
    assert not {"why", "would", "zanzibar"} & {word for topic in classifier.topics_ for word in topic.words}
    assert b"zanzibar" not in to_bytes(classifier.model_)


def noise(size):
    """Texts of random words, with random labels."""
    random = np.random.default_rng(0)
    words = ["".join(letters) for letters in random.choice(list("abcdefghij"), (3000, 6))]
    return [" ".join(row) for row in random.choice(words, (size, 10))], random.integers(2, size=size)


def test_random_labels_get_an_estimate_at_chance():
    texts, labels = noise(1000)
    classifier = LDABoostClassifier().fit(texts, labels)
    assert classifier.score(texts, labels) > 0.85  # The topics have learned the labels by heart.
    assert classifier.held_out_.accuracy == pytest.approx(0.5, abs=0.1)


def test_near_copies_do_not_flatter_the_estimate():
    texts, labels = noise(300)
    copies = [f"{start} {text}" for text in texts for start in ("", "Re:", "Fwd:", "Re: Re:")]
    classifier = LDABoostClassifier().fit(copies, np.repeat(labels, 4))
    assert classifier.held_out_.accuracy < 0.7


@pytest.mark.parametrize("topic_model", [None, "passthrough"])
def test_a_much_repeated_text_counts_once(topic_model):
    texts, labels = documents(150, own=0.2)
    new = documents(100, own=0.2, seed=1)[0]
    once, often = (
        LDABoostClassifier(topic_model=topic_model).fit(
            texts + texts[:1] * copies, labels + labels[:1] * copies
        )
        for copies in (0, 1000)
    )
    assert np.abs(once.predict_proba(new) - often.predict_proba(new)).mean() < 0.02
