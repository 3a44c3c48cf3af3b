"""Accuracy and time with all labels, on every corpus."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.corpora import Split, names, splits
from benchmarks.peers import SVM, FastText, f1_scores
from benchmarks.tables import markdown, plot, score, timed
from topicboost import LDABoostClassifier, TopicBoostClassifier, evaluate

OURS, LDABOOST, WORDS, PAIRS, FASTTEXT = (
    "topicboost",
    "LDABoost",
    "SVM, words",
    "SVM, words and pairs",
    "fastText",
)


class Ours:
    def __init__(self, kind: Any, train: Split) -> None:
        self.classifier = kind().fit(train.fields, train.labels)

    def predict(self, test: Split) -> Any:
        return self.classifier.predict(test.fields)


TOOLS: dict[str, Callable[[Split], Any]] = {
    OURS: partial(Ours, TopicBoostClassifier),
    LDABOOST: partial(Ours, LDABoostClassifier),
    WORDS: SVM,
    PAIRS: partial(SVM, pairs=True),
    FASTTEXT: FastText,
}


class Result(NamedTuple):
    accuracy: float
    training: float
    predicting: float


def run(corpora: Path) -> str:
    results: dict[str, dict[str, Result]] = {}
    calibration, several = {}, []
    for name in names(corpora):
        train, test = splits(corpora, name)
        for tool, fit in TOOLS.items():
            if train.multilabel and tool not in (OURS, WORDS):
                continue
            if tool in (OURS, LDABOOST):  # Compiling, and loading rjieba, are not timed.
                fit(train.take(range(300))).predict(test.take(range(10)))
            model, training = timed(partial(fit, train), 3.0)
            predicted, predicting = timed(partial(model.predict, test), 1.0)
            if train.multilabel:
                scores = map(score, f1_scores(test.labels, predicted))
                several.append((name, tool, *scores, f"{training:.2f}", f"{predicting:.3f}"))
                continue
            results.setdefault(name, {})[tool] = Result(test.accuracy(predicted), training, predicting)
            if tool == OURS:
                calibration[name] = evaluate(model.classifier, test.fields, test.labels).calibration_error
    _draw(results)
    accuracies = [
        (name, *(score(own.accuracy) for own in row.values()), score(calibration[name]))
        for name, row in results.items()
    ]
    seconds = [
        (name, *(f"{own.training:.2f} / {own.predicting:.3f}" for own in row.values()))
        for name, row in results.items()
    ]
    ratios = [
        (
            name,
            *(f"{row[peer].training / row[OURS].training:.1f}×" for peer in (WORDS, PAIRS, FASTTEXT)),
            f"{min(row[WORDS].predicting, row[FASTTEXT].predicting) / row[OURS].predicting:.1f}×",
        )
        for name, row in results.items()
    ]
    return "\n\n".join(
        [
            markdown(("test accuracy", *TOOLS, "our calibration error"), accuracies),
            markdown(
                ("multi-label", "tool", "micro-F1", "macro-F1", "seconds to train", "to predict"), several
            ),
            markdown(("seconds to train / to predict", *TOOLS), seconds),
            markdown(
                (
                    "times as fast",
                    f"train: {WORDS}",
                    f"train: {PAIRS}",
                    f"train: {FASTTEXT}",
                    "predict: the faster peer",
                ),
                ratios,
            ),
        ]
    )


def _draw(results: dict[str, dict[str, Result]]) -> None:
    with plot("accuracy-time", len(results), min(3, len(results))) as axes:
        for panel, (name, row) in zip(axes, results.items(), strict=True):
            for (tool, own), marker in zip(row.items(), "*Dos^", strict=True):
                panel.scatter(
                    own.training, own.accuracy, label=tool, marker=marker, s=220 if tool == OURS else 50
                )
            panel.set(
                title=name, xscale="log", xlabel="seconds to train", ylabel="accuracy", xlim=(0.05, 100)
            )
            panel.margins(y=0.12)
