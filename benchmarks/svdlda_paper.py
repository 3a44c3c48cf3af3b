"""The SVD-LDA paper's Figure 5, without the luck of the seed, on clean text and on text with noise added."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import confusion_matrix

from benchmarks.claims import Interval, accuracy, lead
from benchmarks.corpora import splits
from benchmarks.tables import markdown, plot, score
from topicboost import PLSA, SVDLDA
from topicboost.parallel.shards import Shards
from topicboost.parallel.threads import thread_map
from topicboost.topics.svd import singular_vectors
from topicboost.topics.svdlda import clean

NEEDS = ("20news",)
GROUPS = ("comp.graphics", "misc.forsale", "rec.sport.baseball", "sci.space", "talk.politics.guns")
RANKS, WORDS = (100, 300, 500, 700, 900), 3_000
RUNS = 4
STARTS = 10  # About half of all random starts find the five groups, so all ten seldom fail.
SWEEPS = 100
LIKELIEST, FROM_LABELS, NOISY = f"likeliest of {STARTS} starts", "from the labels", "noisy, from the labels"

# The method that is claimed to lead, the one that it leads, and by how many points where the paper says.
CLAIMS = (
    ("L = 700", "LDA", 0.71),
    ("L = 700", "PLSA", 1.89),
    ("LDA", "L = 100", 0),
    ("PLSA", "L = 100", 0),
    ("LDA", "L = 300", 0),
    ("PLSA", "L = 300", 0),
    ("L = 500", "PLSA", 0),
    ("L = 700", "L = 900", 0),
)


class Task(NamedTuple):
    train: csr_array
    test: csr_array
    train_classes: np.ndarray
    test_classes: np.ndarray


def run(corpora: Path) -> str:
    task = read_task(corpora)
    noisy = task._replace(train=_noisy(task.train), test=_noisy(task.test))
    on_clean = _methods(task.train)
    results = {
        LIKELIEST: _predictions(task, on_clean, from_labels=False),
        FROM_LABELS: _predictions(task, on_clean, from_labels=True),
        NOISY: _predictions(noisy, _methods(noisy.train), from_labels=True),
    }
    truth = task.test_classes

    def gap(protocol: str, first: str, second: str) -> Interval:
        return lead(truth, results[protocol][first], results[protocol][second], accuracy)

    claims = []
    for first, second, claimed in CLAIMS:
        gaps = [gap(protocol, first, second) for protocol in (LIKELIEST, FROM_LABELS)]
        size = f" by {claimed} points" if claimed else ""
        claims.append((f"{first} beats {second}{size}", *(f"{own}: {own.verdict(claimed)}" for own in gaps)))
    in_noise = gap(NOISY, "L = 700", "LDA")
    claims.append(("L = 700 beats LDA on noisy text", "", f"{in_noise}: {in_noise.verdict()}"))

    over_lda = {protocol: {name: gap(protocol, name, "LDA") for name in on_clean} for protocol in results}
    rows = [[name] for name in on_clean]
    for protocol, by_method in results.items():
        for row, (name, predicted) in zip(rows, by_method.items(), strict=True):
            difference = "" if name == "LDA" else f" ({over_lda[protocol][name]})"
            row.append(score(accuracy(truth, predicted)) + difference)
    _draw(over_lda)
    return "\n\n".join(
        [
            markdown(("the paper claims", f"points, {LIKELIEST}", f"points, {FROM_LABELS}"), claims),
            markdown(("accuracy (points over LDA)", *results), rows),
        ]
    )


def read_task(corpora: Path) -> Task:
    train, test = (
        split.take(row for row, label in enumerate(split.labels) if label in GROUPS)
        for split in splits(corpora, "20news")
    )
    words = CountVectorizer(
        stop_words="english", max_df=0.3, max_features=WORDS, token_pattern=r"\b[a-z]{2,}\b", dtype=np.float32
    )
    counts = csr_array(words.fit_transform(train.strings)), csr_array(words.transform(test.strings))
    return Task(*counts, *(np.searchsorted(GROUPS, split.labels).astype(np.int32) for split in (train, test)))


def classify(model: Any, task: Task) -> np.ndarray:
    """Pair topics with groups on the training split, and give each test document its main topic's group."""
    main_topics = model.transform(task.train).argmax(axis=1)
    matches = confusion_matrix(main_topics, task.train_classes, labels=range(len(GROUPS)))
    _, groups = linear_sum_assignment(matches, maximize=True)
    return groups[model.transform(task.test).argmax(axis=1)]


def _methods(counts: csr_array) -> dict[str, tuple[Any, csr_array]]:
    """Each method's model and training counts. These are SVD-LDA's own steps, with one SVD for all fits."""
    solver = SVDLDA(len(GROUPS), rank=None, max_iter=SWEEPS)
    vectors = singular_vectors(counts, max(RANKS), seed=0)[1]
    cleaned = {f"L = {rank}": (solver, clean(counts, vectors[:rank].T)) for rank in RANKS}
    return {"PLSA": (PLSA(len(GROUPS)), counts), "LDA": (solver, counts), **cleaned}


def _predictions(
    task: Task, methods: dict[str, tuple[Any, csr_array]], from_labels: bool
) -> dict[str, np.ndarray]:
    """Each method's (runs, test documents) classes."""
    groups, starts = (Shards([task.train_classes]), 1) if from_labels else (None, STARTS)

    def one_run(job: tuple[Any, csr_array, int]) -> np.ndarray:
        model, counts, number = job
        seeds = range(number * starts, (number + 1) * starts)
        fits = (
            clone(model).set_params(random_state=seed).fit_shards(Shards([counts]), groups) for seed in seeds
        )
        return classify(max(fits, key=lambda fit: fit.log_likelihood_), task)

    return {
        name: np.array(thread_map(one_run, [(*method, number) for number in range(RUNS)]))
        for name, method in methods.items()
    }


def _noisy(counts: csr_array) -> csr_array:
    """Each document with as many words again, drawn evenly from the vocabulary."""
    rows = np.repeat(np.arange(counts.shape[0]), counts.sum(axis=1).astype(int))
    columns = np.random.default_rng(len(rows)).integers(counts.shape[1], size=len(rows))
    return counts + csr_array((np.ones(len(rows), np.float32), (rows, columns)), counts.shape)


def _draw(over_lda: dict[str, dict[str, Interval]]) -> None:
    with plot("svd-lda", len(over_lda)) as axes:
        for panel in axes[1:]:
            panel.sharey(axes[0])
        axes[0].autoscale()
        for panel, (protocol, gaps) in zip(axes, over_lda.items(), strict=True):
            means, margins = np.transpose([gaps[f"L = {rank}"] for rank in RANKS])
            panel.errorbar(RANKS, means, margins, marker="o", capsize=3, label="SVD-LDA, with 95% interval")
            panel.axhline(0, color="black", linewidth=1, label="LDA")
            panel.axhline(gaps["PLSA"].mean, color="C1", linestyle="--", label="PLSA")
            panel.set(title=protocol, xlabel="rank L", ylabel="points of accuracy over LDA", xticks=RANKS)
