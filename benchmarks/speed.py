"""Latency, start-up, counting and model size; and small and large inputs of other shapes."""

import json
import pickle
import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from sklearn.feature_extraction.text import CountVectorizer

from benchmarks import generate
from benchmarks.accuracy import OURS, TOOLS
from benchmarks.corpora import Split, splits
from benchmarks.peers import SVM, FastText
from benchmarks.processes import measure, topicboost
from benchmarks.tables import markdown, score, timed
from topicboost import TopicBoostClassifier, Vectorizer, load

NEEDS = ("20news", "sogou")
SHORT = "The shuttle launch was delayed by bad weather over Florida"
SCRIPT = """
import json, pickle, sys
print(pickle.load(open(sys.argv[1], "rb")).predict([json.loads(line)["text"] for line in open(sys.argv[2])]))
"""


def run(corpora: Path) -> str:
    train, test = splits(corpora, "20news")
    with tempfile.TemporaryDirectory() as name:
        folder, sizes = Path(name), []
        for budget in ("3MB", None):
            classifier = TopicBoostClassifier(max_size=budget).fit(*train)
            classifier.save(path := folder / "20news.topicboost")
            sizes.append(
                (budget or "none", f"{path.stat().st_size / 1e6:.1f}", score(classifier.score(*test)))
            )
        interfaces = _interfaces(folder, path, train, test)
        cold = partial(topicboost, NUMBA_CACHE_DIR=str(folder / "cache"))
        command = (
            "train",
            Path(__file__).parents[1] / "examples" / "tickets.csv",
            "-o",
            folder / "tickets.topicboost",
        )
        compiling = cold(*command).seconds - cold(*command).seconds
    return "\n\n".join(
        [
            markdown(("work", "ours", "peer", "peer's time", "times as fast"), interfaces),
            f"The first `train` after installing spends {compiling:.1f} s compiling.",
            markdown(("`--max-size` on 20news", "MB", "test accuracy"), sizes[::-1]),
            "Seconds to train on so many documents / to predict as many, beside the words-only SVM.",
            markdown(
                ("documents", "ours", "SVM", "times as fast"), _shapes(train, splits(corpora, "sogou")[0])
            ),
        ]
    )


def _interfaces(folder: Path, path: Path, train: Split, test: Split) -> list[tuple[str, ...]]:
    model, svm = load(path), SVM(train).pipeline
    few = train.take(range(200))  # Its latency does not depend on how much it was trained on.
    fasttext = FastText(FastText.lines(few), few.labels).model
    (folder / "svm.pickle").write_bytes(pickle.dumps(svm))
    ten = folder / "ten.jsonl"
    ten.write_text("".join(json.dumps({"text": text}) + "\n" for text in test.strings[:10]))

    def latency(work: Callable[[], Any]) -> float:
        return min(timeit.repeat(work, number=1_000, repeat=3)) / 1_000

    def row(work: str, ours: float, peer: str, theirs: float) -> tuple[str, ...]:
        unit, scale = ("µs", 1e6) if ours < 1e-3 else ("ms", 1e3)
        return (
            work,
            f"{ours * scale:,.0f} {unit}",
            peer,
            f"{theirs * scale:,.0f} {unit}",
            f"{theirs / ours:.1f}×",
        )

    one, strings = latency(lambda: model.predict([SHORT])), train.strings
    return [
        row("predict one short text", one, "SVM, words", latency(lambda: svm.predict([SHORT]))),
        row("the same", one, "fastText", latency(lambda: fasttext.predict([SHORT.lower()]))),
        row(
            "`topicboost predict` on ten rows, whole process",
            min(topicboost("predict", path, ten).seconds for _ in range(5)),
            "a script that unpickles the SVM",
            min(measure("-c", SCRIPT, folder / "svm.pickle", ten).seconds for _ in range(5)),
        ),
        row(
            "`Vectorizer` on 20news",
            timed(lambda: Vectorizer().fit_transform(strings))[1],
            "`CountVectorizer`",
            timed(lambda: CountVectorizer().fit_transform(strings))[1],
        ),
    ]


def _shapes(english: Split, chinese: Split) -> list[tuple[str, ...]]:
    def generated(count: int, n_labels: int, in_chinese: bool = False) -> Split:
        texts, labels = zip(*generate.documents(count, n_labels, chinese=in_chinese), strict=True)
        return Split({"text": list(texts)}, list(labels))

    cases = {
        "200 of 20news": english.take(range(200)),
        "200 of sogou": chinese.take(range(200)),
        "10,000 generated, 2 labels": generated(10_000, 2),
        "100,000 generated, 2 labels": generated(100_000, 2),
        "100,000 generated in Han characters, 2 labels": generated(100_000, 2, True),
        "10,000 generated, 600 labels": generated(10_000, 600),
    }
    rows = []
    for name, data in cases.items():
        times = []
        for fit in (TOOLS[OURS], SVM):
            model, training = timed(partial(fit, data))
            times.append((training, timed(partial(model.predict, data), 0.3)[1]))
        ratios = " / ".join(f"{theirs / ours:.1f}×" for ours, theirs in zip(*times, strict=True))
        rows.append((name, *(f"{training:.2f} / {predicting:.3f}" for training, predicting in times), ratios))
    return rows
