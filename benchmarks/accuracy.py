"""Accuracy and time with all labels, on the corpora of longer texts."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.corpora import Split, long_names, splits
from benchmarks.peers import SVM, f1_scores
from benchmarks.tables import markdown, plot, score, timed
from topicboost import LDABoostClassifier, TopicBoostClassifier, evaluate

OURS = "topicboost"
LDABOOST = "LDABoost"
WORDS = "SVM, words"
PAIRS = "SVM, words and pairs"
WARM_UP_ROWS = 300


class Ours:
    """One of our classifiers, called as the peers are."""

    def __init__(self, kind: Any, train: Split) -> None:
        self.classifier = kind().fit(train.fields, train.labels)

    def predict(self, test: Split) -> Any:
        return self.classifier.predict(test.fields)


TOOLS: dict[str, Callable[[Split], Any]] = {
    OURS: partial(Ours, TopicBoostClassifier),
    LDABOOST: partial(Ours, LDABoostClassifier),
    WORDS: SVM,
    PAIRS: partial(SVM, pairs=True),
}


class Measurement(NamedTuple):
    model: Any
    predicted: Any
    training: float
    predicting: float

    @property
    def seconds(self) -> str:
        return f"{self.training:.2f} / {self.predicting:.3f}"

    def speedup(self, training: float, predicting: float) -> str:
        """How many times as fast as a peer that takes these times."""
        return f"{training / self.training:.1f}× / {predicting / self.predicting:.1f}×"

    def calibration_error(self, test: Split) -> float:
        return evaluate(self.model.classifier, test.fields, test.labels).calibration_error


def measure(fit: Callable[[Split], Any], train: Split, test: Split) -> Measurement:
    """Train and predict. A small run comes first, so that loading libraries and kernels is not timed."""
    few = train.take(range(min(WARM_UP_ROWS, len(train.labels))))
    fit(few).predict(few)
    model, training = timed(partial(fit, train))
    predicted, predicting = timed(partial(model.predict, test), 0.3)
    return Measurement(model, predicted, training, predicting)


def run(corpora: Path) -> str:
    accuracies, multilabel, times, points = [], [], [], {}
    for name in long_names(corpora):
        train, test = splits(corpora, name)
        if train.multilabel:
            for tool in (OURS, WORDS):
                result = measure(TOOLS[tool], train, test)
                multilabel.append(
                    (name, tool, *map(score, f1_scores(test.labels, result.predicted)), result.seconds)
                )
            continue
        results = {tool: measure(fit, train, test) for tool, fit in TOOLS.items()}
        ours = results[OURS]
        accuracy = {tool: test.accuracy(result.predicted) for tool, result in results.items()}
        accuracies.append((name, *map(score, accuracy.values()), score(ours.calibration_error(test))))
        speedups = [ours.speedup(results[peer].training, results[peer].predicting) for peer in (WORDS, PAIRS)]
        times.append((name, *(result.seconds for result in results.values()), *speedups))
        points[name] = {tool: (result.training, accuracy[tool]) for tool, result in results.items()}
    _draw(points)
    seconds = "seconds to train / to predict"
    return "\n\n".join(
        [
            markdown(("test accuracy", *TOOLS, "our calibration error"), accuracies),
            markdown(("multi-label", "tool", "micro-F1", "macro-F1", seconds), multilabel),
            markdown((seconds, *TOOLS, f"times as fast as {WORDS}", f"as {PAIRS}"), times),
        ]
    )


def _draw(points: dict[str, dict[str, tuple[float, float]]]) -> None:
    with plot("accuracy-time", len(points), min(4, len(points))) as axes:
        for panel, (name, tools) in zip(axes, points.items(), strict=True):
            for (tool, point), marker in zip(tools.items(), "*Dos", strict=True):
                panel.scatter(*point, label=tool, marker=marker, s=220 if tool == OURS else 50)
            panel.set(
                title=name, xscale="log", xlabel="seconds to train", ylabel="accuracy", xlim=(0.05, 100)
            )
            panel.margins(y=0.12)
