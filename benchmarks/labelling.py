"""How good the finished file is after a few hundred answers, beside an SVM with uncertainty sampling."""

import json
import re
import tempfile
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from sklearn.svm import LinearSVC

from benchmarks.corpora import Split
from benchmarks.peers import tfidf
from benchmarks.tables import markdown, score
from topicboost import LabellingProject, read

NEEDS = ("ag_news", "stackoverflow", "20news")
RETRAININGS = 12  # The page retrains after every answer, which would take too long here.
PEER_GROWTH = 1.1  # After the given answers, each of the peer's batches adds a tenth.


def run(corpora: Path) -> str:
    return table(corpora, NEEDS, 300, None)


def table(corpora: Path, names: Sequence[str], answers: int, pretrained: str | None) -> str:
    warnings.filterwarnings("ignore", "The number of unique classes")  # The peer starts with a row a class.
    rows = []
    for name in names:
        train = Split.of(corpora / name / "train.jsonl.gz")
        ours, on_the_rest, estimate = simulate(train, answers, pretrained)
        curves = [list(_peer_curve(train, answers, ours, pairs)) for pairs in (False, True)]
        same = max(dict(curve)[answers] for curve in curves)
        to_match = min(curve[-1][0] for curve in curves)
        interval = f"{score(estimate.accuracy)} ({score(estimate.low)} to {score(estimate.high)})"
        sizes = f"{len(train.labels):,}", len(set(train.labels)), answers
        rows.append((name, *sizes, score(ours), score(same), f"{to_match:,}", interval, score(on_the_rest)))
    header = ["corpus", "rows", "categories", "answers", "topicboost", "SVM", "answers for the SVM to match"]
    return markdown([*header, "estimate shown", "true, on the other rows"], rows)


def write_unlabelled(split: Split, path: Path) -> Path:
    rows = (dict(zip(split.fields, texts, strict=True)) for texts in zip(*split.fields.values(), strict=True))
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def simulate(train: Split, answers: int, pretrained: str | None) -> tuple:
    """The accuracy of the final column, that of the model's part of it, and the estimate of the latter."""
    truth = np.array(train.labels, object)
    with tempfile.TemporaryDirectory() as folder:
        data = write_unlabelled(train, Path(folder, "rows.jsonl"))
        with LabellingProject(data, categories=sorted(set(truth)), pretrained=pretrained) as project:
            for answered in range(answers):
                if answered % (answers // RETRAININGS) == 0:
                    project.retrain()
                row = project.next_question().row
                project.label(row, truth[row])
            project.export(Path(folder, "final.jsonl"))
            estimate = project.status().estimate
        right = np.array(read(Path(folder, "final.jsonl"), label="label").labels, object) == truth
        by_model = np.array(read(Path(folder, "final.jsonl"), label="label_source").labels) == "model"
    return right.mean(), right[by_model].mean(), estimate


def _peer_curve(train: Split, answers: int, goal: float, pairs: bool) -> Iterator[tuple[int, float]]:
    """Its answers and accuracy until it has `answers` and reaches `goal`. Every answer is one that it chose.

    It starts from the categories' names, as rows, and asks about the rows with the smallest margin.
    """
    truth, names = np.array(train.labels, object), sorted(set(train.labels))
    texts = [*train.strings, *(re.sub(r"[\W_]+", " ", name) for name in names)]
    features = tfidf(train, ngram_range=(1, 1 + pairs), min_df=2).fit_transform(texts)
    targets = np.array([*truth, *names])
    known = np.arange(len(texts)) >= len(truth)
    ties = np.random.default_rng(0).random(len(texts))
    while True:
        used = np.flatnonzero(features[known].getnnz(axis=0))  # The others would get no weight.
        svm = LinearSVC(class_weight="balanced", random_state=0).fit(features[known][:, used], targets[known])
        scores = svm.decision_function(features[:, used])
        final = np.where(known, targets, svm.classes_[scores.argmax(axis=1)])[: len(truth)]
        count, accuracy = int(known.sum()) - len(names), float((final == truth).mean())
        yield count, accuracy
        if count >= answers and accuracy >= goal:
            return
        second, first = np.partition(scores, -2, axis=1)[:, -2:].T
        batch = answers // RETRAININGS if count < answers else int(count * (PEER_GROWTH - 1))
        known[np.lexsort((ties, np.where(known, np.inf, first - second)))[:batch]] = True
