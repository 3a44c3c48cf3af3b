"""Accuracy with `pretrained="auto"`, from all labels down to none. Each text is encoded once."""

from pathlib import Path
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.corpora import Split, splits
from benchmarks.tables import markdown, score
from topicboost import TopicBoostClassifier
from topicboost.pretrained import open_encoder
from topicboost.text.documents import as_documents

NEEDS = ("clinc150", "stackoverflow", "russian_intents", "ag_news", "ohsumed")
PER_CLASS, DRAWS = 10, 3
_NAMED = ("clinc150", "stackoverflow", "ag_news")  # whose labels are words in the language of their texts


def ours(train: Split, labels: list[Any], test: Split, **settings: Any) -> float:
    classifier = TopicBoostClassifier(**{"pretrained": "auto"} | settings).fit(train.fields, labels)
    return test.accuracy(classifier.predict(test.fields))


def logistic(train: Split, test: Split) -> float:
    """The usual recipe, on the same vectors."""
    known, new = (as_documents(split.fields).openings() for split in (train, test))
    encoder = open_encoder("auto", known)
    head = LogisticRegression(C=100, max_iter=1_000).fit(encoder.encode(known), train.labels)
    return test.accuracy(head.predict(encoder.encode(new)))


def measure(name: str, train: Split, test: Split) -> dict[str, str]:
    draws = [train.draw(PER_CLASS, seed) for seed in range(DRAWS)]
    few = [train.take(rows) for rows in draws]
    pooled = [train.labels_of(rows) for rows in draws]
    accuracies = {
        "all labels": [ours(train, train.labels, test)],
        "all labels: logistic regression on the vectors": [logistic(train, test)],
        "ten labels a class": [ours(own, own.labels, test) for own in few],
        "ten labels a class: logistic regression on the vectors": [logistic(own, test) for own in few],
        "ten, and the rest unlabelled": [ours(train, labels, test) for labels in pooled],
        "the same, distilled": [ours(train, labels, test, distil=True) for labels in pooled],
        "names only, and the rest unlabelled": [],
    }
    if name in _NAMED:
        categories = {label: [] for label in sorted(set(train.labels))}
        accuracies["names only, and the rest unlabelled"] = [
            ours(train, train.labels_of([]), test, categories=categories)
        ]
    return {row: score(np.mean(found)) if found else "" for row, found in accuracies.items()}


def run(corpora: Path) -> str:
    columns = [measure(name, *splits(corpora, name)) for name in NEEDS]
    return markdown(["accuracy", *NEEDS], ([row, *(own[row] for own in columns)] for row in columns[0]))
