import random

import numpy as np
import pytest

from topicboost.corpus.copies import copy_groups
from topicboost.corpus.corpus import held_out_fifth
from topicboost.corpus.from_python import corpus_of

RANDOM = random.Random(0)
WORDS = ["".join(RANDOM.choices("abcdefghijklmnop", k=6)) for _ in range(600)]
TEXTS = [" ".join(RANDOM.choices(WORDS, k=14)) for _ in range(200)]


def groups(texts):
    return copy_groups(corpus_of(texts).parts.only())


@pytest.mark.parametrize(
    "form",
    [
        "Re: {text}",
        "{text} ref {n}",
        "{text} ref {n}7719",
        "{text}\n\nBest regards, {name}\nSent from my phone",
    ],
)
def test_near_copies_share_a_group(form):
    copies = [form.format(text=text, n=100 + n, name=WORDS[n][::-1]) for n, text in enumerate(TEXTS)]
    own, theirs = groups(TEXTS + copies).reshape(2, -1)
    assert (own == theirs).all() and sorted(own) == list(range(len(TEXTS)))


def test_a_template_filled_with_names_is_one_group():
    reply = "Dear {}, thank you for writing to us. We will answer within two working days."
    assert len(set(groups(TEXTS + [reply.format(word[::-1]) for word in WORDS[:300]])[200:])) == 1


def test_a_shared_footer_makes_no_copies():
    footer = " ".join(word.upper() + "z" for word in WORDS[:60])
    texts = [f"{text[:34]} {footer * (n % 2)}" for n, text in enumerate(TEXTS)]
    assert len(set(groups(texts))) == len(texts)


def test_texts_that_differ_in_their_one_telling_word_stay_apart():
    tasks = ["sort a list", "read a file", "parse a date", "start a thread"]
    texts = [f"How do I {task} in {name}" for task in tasks for name in ("C", "C++", "C#")]
    assert len(set(groups(texts))) == len(texts)


def test_a_chain_of_small_changes_is_not_one_group():
    assert np.bincount(groups([" ".join(WORDS[start : start + 20]) for start in range(300)])).max() < 30


def test_groups_do_not_depend_on_the_order_and_stay_on_one_side_of_a_split():
    texts = [*TEXTS, *(f"Re: {text}" for text in TEXTS), "", "?"]
    assert groups(texts).tolist() == groups(texts[::-1]).tolist()[::-1]
    held = held_out_fifth(corpus_of(texts, ["a"] * len(texts)).parts.only())
    assert held.any() and (held[:200] == held[200:400]).all()
