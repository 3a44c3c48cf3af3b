"""Accuracy against the number of labels, with the rest of the training split unlabelled."""

from pathlib import Path

import numpy as np

from benchmarks.corpora import Split, names, splits
from benchmarks.peers import SVM
from benchmarks.tables import markdown, plot, score
from topicboost import TopicBoostClassifier

CORPORA = ("20news", "ag_news", "sogou", "bbc", "ohsumed", "reuters8")
PER_CLASS, DRAWS = (3, 10, 30, 100), 3
WAYS = ("with topics and unlabelled rows", "labelled rows only, no topics", "SVM, words")


def run(corpora: Path) -> str:
    chosen = [name for name in CORPORA if name in names(corpora)]
    rows = []
    with plot("few-labels", max(1, len(chosen)), 3) as axes:
        for panel, name in zip(axes, chosen, strict=False):
            train, test = splits(corpora, name)
            means = np.array(
                [
                    np.mean([_once(train, test, size, seed) for seed in range(DRAWS)], axis=0)
                    for size in PER_CLASS
                ]
            )
            rows.append((name, *(" / ".join(map(score, row)) for row in means)))
            for way, line in zip(WAYS, means.T, strict=True):
                panel.plot(PER_CLASS, line, marker="o", label=way)
            panel.set(title=name, xscale="log", xlabel="labels a class", ylabel="accuracy")
            panel.set_xticks(PER_CLASS)
    key = f"Test accuracy, mean of {DRAWS} draws: {' / '.join(WAYS)}."
    return f"{key}\n\n{markdown(('labels a class', *map(str, PER_CLASS)), rows)}"


def _once(train: Split, test: Split, per_class: int, seed: int) -> list[float]:
    rows = train.draw(per_class, seed)
    few = train.take(rows)
    with_all = TopicBoostClassifier().fit(train.fields, train.labels_of(rows))
    alone = TopicBoostClassifier().fit(few.fields, few.labels)
    return list(
        map(
            test.accuracy, (with_all.predict(test.fields), alone.predict(test.fields), SVM(few).predict(test))
        )
    )
