"""Short texts in several scripts, beside SVMs on character n-grams."""

from functools import partial
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score

from benchmarks.accuracy import OURS, TOOLS, measure
from benchmarks.corpora import SHORT, Split, names, splits
from benchmarks.peers import CharacterSVM
from benchmarks.tables import markdown, score

PEERS = {"SVM, characters": CharacterSVM, "SVM, words and characters": partial(CharacterSVM, words=True)}
RIVALS = {OURS: TOOLS[OURS], **PEERS}
PER_CLASS = 10
DRAWS = 3


def run(corpora: Path) -> str:
    scores, few_labels, times = [], [], []
    for name in (name for name in SHORT if name in names(corpora)):
        train, test = splits(corpora, name)
        results = {tool: measure(fit, train, test) for tool, fit in RIVALS.items()}
        ours = results[OURS]
        cells = [_accuracy_and_f1(test, result.predicted) for result in results.values()]
        scores.append((name, *cells, score(ours.calibration_error(test))))
        speedups = [ours.speedup(results[peer].training, results[peer].predicting) for peer in PEERS]
        times.append((name, *(result.seconds for result in results.values()), *speedups))
        few_labels.append((name, *map(score, _with_few_labels(train, test))))
    return "\n\n".join(
        [
            markdown(("all labels: accuracy / macro-F1", *RIVALS, "our calibration error"), scores),
            markdown((f"{PER_CLASS} labels a class: accuracy, mean of {DRAWS} draws", *RIVALS), few_labels),
            markdown(
                ("seconds to train / to predict", *RIVALS, *(f"times as fast as {peer}" for peer in PEERS)),
                times,
            ),
        ]
    )


def _accuracy_and_f1(test: Split, predicted: np.ndarray) -> str:
    macro_f1 = f1_score(test.labels, list(predicted), average="macro", zero_division=0)
    return f"{score(test.accuracy(predicted))} / {score(macro_f1)}"


def _with_few_labels(train: Split, test: Split) -> list[float]:
    """Each tool's mean accuracy on the same draws, with no unlabelled rows."""
    draws = [train.take(train.draw(PER_CLASS, seed)) for seed in range(DRAWS)]
    return [np.mean([test.accuracy(fit(few).predict(test)) for few in draws]) for fit in RIVALS.values()]
