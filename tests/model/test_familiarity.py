from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.stats import betabinom

from topicboost import LDABoostClassifier, TopicBoostClassifier, load
from topicboost.model.change import UnfamiliarTally, _chance
from topicboost.model.vector_profile import VectorProfile

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
WORDS = np.random.default_rng(0).permutation([a + b + "n" for a in SYLLABLES for b in SYLLABLES])


def sample(n, seed, subjects=(0, 1, 2)):
    """Texts with a long tail of rare words: half of them of a subject, and half common to all."""
    random = np.random.default_rng(seed)
    labels = random.choice(subjects, n)
    ranks = np.exp(random.uniform(0, np.log(400), (n, 12))).astype(int)
    own = random.random((n, 12)) < 0.5
    return [" ".join(row) for row in WORDS[ranks + 400 * own * (labels[:, None] + 1)]], labels.tolist()


def tally_of(model, texts):
    tally = UnfamiliarTally(model.familiarity)
    tally.add(answer.unfamiliar for answer in model.answer(texts))
    return tally


def trained(kind):
    texts, labels = sample(900, 0)
    if kind == "LDABoost":
        return LDABoostClassifier().fit(texts, labels).model_
    if kind == "few labels":
        labels[30:] = [None] * 870
    if kind == "hard labels":
        first = TopicBoostClassifier().fit(texts[:30], labels[:30])
        for row in np.argsort(first.predict_proba(texts).max(axis=1))[90:]:
            labels[row] = None
    if kind == "multi-label":
        labels = [[str(label), "odd"] if label % 2 else [str(label)] for label in labels]
    if kind == "copies":
        texts, labels = texts * 3, labels * 3
    return TopicBoostClassifier().fit(texts, labels).model_


@pytest.mark.parametrize(
    "kind", ["all labels", "LDABoost", "few labels", "hard labels", "multi-label", "copies"]
)
def test_a_twentieth_of_familiar_texts_are_marked_and_a_new_subject_is_announced(kind):
    model = trained(kind)
    usual, new = sample(1_200, 1)[0], sample(300, 2, subjects=[3])[0]
    unchanged = tally_of(model, usual)
    assert 0.015 < unchanged.share < 0.09
    assert not unchanged.changed
    assert tally_of(model, new).share > 0.6
    assert tally_of(model, usual + new).changed


def test_marks_survive_the_file_and_do_not_depend_on_the_batch(tmp_path):
    (model := trained("all labels")).save(tmp_path / "model")
    texts = ["", " \n", "???", "qwerty asdf", *sample(100, 3, subjects=[0, 3])[0]]
    marks = [answer.unfamiliar for answer in model.answer(texts)]
    assert marks[:4] == [False, False, True, True]
    loaded = load(tmp_path / "model")
    assert [loaded.answer([text])[0].unfamiliar for text in texts] == marks


def test_a_model_that_cannot_know_marks_nothing():
    old = load(Path(__file__).parent / "saved" / "format1-topicboost.safetensors")
    for model in (old, TopicBoostClassifier().fit(*sample(12, 0)).model_):
        tally = tally_of(model, ["qwerty asdf"] * 100)
        assert (tally.unfamiliar, tally.expected, tally.changed) == (0, 0, False)


@pytest.mark.parametrize("labels", [range(20), [0] * 19 + [1], [0] * 10 + [2] * 4 + [3] * 6])
def test_no_centre_is_made_of_fewer_than_five_documents(labels):
    profile, held_out = VectorProfile.fit(np.eye(20, dtype=np.float32), np.array(labels))
    assert ((profile.centres > 0).sum(axis=1) >= 5).all()
    assert (held_out == 0).all()  # These vectors have nothing in common, so only its own could raise one.


@pytest.mark.parametrize(("found", "rows"), [(0, 0), (1, 1), (3, 10), (9, 100), (130, 1_000)])
def test_the_chance_of_an_excess_is_beta_binomial(found, rows):
    assert _chance(found, rows, 10, 199) == pytest.approx(betabinom.sf(found - 1, rows, 10, 190))


@pytest.mark.parametrize(
    ("found", "rows", "held_out", "changed"),
    [
        (0, 0, 1999, False),
        (2, 10, 1999, False),
        (7, 10, 1999, True),
        (8_000, 100_000, 1999, False),
        (150, 1_000, 1999, True),
        (150, 1_000, 39, False),
    ],
)
def test_a_change_must_be_large_and_beyond_chance(found, rows, held_out, changed):
    tally = UnfamiliarTally(SimpleNamespace(n_marked=(held_out + 1) // 20, n_held_out=held_out))
    tally.add(np.arange(rows) < found)
    assert tally.changed == changed
