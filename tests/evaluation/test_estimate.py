import json
import math

import numpy as np
import pytest
from corpus import documents, tagged

from topicboost import LDABoostClassifier, TopicBoostClassifier, load, suggest
from topicboost.evaluation.checks import Checks, PoolSample
from topicboost.evaluation.estimate import Estimate, describe
from topicboost.evaluation.extrapolation import extrapolate
from topicboost.evaluation.lottery import find_draw, tickets

NO_POOL = PoolSample(np.empty(0), 0)


def collection(seed, size=5_000):
    """The answers of a calibrated model that is about 80% right."""
    random = np.random.default_rng(seed)
    confidences = 0.25 + 0.75 * random.beta(1.1, 0.4, size)
    keys = random.integers(1, 2**64, size, np.uint64)
    truths = random.choice(4, size, p=[0.4, 0.3, 0.2, 0.1])
    return Checks(keys, confidences, random.random(size) < confidences, truths, np.ones(size))


def estimate_and_truth(everything, rows, pool=None):
    rows = np.unique(rows)
    others = np.delete(np.arange(len(everything.keys)), rows)
    pool = others if pool == "all" else pool
    checks = Checks(*(column[rows] for column in everything))
    given = NO_POOL if pool is None else PoolSample(everything.confidences[pool], len(pool))
    estimate = extrapolate(checks, given, checks.keys)[0]
    # The rows that it was not shown have luck of their own, which the estimate does not speak of.
    truth = everything.right if estimate.about == "unlabelled" else everything.confidences
    return estimate, truth[others].mean()


def hardest(everything, n):
    return np.argsort(everything.confidences)[: 3 * n : 3]


def drawn(everything, n):
    return np.argsort(tickets(everything.keys))[:n]


WAYS = {
    "at random": lambda everything: np.arange(300),
    "by suggest": lambda everything: [*range(60), *drawn(everything, 100), *hardest(everything, 300)],
    "with gaps": lambda everything: [*drawn(everything, 200)[::2], *hardest(everything, 600)[::2]],
}


@pytest.mark.parametrize("pool", [None, "all"])
@pytest.mark.parametrize("way", WAYS)
def test_the_interval_holds_the_accuracy_on_the_other_rows(way, pool, monkeypatch):
    # These answers come from one model, so there are no folds to allow for.
    monkeypatch.setattr("topicboost.evaluation.extrapolation.corrected", lambda accuracy, *_: (accuracy, 0))
    collections = [collection(seed) for seed in range(30)]
    results = [estimate_and_truth(rows, WAYS[way](rows), pool) for rows in collections]
    assert np.mean([estimate.low <= truth <= estimate.high for estimate, truth in results]) >= 0.85
    assert abs(np.mean([estimate.accuracy - truth for estimate, truth in results])) < 0.02
    assert np.median([estimate.high - estimate.low for estimate, _ in results]) < 0.16


def test_one_batch_among_many_random_labels_costs_about_a_point_and_little_precision():
    results = [
        estimate_and_truth(rows, [*range(2_000), *drawn(rows, 40), *hardest(rows, 75)])
        for rows in map(collection, range(30))
    ]
    assert abs(np.mean([estimate.accuracy - truth for estimate, truth in results])) < 0.015
    assert np.median([estimate.high - estimate.low for estimate, _ in results]) < 0.08


@pytest.mark.parametrize("pool", [None, "all"])
def test_the_interval_stays_narrow_when_every_answer_is_right(pool):
    everything = collection(0, 400)._replace(right=np.ones(400, bool))
    estimate, _ = estimate_and_truth(everything, [*drawn(everything, 23), *hardest(everything, 69)], pool)
    assert 0.88 < estimate.low < 0.98 < estimate.accuracy


def test_hard_rows_chosen_by_other_means_are_corrected_by_the_pool():
    everything = collection(0)
    estimate, truth = estimate_and_truth(everything, hardest(everything, 600), "all")
    assert everything.right[hardest(everything, 600)].mean() < truth - 0.2
    assert abs(estimate.accuracy - truth) < 0.08
    assert estimate.low < truth < estimate.high


