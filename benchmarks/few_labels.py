"""Accuracy against the number of labels, with the rest of the training split unlabelled."""

from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.naive_bayes import ComplementNB
from sklearn.svm import LinearSVC

from benchmarks.corpora import Split, names, splits
from benchmarks.peers import spaced, tfidf
from benchmarks.tables import markdown, plot, score
from topicboost import TopicBoostClassifier

CORPORA = ("20news", "ag_news", "ohsumed", "reuters8")
PER_CLASS = (3, 10, 100)
DRAWS = 3
WITH_POOL = ("topicboost", "self-trained ComplementNB")
WITHOUT_POOL = ("topicboost, labelled rows only", "SVM, labelled rows only")
# The best of four set-ups on the unlabelled training rows of 20news, ag_news and ohsumed.
SMOOTHING = 0.3
ROUNDS = 10


class Peers:
    """The peers' predictions for the test split. Nothing is timed, so the words are counted only once."""

    def __init__(self, train: Split, test: Split) -> None:
        counter = CountVectorizer(token_pattern=tfidf(train).token_pattern)
        self.train, self.test = counter.fit_transform(spaced(train)), counter.transform(spaced(test))
        self.classes, self.labels = np.unique(train.labels, return_inverse=True)
        self.whole_train, self.whole_test = self._tfidf(self.train, min_df=2)

    def svm(self, rows: list[int]) -> np.ndarray:
        train, test = self._tfidf(self.train[rows], min_df=1)
        return self.classes[LinearSVC().fit(train, self.labels[rows]).predict(test)]

    def self_trained(self, rows: list[int]) -> np.ndarray:
        """Fit to the labelled rows; then, each round, label all the others and fit to everything."""
        model = ComplementNB(alpha=SMOOTHING).fit(self.whole_train[rows], self.labels[rows])
        for _ in range(ROUNDS):
            guesses = model.predict(self.whole_train)
            guesses[rows] = self.labels[rows]
            model.fit(self.whole_train, guesses)
        return self.classes[model.predict(self.whole_test)]

    def _tfidf(self, counts, min_df: int) -> tuple:
        """What a `TfidfVectorizer` fitted to these documents gives for them and for the test split."""
        known = np.flatnonzero(np.bincount(counts.indices) >= min_df)
        weighting = TfidfTransformer(sublinear_tf=True).fit(counts[:, known])
        return weighting.transform(counts[:, known]), weighting.transform(self.test[:, known])


def run(corpora: Path) -> str:
    chosen = [name for name in CORPORA if name in names(corpora)]
    with_pool, without_pool = [], []
    with plot("few-labels", max(1, len(chosen)), 2) as axes:
        for panel, name in zip(axes, chosen, strict=False):
            train, test = splits(corpora, name)
            peers = Peers(train, test)
            draws = [[_once(train, test, peers, size, seed) for size in PER_CLASS] for seed in range(DRAWS)]
            means = np.mean(draws, axis=0)
            with_pool.append((name, *(" / ".join(map(score, row)) for row in means[:, :2])))
            without_pool.append((name, *(" / ".join(map(score, row)) for row in means[:, 2:])))
            for tool, line in zip(WITH_POOL + WITHOUT_POOL, means.T, strict=True):
                panel.plot(PER_CLASS, line, marker="o", label=tool)
            panel.set(title=name, xscale="log", xlabel="labels a class", ylabel="accuracy")
            panel.set_xticks(PER_CLASS)
    header = ("labels a class", *map(str, PER_CLASS))
    return "\n\n".join(
        [
            f"Test accuracy with the unlabelled rows, mean of {DRAWS} draws: {' / '.join(WITH_POOL)}.",
            markdown(header, with_pool),
            "With the labelled rows only: topicboost / SVM, words.",
            markdown(header, without_pool),
        ]
    )


def _once(train: Split, test: Split, peers: Peers, per_class: int, seed: int) -> list[float]:
    rows = train.draw(per_class, seed)
    few = train.take(rows)
    predictions = (
        TopicBoostClassifier().fit(train.fields, train.labels_of(rows)).predict(test.fields),
        peers.self_trained(rows),
        TopicBoostClassifier().fit(few.fields, few.labels).predict(test.fields),
        peers.svm(rows),
    )
    return [test.accuracy(predicted) for predicted in predictions]
