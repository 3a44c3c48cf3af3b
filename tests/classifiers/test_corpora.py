"""The floors on public corpora. Timings belong to the benchmarks."""

import numpy as np
import pytest

from benchmarks.corpora import splits
from topicboost import LDABoostClassifier, TopicBoostClassifier, audit, evaluate

FLOORS = {
    "20news": 0.880,
    "reuters8": 0.979,
    "reuters52": 0.956,
    "ohsumed": 0.728,
    "bbc": 0.980,
    "ag_news": 0.893,
    "sogou": 0.920,
    "fudan": 0.950,
    "clinc150": 0.928,
    "stackoverflow": 0.910,
    "mr": 0.788,
    "russian_intents": 0.767,
    "livedoor_titles": 0.872,
    "wisesight": 0.701,
    "thucnews_titles": 0.878,
}


@pytest.mark.parametrize(("name", "floor"), FLOORS.items())
def test_accuracy_and_calibration(shared, name, floor):
    train, test = splits(shared / "corpora", name)
    found = TopicBoostClassifier().fit(*train)
    assert found.score(*test) >= floor
    assert evaluate(found, *test).calibration_error <= 0.05


@pytest.mark.parametrize(
    ("name", "floor"), [("20news", 0.72), ("reuters8", 0.95), ("bbc", 0.96), ("sogou", 0.84)]
)
def test_ldaboost(shared, name, floor):
    train, test = splits(shared / "corpora", name)
    assert LDABoostClassifier().fit(*train).score(*test) >= floor


def test_multilabel(shared):
    train, test = splits(shared / "corpora", "reuters90")
    found = evaluate(TopicBoostClassifier().fit(*train), *test)
    assert found.micro_f1 >= 0.885
    assert found.macro_f1 >= 0.52


@pytest.mark.parametrize(
    ("name", "floor"),
    [("20news", 0.76), ("ag_news", 0.82), ("sogou", 0.82), ("bbc", 0.96), ("ohsumed", 0.44)],
)
def test_ten_labels_a_class(shared, name, floor):
    train, test = splits(shared / "corpora", name)
    fits = (
        TopicBoostClassifier().fit(train.fields, train.labels_of(train.draw(10, seed))) for seed in range(3)
    )
    assert np.mean([fit.score(*test) for fit in fits]) >= floor


@pytest.mark.parametrize("name", ["20news", "sogou"])
def test_audit_finds_changed_labels(shared, name):
    train, _ = splits(shared / "corpora", name)
    labels, changed = train.mislabelled(seed=1)
    rows = [suspect.row for suspect in audit(train.fields, labels, n=len(changed))]
    assert np.isin(changed, rows[: len(changed)]).mean() >= 0.8
