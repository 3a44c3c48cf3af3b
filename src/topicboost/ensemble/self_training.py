"""Guess labels for the unlabelled documents, which are called the pool.

The supervised members make a first guess. Simple learners then take turns to relearn from the surest guesses,
which moves each class towards a cluster of the pool. That helps when classes are few and broad, and harms
when they are many and close, so held-out rows decide how far the result counts beside the first guess.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from topicboost.ensemble.design import Design
from topicboost.ensemble.folds import Fold
from topicboost.ensemble.validation import Scores, Validation
from topicboost.parallel.threads import thread_map

_ROUNDS = (0.2, 0.45, 0.7, 0.85, 0.9)  # the share of each class's guesses that each round learns from
_FINAL_SHARE = 0.95
_GUESS_WEIGHT = 1 / 3  # of a guessed label, beside 1 for a given one
_SMOOTHING = 0.1  # of complement naive Bayes
_TOPIC_WEIGHT = 0.25  # beside 1 for the words
_TOPIC_RIDGE = 3.0  # With the guesses' weight, this is a ridge penalty of 1.
_ENCODER_POWER = 0.35  # The encoder clusters better than it classifies, so its share is raised to this power.
_ANCHOR_WEIGHT = 0.25  # of the first guess in every round, which keeps classes from drifting off their labels
_CLUSTER_SHARE = 3.0  # the usual weight of the last round, beside at most 1 for the first guess
_MOST_PROBE_ROWS, _MOST_PROBE_SHARE = 300, 0.1  # enough to measure by, and too few to be missed


class Unlabelled(NamedTuple):
    """The unlabelled documents of a shard, in a random order."""

    rows: np.ndarray
    weights: np.ndarray  # The copies of a text share the weight of one.

    @property
    def probe(self) -> np.ndarray:
        """The first few rows. Only the final fit learns their guesses, which shows what that does."""
        return self.rows[: min(_MOST_PROBE_ROWS, int(_MOST_PROBE_SHARE * len(self.rows)))]


class _ClusterInputs(NamedTuple):
    """The shard's documents as the simple learners see them."""

    words: csr_array  # only the topics' words, which are the common ones
    topics: np.ndarray
    vectors: np.ndarray | None
    encoder_share: float


def guess_labels(
    design: Design, pool: Unlabelled, first_guess: Scores, encoder_share: float, validation: Validation
) -> list[Fold]:
    """The folds with guessed labels for most of the pool.

    Each fold guesses afresh, as guesses made with a held-out label would hand that label back.
    `first_guess` has each fold's scores for the pool and then for its scored rows.
    """
    folds = validation.folds
    if validation.multilabel:  # Labels do not compete, so there are no clusters to find.
        return [_with_likely(fold, pool, scores) for fold, scores in zip(folds, first_guess, strict=True)]
    views = _views(design, pool, encoder_share)
    clusters = thread_map(
        lambda both: _cluster(*both, pool, views, validation.trust), zip(folds, first_guess, strict=True)
    )
    teachers = {"first guess": first_guess, "clusters": clusters}
    stack = validation.stack(teachers, {"first guess": validation.trust, "clusters": _CLUSTER_SHARE})
    return [
        _with_surest(fold, pool, stack.scores(scores), _FINAL_SHARE)
        for fold, *scores in zip(folds, first_guess, clusters, strict=True)
    ]


def with_probe(guessed: list[Fold], pool: Unlabelled) -> list[Fold]:
    """The folds with the probe first among their scored rows, and held out of all but the final fit."""
    for fold in guessed[:-1]:
        fold.weights[pool.probe] = 0
    return [fold._replace(scored=np.append(pool.probe, fold.scored)) for fold in guessed]


