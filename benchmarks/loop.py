"""How true the estimate stays while `suggest` chooses the labels, and what that gains over random choice."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.corpora import Split, splits
from benchmarks.tables import markdown, score
from topicboost import TopicBoostClassifier, suggest
from topicboost.corpus.from_python import corpus_of

NEEDS = ("stackoverflow", "ag_news", "20news", "russian_intents")
ROWS, FIRST, BATCHES, BATCH, DRAWS = 5_000, 60, 4, 100, 5


class Step(NamedTuple):
    """One model of the loop."""

    truth: float  # its accuracy on the rows without a label
    estimate: float
    low: float
    high: float


class Collection:
    """Rows whose labels are known, and are handed out on request."""

    def __init__(self, rows: Split) -> None:
        self.rows = rows
        self.corpus = corpus_of(rows.fields)  # Relabelling keeps the topics, which saves most of the time.

    def fit(self, labelled: list[int], pool: bool) -> TopicBoostClassifier:
        if not pool:
            return TopicBoostClassifier().fit(*self.rows.take(labelled))
        labels = [label and (label,) for label in self.rows.labels_of(labelled)]
        return TopicBoostClassifier()._fit_corpus(self.corpus.relabelled(labels))

    def judge(self, classifier: TopicBoostClassifier, labelled: list[int]) -> Step:
        others = self.rows.take(np.setdiff1d(range(len(self.rows.labels)), labelled))
        estimate = classifier.held_out_.estimate
        return Step(others.accuracy(classifier.predict(others.fields)), *(estimate or [np.nan] * 3)[:3])


def run(corpora: Path) -> str:
    estimates, gains = [], []
    for name in NEEDS:
        train, test = splits(corpora, name)
        by_pool: dict[bool, list[tuple[list[Step], list[float]]]] = {False: [], True: []}
        for seed in range(DRAWS):
            collection = Collection(
                train.take(np.random.default_rng(seed).permutation(len(train.labels))[:ROWS])
            )
            for pool, draws in by_pool.items():
                draws.append(_loop(collection, test, pool))
        for pool, draws in by_pool.items():
            steps, accuracies = zip(*draws, strict=True)
            given = "yes" if pool else "no"
            estimates.append((name, given, *_estimate_figures(steps)))
            gains.append((name, given, *_gain_figures(accuracies)))
    about_estimates = ("truth", "mean error", "mean absolute error", "width", "holds the truth, all steps")
    about_gains = ("`suggest`", "random", "points", "points on the test split")
    return "\n\n".join(
        [
            f"From {FIRST} random labels and {BATCHES} batches of {BATCH} among {ROWS:,} rows, "
            f"{DRAWS} draws. The truth is the accuracy on the rows still unlabelled. Errors and the "
            "interval's width are in points, at the last step.",
            markdown(("corpus", "pool given", *about_estimates), estimates),
            "The accuracy on the rows still unlabelled at the last step, beside as many random labels.",
            markdown(("corpus", "pool given", *about_gains), gains),
        ]
    )


def _loop(collection: Collection, test: Split, pool: bool) -> tuple[list[Step], list[float]]:
    """The steps; and the last accuracy, by `suggest` and at random, on the other rows and on `test`."""
    rows, labelled, steps = collection.rows, list(range(FIRST)), []
    for batch in range(BATCHES + 1):
        classifier = collection.fit(labelled, pool)
        steps.append(collection.judge(classifier, labelled))
        if batch < BATCHES:
            labelled += [
                found.row for found in suggest(classifier, rows.fields, rows.labels_of(labelled), n=BATCH)
            ]
    at_random = list(range(len(labelled)))
    control = collection.fit(at_random, pool)
    on_test = [test.accuracy(model.predict(test.fields)) for model in (classifier, control)]
    return steps, [steps[-1].truth, collection.judge(control, at_random).truth, *on_test]


def _estimate_figures(draws: Iterable[list[Step]]) -> list[str]:
    truth, estimate, low, high = np.array(list(draws)).transpose(2, 0, 1)
    errors, holds = 100 * (estimate - truth)[:, -1], (low <= truth) & (truth <= high)
    return [
        score(truth[:, -1].mean()),
        f"{errors.mean():+.1f}",
        f"{np.abs(errors).mean():.1f}",
        f"{100 * (high - low)[:, -1].mean():.1f}",
        f"{holds.sum()} of {np.isfinite(estimate).sum()}",
    ]


def _gain_figures(draws: Iterable[list[float]]) -> list[str]:
    chosen, random, chosen_on_test, random_on_test = np.mean(list(draws), axis=0)
    gains = chosen - random, chosen_on_test - random_on_test
    return [score(chosen), score(random), *(f"{100 * gain:+.1f}" for gain in gains)]
