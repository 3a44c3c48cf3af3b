"""The LDABoost paper's Tables 2 and 3 and Figures 10 and 11, with equal classes."""

import time
import warnings
from collections import defaultdict
from collections.abc import Callable
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.ensemble import AdaBoostClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.naive_bayes import MultinomialNB
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

from benchmarks.claims import Interval, lead, mean_precision, over_runs, precisions
from benchmarks.corpora import splits
from benchmarks.tables import markdown, plot, score
from topicboost import LDABoostClassifier, Vectorizer
from topicboost.parallel.threads import threads

NEEDS = ("20news", "sogou")
# Each language's corpus, its six classes by the starts of their labels, and the characters in 2 KB of text.
NEWS_CLASSES = {
    "hardware": ("comp.sys.", "misc.forsale"),
    "politics": ("talk.politics",),
    "recreation": ("rec.",),
    "religion": ("alt.atheism", "soc.religion", "talk.religion"),
    "science": ("sci.",),
    "software": ("comp.graphics", "comp.os.", "comp.windows."),
}
SOGOU_CLASSES = {name: (name,) for name in ("culture", "education", "health", "it", "military", "sports")}
LANGUAGES = {"English": ("20news", NEWS_CLASSES, 2_000), "Chinese": ("sogou", SOGOU_CLASSES, 1_000)}
TEST_PER_CLASS, RUNS, WARM_UP_SIZE = 400, 3, 120
SMALLER_SIZES = (2_000, 4_000)  # The largest size is all that the smallest class allows.
SMOOTHING, LEARNING_RATE = 0.1, 0.3  # The best tried for naive Bayes and AdaBoost, on training texts.
FLAT_POINTS = 3  # What we take "increases very slowly" to mean, from 2,000 texts to the largest size.

# The paper's mean precision, in points, in English and in Chinese.
OURS = "LDABoost"
PRINTED = {
    "naive Bayes": (77.8, 77.7),
    "neural network": (81.9, 81.5),
    "SVM": (86.6, 86.0),
    "AdaBoost": (86.1, 85.5),
    OURS: (90.3, 89.9),
    "LDABoost.1": (86.5, 86.1),
    "LDABoost.2": (86.4, 86.7),
}
# The method that is claimed to be faster, the slower one, and the percentage saved where the paper says.
TIME_CLAIMS = (
    (OURS, "SVM", 0),
    (OURS, "neural network", 0),
    (OURS, "AdaBoost", 0),
    (OURS, "LDABoost.1", 10),
    ("LDABoost.2", OURS, 0),
    ("naive Bayes", "LDABoost.2", 0),
)


class Texts(NamedTuple):
    """Texts that go round the classes in turn, so that the first n have equal classes."""

    texts: list[str]
    classes: np.ndarray


class Runs(NamedTuple):
    predicted: np.ndarray  # (runs, test documents)
    seconds: np.ndarray


def run(corpora: Path) -> str:
    tables, verdicts = [], []
    with plot("ldaboost-time", 2) as by_time, plot("ldaboost-size", 2) as by_size:
        for place, (language, (name, classes, length)) in enumerate(LANGUAGES.items()):
            train, test = _equal_classes(corpora, name, classes, length)
            sizes = (*SMALLER_SIZES, len(train.texts))
            results = _measure(train, test, sizes)
            verdicts.append(_verdicts(results, test.classes, place))
            rows = []
            for method, runs in results.items():
                by_class = [_precisions(test.classes, own) for own in runs]
                means, seconds = np.mean(by_class, axis=1), [own.seconds.mean() for own in runs]
                figures = *by_class[-1], means[-1], means[0], PRINTED[method][place] / 100
                rows.append((method, *map(score, figures), f"{seconds[-1]:.1f}"))
                by_time[place].plot(sizes, seconds, marker="o", markersize=3, label=method)
                by_size[place].plot(sizes, means, marker="o", markersize=3, label=method)
            by_time[place].set(ylabel="CPU seconds to train and test", ylim=0)
            by_size[place].set(ylabel="mean precision")
            for panel in (by_time[place], by_size[place]):
                panel.set(title=f"{language} ({name})", xlabel="training texts", xticks=sizes)
            summary = ("mean", f"mean from {sizes[0]:,}", "the paper's mean", "CPU seconds")
            tables.append(markdown((f"{language}, {sizes[-1]:,} training texts", *classes, *summary), rows))
    claims = [(claim, *(own[claim] for own in verdicts)) for claim in verdicts[0]]
    return "\n\n".join([markdown(("the paper claims", *LANGUAGES), claims), *tables])


