"""The LDABoost paper's Tables 2 and 3 and Figures 10 and 11, and what each of its steps contributes."""

import warnings
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.ensemble import AdaBoostClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import precision_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline

from benchmarks.accuracy import OURS, TOOLS, Ours
from benchmarks.corpora import Split, names, splits
from benchmarks.peers import SVM, spaced, tfidf
from benchmarks.tables import markdown, plot, score, timed
from topicboost import LDABoostClassifier

NEWS_GROUPS = {
    "religion": ("alt.atheism", "soc.religion", "talk.religion"),
    "computers": ("comp.",),
    "for sale": ("misc.",),
    "recreation": ("rec.",),
    "science": ("sci.",),
    "politics": ("talk.politics",),
}
SOGOU_CLASSES = ("culture", "education", "finance", "health", "it", "military")
SIZES, SEEDS = (500, 1_000, 2_000, 4_000, 8_000), 3


class OnWords:
    def __init__(self, learner: Any, words: int | None, train: Split, **settings: Any) -> None:
        vectorizer = tfidf(train, max_features=words).set_params(**settings)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            self.pipeline = make_pipeline(vectorizer, learner()).fit(spaced(train), train.labels)

    def predict(self, test: Split) -> Any:
        return self.pipeline.predict(spaced(test))


def variant(**settings: Any) -> Any:
    return partial(Ours, partial(LDABoostClassifier, **settings))


METHODS = {
    "naive Bayes": partial(OnWords, MultinomialNB, None, use_idf=False, norm=None, sublinear_tf=False),
    "neural network": partial(OnWords, partial(MLPClassifier, (64,), max_iter=10, random_state=0), 20_000),
    "SVM": SVM,
    "AdaBoost": partial(OnWords, partial(AdaBoostClassifier, n_estimators=200, random_state=0), 2_000),
    "LDABoost": variant(),
    "LDABoost.1": variant(topic_model="passthrough"),
    "LDABoost.2": variant(combine="adaboost"),
    "topicboost's default": TOOLS[OURS],
}
ABLATIONS = {
    "all steps": {},
    "no topic selection": {"select_topics": False},
    "no levels": {"levels": False},
    "no severity": {"severity": False},
    "one learner": {"n_learners": 1},
}


def run(corpora: Path) -> str:
    languages = {
        "English (20news)": tuple(map(_grouped, splits(corpora, "20news"))),
        "Chinese (sogou)": tuple(map(_six_classes, splits(corpora, "sogou"))),
    }
    tables = []
    with plot("ldaboost-time", 2) as by_time, plot("ldaboost-size", 2) as by_size:
        for (language, (train, test)), *panels in zip(languages.items(), by_time, by_size, strict=True):
            classes, rows = sorted(set(test.labels)), []
            for method, fit in METHODS.items():
                fit(train.take(range(200)))
                runs = [
                    _once(fit, train.take(range(min(size, len(train.labels)))), test, classes)
                    for size in SIZES
                ]
                seconds, precisions = (np.array(column) for column in zip(*runs, strict=True))
                means = precisions.mean(axis=1)
                rows.append(
                    (
                        method,
                        *map(score, precisions[-1]),
                        score(means[-1]),
                        score(means[2]),
                        f"{seconds[-1]:.1f}",
                    )
                )
                for panel, line in zip(panels, (seconds, means), strict=True):
                    panel.plot(SIZES, line, marker="o", markersize=3, label=method)
            panels[0].set(yscale="log", ylabel="seconds to train and test")
            panels[1].set(ylabel="mean precision")
            for panel in panels:
                panel.set(title=language, xscale="log", xlabel="training documents")
                panel.set_xticks(SIZES)
            tables.append(markdown((language, *classes, "mean", f"mean from {SIZES[2]:,}", "seconds"), rows))
    return "\n\n".join([*tables, _ablations(corpora)])


def _once(fit: Any, train: Split, test: Split, classes: list[str]) -> tuple[float, np.ndarray]:
    predicted, seconds = timed(lambda: fit(train).predict(test), 0)
    return seconds, precision_score(
        test.labels, list(predicted), labels=classes, average=None, zero_division=0
    )


def _grouped(split: Split) -> Split:
    groups = [
        next(name for name, starts in NEWS_GROUPS.items() if label.startswith(starts))
        for label in split.labels
    ]
    return Split(split.fields, groups)


def _six_classes(split: Split) -> Split:
    return split.take(row for row, label in enumerate(split.labels) if label in SOGOU_CLASSES)


def _ablations(corpora: Path) -> str:
    rows = []
    for name in (name for name in ("20news", "sogou", "reuters8", "ohsumed") if name in names(corpora)):
        train, test = splits(corpora, name)
        accuracies = [
            [
                LDABoostClassifier(random_state=seed, **settings).fit(*train).score(*test)
                for seed in range(SEEDS)
            ]
            for settings in ABLATIONS.values()
        ]
        rows.append((name, *(f"{score(np.mean(own))} ± {score(np.std(own, ddof=1))}" for own in accuracies)))
    return markdown((f"accuracy ± s.d. of {SEEDS} seeds", *ABLATIONS), rows)
