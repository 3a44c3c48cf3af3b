"""The peers, from raw strings, on two threads. Chinese is cut by rjieba inside the timing."""

import re
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import rjieba
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC

from benchmarks.corpora import Split

_WORD = re.compile(r"\w+")


def spaced(split: Split) -> list[str]:
    return [" ".join(rjieba.cut(text)) for text in split.strings] if split.chinese else split.strings


def tfidf(split: Split, **settings: Any) -> TfidfVectorizer:
    return TfidfVectorizer(
        sublinear_tf=True, **({"token_pattern": r"\w+"} if split.chinese else {}), **settings
    )


class SVM:
    """TF-IDF and `LinearSVC`; for multi-label data, one against the rest with balanced class weights."""

    def __init__(self, train: Split, pairs: bool = False) -> None:
        self.binarizer = MultiLabelBinarizer() if train.multilabel else None
        learner = OneVsRestClassifier(LinearSVC(class_weight="balanced")) if self.binarizer else LinearSVC()
        self.pipeline = make_pipeline(tfidf(train, ngram_range=(1, 1 + pairs)), learner)
        self.pipeline.fit(
            spaced(train), self.binarizer.fit_transform(train.labels) if self.binarizer else train.labels
        )

    def predict(self, test: Split) -> Any:
        predicted = self.pipeline.predict(spaced(test))
        return self.binarizer.inverse_transform(predicted) if self.binarizer else predicted


class CharacterSVM:
    """TF-IDF of one to four characters inside words, perhaps with words and pairs too, and `LinearSVC`."""

    def __init__(self, train: Split, words: bool = False) -> None:
        features = TfidfVectorizer(sublinear_tf=True, analyzer="char_wb", ngram_range=(1, 4))
        if words:
            features = make_union(features, TfidfVectorizer(sublinear_tf=True, ngram_range=(1, 2)))
        self.pipeline = make_pipeline(features, LinearSVC()).fit(train.strings, train.labels)

    def predict(self, test: Split) -> Any:
        return self.pipeline.predict(test.strings)


class FastText:
    """fastText takes text that is already cut into words, so the caller can time `lines` apart."""

    EPOCHS = 50

    def __init__(self, lines: list[str], labels: list[Any], **settings: Any) -> None:
        import fasttext

        self.classes, numbers = np.unique(labels, return_inverse=True)
        rows = (f"__label__{number} {line}\n" for number, line in zip(numbers, lines, strict=True))
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "train.txt")
            path.write_text("".join(rows), encoding="utf-8")
            started = time.perf_counter()
            self.model = fasttext.train_supervised(
                str(path), epoch=self.EPOCHS, lr=1.0, thread=2, verbose=0, **settings
            )
            self.training_seconds = time.perf_counter() - started

    @staticmethod
    def lines(split: Split) -> list[str]:
        """Lower-cased words with spaces between them."""
        return [" ".join(_WORD.findall(text.lower())) for text in spaced(split)]

    def predict(self, lines: list[str]) -> Any:
        labels, _ = self.model.predict(lines)
        return self.classes[[int(label.removeprefix("__label__")) for (label,) in labels]]


def f1_scores(truth: list[Any], predicted: list[Any]) -> tuple[float, float]:
    """Micro-F1 and macro-F1 of sets of labels, over the labels that either side has."""
    binarizer = MultiLabelBinarizer().fit([*truth, *predicted])
    true, given = binarizer.transform(truth), binarizer.transform(predicted)
    return f1_score(true, given, average="micro"), f1_score(true, given, average="macro", zero_division=0)