def _equal_classes(
    corpora: Path, name: str, classes: dict[str, tuple[str, ...]], length: int
) -> tuple[Texts, Texts]:
    """A random training set and test set from both splits together, as the paper draws them."""
    pooled = [
        pair for split in splits(corpora, name) for pair in zip(split.strings, split.labels, strict=True)
    ]
    shuffled = [pooled[row] for row in np.random.default_rng(0).permutation(len(pooled))]
    members = [
        [text[:length] for text, label in shuffled if label.startswith(starts)] for starts in classes.values()
    ]
    rounds = min(map(len, members)) // 50 * 50
    texts = [own[number] for number in range(rounds) for own in members]
    numbers, cut = np.tile(np.arange(len(classes)), rounds), TEST_PER_CLASS * len(classes)
    return Texts(texts[cut:], numbers[cut:]), Texts(texts[:cut], numbers[:cut])


def _classifier(method: str, size: int, seed: int) -> Any:
    """All use our tokenizer, so that times differ by the method alone."""
    tfidf = TfidfTransformer(sublinear_tf=True)
    network = MLPClassifier((64,), max_iter=5, learning_rate_init=0.003, random_state=seed)
    # AdaBoost's document weights sum to 1, so the smoothing is scaled to match.
    learner = MultinomialNB(alpha=SMOOTHING / size)
    boosted = AdaBoostClassifier(learner, n_estimators=10, learning_rate=LEARNING_RATE, random_state=seed)
    makers: dict[str, Callable[[], Any]] = {
        "naive Bayes": lambda: make_pipeline(Vectorizer(), MultinomialNB(alpha=SMOOTHING)),
        "neural network": lambda: make_pipeline(Vectorizer(max_features=20_000), tfidf, network),
        "SVM": lambda: make_pipeline(Vectorizer(), tfidf, LinearSVC(random_state=seed)),
        "AdaBoost": lambda: make_pipeline(Vectorizer(), boosted),
        OURS: lambda: LDABoostClassifier(random_state=seed),
        "LDABoost.1": lambda: LDABoostClassifier(topic_model="passthrough", random_state=seed),
        "LDABoost.2": lambda: LDABoostClassifier(combine="adaboost", random_state=seed),
    }
    return makers[method]()


def _measure(train: Texts, test: Texts, sizes: tuple[int, ...]) -> dict[str, list[Runs]]:
    """Each method's runs at each size, on one thread. Methods take turns, so that their times compare."""

    def once(method: str, size: int, seed: int) -> tuple[np.ndarray, float]:
        started = time.process_time()
        classifier = _classifier(method, size, seed).fit(train.texts[:size], train.classes[:size])
        return classifier.predict(test.texts), time.process_time() - started

    runs = defaultdict(list)
    quiet = warnings.catch_warnings(action="ignore", category=ConvergenceWarning)
    with threads(1), threadpool_limits(1), quiet:
        for method in PRINTED:  # Loading libraries and kernels is not timed.
            once(method, WARM_UP_SIZE, 0)
        for size, seed, method in product(sizes, range(RUNS), PRINTED):
            has_verdict = size == sizes[-1] or (size == sizes[0] and method == OURS)
            if seed == 0 or has_verdict:
                runs[method, size].append(once(method, size, seed))
    return {
        method: [Runs(*map(np.array, zip(*runs[method, size], strict=True))) for size in sizes]
        for method in PRINTED
    }


def _precisions(truth: np.ndarray, runs: Runs) -> np.ndarray:
    return np.mean([precisions(truth, predicted) for predicted in runs.predicted], axis=0)


def _verdicts(results: dict[str, list[Runs]], truth: np.ndarray, language: int) -> dict[str, str]:
    largest = {method: runs[-1] for method, runs in results.items()}
    verdicts = {}
    for method in (method for method in PRINTED if method != OURS):
        claimed = np.subtract(PRINTED[OURS], PRINTED[method])
        gap = lead(truth, largest[OURS].predicted, largest[method].predicted, mean_precision)
        claim = f"{OURS} beats {method}, by {claimed[0]:.1f} and {claimed[1]:.1f} points"
        verdicts[claim] = f"{gap}: {gap.verdict(claimed[language])}"
    growth = lead(truth, largest[OURS].predicted, results[OURS][0].predicted, mean_precision)
    to_spare = Interval(FLAT_POINTS - growth.mean, growth.margin)
    claim = f"Past {SMALLER_SIZES[0]:,} texts it gains little (we take: under {FLAT_POINTS} points)"
    verdicts[claim] = f"{growth}: {to_spare.verdict()}"
    for faster, slower, claimed in TIME_CLAIMS:
        saved = over_runs(np.log(largest[slower].seconds / largest[faster].seconds))
        ratio, low, high = np.exp(-saved.mean + np.array([0, -saved.margin, saved.margin]))
        claim = f"{faster} takes {f'{claimed}% ' if claimed else ''}less time than {slower}"
        verdict = saved.verdict(-np.log(1 - claimed / 100))
        verdicts[claim] = f"{ratio:.2f}× ({low:.2f} to {high:.2f}): {verdict}"
    return verdicts