def test_the_unfinished_part_of_a_batch_is_not_taken_for_the_pool():
    everything = collection(0)
    hard = hardest(everything, 300)
    estimate, truth = estimate_and_truth(
        everything, [*drawn(everything, 60), *hard[::2]], hard[1::2].tolist()
    )
    assert estimate.about == "collection"
    assert estimate.low < truth < estimate.high


def test_a_draw_is_found_where_there_is_one_and_hardly_ever_elsewhere():
    assert sum(find_draw(collection(seed, 200).keys) is not None for seed in range(500)) <= 3
    everything = collection(0)
    draw = find_draw(everything.keys[np.unique([*range(200), *drawn(everything, 25)])])
    assert draw.drawn == pytest.approx(25, abs=3)
    assert draw.population == pytest.approx(5_000, rel=0.5)


@pytest.mark.parametrize("with_pool", [False, True])
def test_the_estimate_holds_in_the_loop_through_python(with_pool):
    texts, truth = map(np.array, documents(1_500, own=0.2, length=10))
    labelled = np.arange(len(texts)) < 30
    for _ in range(3):
        labels = np.where(labelled, truth, None)
        rows = labelled | with_pool
        classifier = TopicBoostClassifier().fit(texts[rows], labels[rows])
        accuracy = classifier.score(texts[~labelled], truth[~labelled])
        labelled[[found.row for found in suggest(classifier, texts, labels, n=100)]] = True
    held_out, estimate = classifier.held_out_, classifier.held_out_.estimate
    assert estimate.low < accuracy < estimate.high
    assert (estimate.about, estimate.random >= 50) == ("unlabelled" if with_pool else "collection", True)
    assert held_out.accuracy == estimate.accuracy == pytest.approx(held_out.micro_f1)
    assert held_out.macro_f1 == pytest.approx(accuracy, abs=0.1)


@pytest.mark.parametrize("kind", [TopicBoostClassifier, LDABoostClassifier])
def test_one_row_a_class_gives_no_estimate(kind):
    classifier = kind().fit(documents(12)[0], range(12))
    assert classifier.held_out_.estimate is classifier.model_.about["estimate"] is None
    assert math.isnan(classifier.held_out_.accuracy)
    assert "no estimate" in describe(classifier.held_out_)[0]
    json.dumps(classifier.model_.about, allow_nan=False)


def test_names_alone_give_no_estimate():
    classifier = TopicBoostClassifier(categories={"garden": ["rose"], "space": ["comet"]})
    assert classifier.fit(documents()[0]).held_out_.estimate is None


def test_a_model_that_has_learned_nothing_says_so():
    texts, labels = documents(200, own=0)
    held_out = TopicBoostClassifier().fit(texts, [label == "space" for label in labels]).held_out_
    assert held_out.estimate.baseline == pytest.approx(2 / 3, abs=0.03)
    assert any("better than always giving the commonest label" in line for line in describe(held_out))


def test_a_much_repeated_text_does_not_sway_the_estimate():
    texts, labels = documents(150, own=0.1)
    replies = [f"Thank you, we have your message and will answer soon. Ref {10**7 + n}" for n in range(400)]
    plain = TopicBoostClassifier().fit(texts, labels).held_out_
    flooded = TopicBoostClassifier().fit(texts + replies, labels + ["space"] * 400).held_out_
    assert flooded.estimate.documents == 151
    assert flooded.accuracy == pytest.approx(plain.accuracy, abs=0.06)
    assert flooded.estimate.baseline < 0.4


def test_multi_label_data_gets_an_estimate_that_the_file_keeps(tmp_path, small_shards):
    classifier = TopicBoostClassifier().fit(*tagged(400))
    estimate = classifier.held_out_.estimate
    assert estimate.low < classifier.score(*tagged(400, seed=1)) <= estimate.high
    assert "micro-F1" in " ".join(describe(classifier.held_out_))
    classifier.save(tmp_path / "model")
    assert Estimate.from_json(load(tmp_path / "model").about["estimate"]) == estimate


@pytest.mark.parametrize("facts", [None, [], {"accuracy": 1.0}, dict.fromkeys(Estimate._fields, 0.5)])
def test_anything_else_in_a_file_is_no_estimate(facts):
    assert Estimate.from_json(facts) is None
