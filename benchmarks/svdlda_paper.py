"""The SVD-LDA paper's Figure 5, over many seeds, on clean text and on text with noise added."""

from pathlib import Path
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from scipy import stats
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import confusion_matrix

from benchmarks.corpora import splits
from benchmarks.tables import markdown, plot, score
from topicboost import PLSA, SVDLDA

GROUPS = ("comp.graphics", "misc.forsale", "rec.sport.baseball", "sci.space", "talk.politics.guns")
RANKS, SEEDS, WORDS, NOISE = (100, 300, 500, 700, 900), 20, 3_000, 1.0
MODELS = {
    "PLSA": PLSA(5),
    "LDA": SVDLDA(5, rank=None),  # the same solver, with no cleaning
    **{f"SVD-LDA, L = {rank}": SVDLDA(5, rank=rank) for rank in RANKS},
}


def run(corpora: Path) -> str:
    train, test = (
        split.take(row for row, label in enumerate(split.labels) if label in GROUPS)
        for split in splits(corpora, "20news")
    )
    words = CountVectorizer(
        stop_words="english", max_df=0.3, max_features=WORDS, token_pattern=r"\b[a-z]{2,}\b"
    )
    clean = csr_array(words.fit_transform(train.strings)), csr_array(words.transform(test.strings))
    classes = [np.searchsorted(GROUPS, split.labels) for split in (train, test)]
    columns = []
    with plot("svd-lda", 2) as axes:
        for panel, (title, counts) in zip(
            axes, (("clean", clean), ("noisy", tuple(map(_noisy, clean)))), strict=True
        ):
            jobs = (
                delayed(_once)(model, seed, counts, classes)
                for model in MODELS.values()
                for seed in range(SEEDS)
            )
            scores, fits = np.transpose(Parallel(2)(jobs)).reshape(2, len(MODELS), SEEDS)
            means, margins = scores.mean(axis=1), _margin(scores)
            gains = scores - scores[1]
            columns.append(
                [f"{score(mean)} ± {score(margin)}" for mean, margin in zip(means, margins, strict=True)]
            )
            columns.append(
                [
                    f"{100 * gain.mean():+.1f} ± {100 * _margin(gain):.1f}" if gain.any() else ""
                    for gain in gains
                ]
            )
            columns.append([score(own[fit.argmax()]) for own, fit in zip(scores, fits, strict=True)])
            panel.errorbar(RANKS, means[2:], margins[2:], marker="o", capsize=3, label="SVD-LDA")
            for place, name in enumerate(list(MODELS)[:2]):
                panel.axhline(means[place], color=f"C{place + 1}", label=name)
                panel.axhspan(
                    means[place] - margins[place],
                    means[place] + margins[place],
                    color=f"C{place + 1}",
                    alpha=0.12,
                )
            panel.set(title=f"{title} text", xlabel="rank L", ylabel="accuracy", xticks=RANKS)
    comparisons = ("points over LDA", "likeliest seed")
    header = (f"{SEEDS} seeds, 95% intervals", "clean text", *comparisons, "noisy text", *comparisons)
    return markdown(header, zip(MODELS, *columns, strict=True))


def _noisy(counts: csr_array) -> csr_array:
    """Each document with as many words again, drawn evenly from the vocabulary."""
    rows = np.repeat(np.arange(counts.shape[0]), (NOISE * counts.sum(axis=1)).astype(int))
    columns = np.random.default_rng(len(rows)).integers(counts.shape[1], size=len(rows))
    return counts + csr_array((np.ones(len(rows)), (rows, columns)), counts.shape)


def _once(
    model: Any, seed: int, counts: tuple[csr_array, ...], classes: list[np.ndarray]
) -> tuple[float, float]:
    """Test accuracy and training log-likelihood.

    Topics are paired with groups on the training split, and a test document is labelled by its main topic.
    """
    model = clone(model).set_params(random_state=seed, n_jobs=1).fit(counts[0])
    taught, tested = (model.transform(part).argmax(axis=1) for part in counts)
    _, groups = linear_sum_assignment(confusion_matrix(taught, classes[0], labels=range(5)), maximize=True)
    return float(np.mean(groups[tested] == classes[1])), model.log_likelihood_


def _margin(scores: np.ndarray) -> np.ndarray:
    return stats.t.ppf(0.975, SEEDS - 1) * stats.sem(scores, axis=-1)