def _views(design: Design, pool: Unlabelled, encoder_share: float) -> _ClusterInputs:
    assert design.topics is not None
    # Whitened, so that products with the classes' sums are those of a ridge regression.
    topics = design.topics.directions
    variances, axes = np.linalg.eigh(topics[pool.rows].T @ topics[pool.rows])
    topics = topics @ (axes / np.sqrt(variances.clip(min=0) + _TOPIC_RIDGE)).astype(np.float32)
    vectors = None
    if design.vectors is not None:
        vectors = _unit(design.vectors - design.vectors[pool.rows].mean(axis=0))
    return _ClusterInputs(
        design.words[:, design.topics.columns], topics, vectors, encoder_share**_ENCODER_POWER
    )


def _cluster(
    fold: Fold, first_guess: np.ndarray, pool: Unlabelled, views: _ClusterInputs, trust: float
) -> np.ndarray:
    """The scores after the last round."""
    rows = np.append(pool.rows, fold.scored)
    # A name is unlike any document, and one that is less unlike than the others would win them all.
    head_start = (1 - trust) ** 2 * first_guess[: len(pool.rows)].mean(axis=0)
    scores = anchor = _standard(first_guess - head_start)
    for share in _ROUNDS:
        guessed = _with_surest(fold, pool, scores, share)
        members = csr_array(guessed.labels.multiply(guessed.weights[:, None]).T)
        by_topic = members @ views.topics
        by_topic -= np.outer(members.sum(axis=1) / members.sum(), by_topic.sum(axis=0))
        scores = _standard((views.words @ _complement_bayes(members @ views.words))[rows])
        scores += _TOPIC_WEIGHT * _standard((views.topics @ by_topic.T)[rows])
        if views.vectors is not None:
            cosines = (views.vectors @ _unit(members @ views.vectors).T)[rows]
            scores = (1 - views.encoder_share) * scores + views.encoder_share * _standard(cosines)
        scores = _standard(scores) + _ANCHOR_WEIGHT * (1 + trust) / 2 * anchor
    return scores


def _complement_bayes(counts: csr_array) -> np.ndarray:
    """The (words, classes) weights of complement naive Bayes, from (classes, words) counts."""
    own = counts.T.toarray(order="C")
    others = (own.sum(axis=1, keepdims=True) - own).clip(min=0) + np.float32(_SMOOTHING)
    return -np.log(others / others.sum(axis=0))


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)


def _standard(scores: np.ndarray) -> np.ndarray:
    centred = scores - scores.mean(axis=1, keepdims=True)
    return centred / max(centred.std(), 1e-9)


def _with_surest(fold: Fold, pool: Unlabelled, scores: np.ndarray, share: float) -> Fold:
    """Add the surest `share` of the documents that each class wins."""
    scores = scores[: len(pool.rows)].copy()
    documents, guesses = np.arange(len(scores)), scores.argmax(axis=1)
    best = scores[documents, guesses]
    scores[documents, guesses] = -np.inf
    margins = best - scores.max(axis=1)
    order = np.lexsort((-margins, guesses))
    sizes = np.bincount(guesses, minlength=scores.shape[1])
    ranks = documents + 1 - np.repeat(np.cumsum(sizes) - sizes, sizes)
    chosen = order[(ranks <= share * sizes[guesses[order]]) & (margins[order] > 0)]
    return _with_guesses(fold, pool, chosen, guesses[chosen])


def _with_likely(fold: Fold, pool: Unlabelled, log_odds: np.ndarray) -> Fold:
    """Add every label that is likelier than not."""
    return _with_guesses(fold, pool, *np.nonzero(log_odds[: len(pool.rows)] > 0))


def _with_guesses(fold: Fold, pool: Unlabelled, documents: np.ndarray, classes: np.ndarray) -> Fold:
    rows = pool.rows[documents]
    added = csr_array((np.ones(len(rows), np.float32), (rows, classes)), fold.labels.shape)
    weights = fold.weights.copy()
    weights[rows] = _GUESS_WEIGHT * pool.weights[documents]
    return Fold(fold.labels + added, weights, fold.scored)
