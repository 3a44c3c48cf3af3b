"""Label the unlabelled documents, the surest first, by turns of a topic learner and a word learner."""

import numpy as np
from scipy.sparse import csr_array

from topicboost.ensemble.folds import Fold
from topicboost.ensemble.topic_member import TopicView

_SHARES = (0.2, 0.4, 0.6, 0.8)
_SMOOTHING = 0.1
_GUESS_WEIGHT = 1 / 3


def self_train(
    fold: Fold, unlabelled: np.ndarray, word_scores: np.ndarray, words: csr_array, topics: TopicView
) -> Fold:
    """`fold` with guessed labels for most of `unlabelled`, whose word features are the rows of `words`.

    `word_scores` are the supervised word member's. They and the first topic scores vote in every round,
    which keeps the guesses from drifting away from the labels that the user gave.
    """
    directions = topics.directions[unlabelled]
    scores = anchor = _standard(_standard(directions @ topics.ridge(fold)) + 0.5 * _standard(word_scores))
    for share in _SHARES:
        guessed = _with_guesses(fold, unlabelled, scores, share)
        counts = (words.T @ guessed.labels.multiply(guessed.weights[:, None])).toarray()
        others = counts.sum(axis=1, keepdims=True) - counts + _SMOOTHING
        complement = words @ -np.log(others / others.sum(axis=0))
        scores = _standard(complement[unlabelled]) + 0.25 * _standard(directions @ topics.ridge(guessed))
        scores = _standard(scores) + 0.25 * anchor
    return _with_guesses(fold, unlabelled, scores, _SHARES[-1])


def _standard(scores: np.ndarray) -> np.ndarray:
    centred = scores - scores.mean(axis=1, keepdims=True)
    return centred / max(centred.std(), 1e-9)


def _with_guesses(fold: Fold, unlabelled: np.ndarray, scores: np.ndarray, share: float) -> Fold:
    """Add the surest `share` of the documents that each class wins."""
    guesses = scores.argmax(axis=1)
    runner_up, best = np.partition(scores, -2, axis=1)[:, -2:].T
    order = np.lexsort((runner_up - best, guesses))
    sizes = np.bincount(guesses, minlength=scores.shape[1])
    rank = np.arange(len(order)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    chosen = order[(rank + 1 <= share * sizes[guesses[order]]) & (best > runner_up)[order]]
    added = csr_array(
        (np.ones(len(chosen), np.float32), (unlabelled[chosen], guesses[chosen])), fold.labels.shape
    )
    weights = fold.weights.copy()
    weights[unlabelled[chosen]] = _GUESS_WEIGHT
    return Fold(fold.labels + added, weights, fold.scored)
