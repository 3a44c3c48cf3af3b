"""Text that is not about topics, or is short and has many labels: five-fold cross-validation."""

from pathlib import Path

import numpy as np
from sklearn.model_selection import KFold

from benchmarks.accuracy import OURS, PAIRS, TOOLS, WORDS
from benchmarks.corpora import Split
from benchmarks.peers import f1_scores
from benchmarks.tables import markdown, score

FILES = ("waimai_10k.csv", "sms.tsv", "cooking.valid")


def run(corpora: Path) -> str:
    """The files are looked for in the folder `files` beside the corpora."""
    rows = []
    for path in filter(Path.exists, (corpora.parent / "files" / name for name in FILES)):
        data, cells = Split.of(path), []
        for tool in (OURS, WORDS, PAIRS):
            scores = []
            for training, validation in KFold(5, shuffle=True, random_state=0).split(data.labels):
                test = data.take(validation)
                predicted = TOOLS[tool](data.take(training)).predict(test)
                scores.append(
                    f1_scores(test.labels, predicted) if data.multilabel else [test.accuracy(predicted)]
                )
            cells.append(" / ".join(map(score, np.mean(scores, axis=0))))
        rows.append((path.name, "micro-F1 / macro-F1" if data.multilabel else "accuracy", *cells))
    return markdown(("file", "measure", OURS, WORDS, PAIRS), rows)
