"""Rank candidates for labelling: by what a model would learn from them, or by how they cover the rest."""

import heapq
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import csr_array
from scipy.special import rel_entr

from topicboost.model.model import Model
from topicboost.model.parts import scorer_of
from topicboost.model.scorer import Inputs
from topicboost.model.word_scorer import WordScorer
from topicboost.parallel.blas import single_threaded_blas
from topicboost.text.keys import find_all
from topicboost.text.vocabulary import Vocabulary, count_matrix

_NEAR_DUPLICATE = 0.8  # the cosine of two documents' words at which one label settles both
_PRIOR_DOCUMENTS = (
    10  # A word's classes are smoothed by this many documents, so that a rare word seems plain.
)
_LEAST_ASSOCIATION = 0.01  # A word that no class favours still has something to teach.
_BALANCE = 1  # how steeply a class loses appeal as its share of the batch fills
_TINY = 1e-9
_SVD_DIMENSIONS = 50  # Few enough that texts on one subject are alike without sharing a word.


class Candidates:
    """Documents to choose from. Taking one rules out its near-duplicates."""

    def __init__(self, inputs: Inputs) -> None:
        tokens = inputs.tokens
        vocabulary = Vocabulary.of(tokens, len(tokens.words.keys))
        words = count_matrix(tokens, vocabulary.words.keys)
        idf = np.log((1 + tokens.n_documents) / vocabulary.documents)
        words.data = (1 + np.log(words.data)) * idf[words.indices]
        words.data /= np.repeat(np.sqrt(words.power(2).sum(axis=1)), np.diff(words.indptr))
        self.words = csr_array(words, dtype=np.float32)  # TF-IDF rows of unit length
        self.keys = vocabulary.words.keys
        self.vectors = inputs.vectors
        self.open = np.ones(tokens.n_documents, bool)
        self._by_word = self.words.tocsc()

    def words_of(self, row: int) -> tuple[np.ndarray, np.ndarray]:
        """The columns of a document's words, and their weights."""
        cells = slice(self.words.indptr[row], self.words.indptr[row + 1])
        return self.words.indices[cells], self.words.data[cells]

    def take(self, row: int) -> int:
        """Close `row` and its near-duplicates, and return it."""
        columns, weights = self.words_of(row)
        self.open[self._by_word[:, columns] @ weights >= _NEAR_DUPLICATE] = False
        self.open[row] = False
        return row

    def take_distinct(self, rows: np.ndarray) -> Iterator[int]:
        """Take each of `rows` in turn, if it is still open."""
        return (self.take(row) for row in rows.tolist() if self.open[row])


def by_usefulness(
    candidates: Candidates,
    doubts: np.ndarray,
    guesses: np.ndarray,
    taken: Sequence[int],
    model: Model,
    n: int,
) -> Iterator[int]:
    """Greedily, the doubtful document with the most worth in its words, for a batch of `n` that has `taken`.

    A word is worth more if other doubtful documents use it and if it is associated with a class, and less
    each time that it is labelled. A class's documents are worth less with each one that is chosen, and so,
    with an encoder, are those that mean much the same as a chosen one.
    """
    words, guesses = candidates.words, np.unique(guesses, return_inverse=True)[1]
    worth = _worth_of_words(words, doubts, guesses)
    times_labelled = _times_labelled(model, candidates.keys)
    appeal, per_class = doubts**2 + _TINY, np.zeros(guesses.max() + 1)

    novelty = np.ones(len(doubts))  # 1 less the cosine to the nearest chosen document, by an encoder

    def count(row: int) -> None:
        times_labelled[candidates.words_of(row)[0]] += 1
        per_class[guesses[row]] += 1
        if candidates.vectors.shape[1]:
            cosines = np.einsum("id,d->i", candidates.vectors, candidates.vectors[row])
            np.minimum(novelty, (1 - cosines).clip(min=_TINY), out=novelty)

    for row in taken:
        count(row)
    while candidates.open.any():
        gains = appeal * novelty * (words @ (worth / (1 + times_labelled) ** 2).astype(np.float32))
        crowding = (1 + per_class * len(per_class) / n) ** _BALANCE
        row = int(np.where(candidates.open, gains / crowding[guesses], -1).argmax())
        yield candidates.take(row)
        count(row)


def by_coverage(candidates: Candidates, taken: Sequence[int]) -> Iterator[int]:
    """Greedily, the document that most raises the others' similarity to their nearest chosen one."""
    with single_threaded_blas():
        vectors = candidates.vectors if candidates.vectors.shape[1] else _latent_vectors(candidates.words)
        similarities = np.maximum(vectors @ vectors.T, 0) ** 2
    covered = similarities[list(taken)].max(axis=0, initial=0)
    # A gain can only fall, so only the best of the stale gains needs to be computed again.
    stale = [(-np.inf, row) for row in range(len(vectors))]
    while stale:
        row = heapq.heappop(stale)[1]
        if not candidates.open[row]:
            continue
        gain = float(np.maximum(similarities[row] - covered, 0).sum())
        if stale and gain < -stale[0][0]:
            heapq.heappush(stale, (-gain, row))
            continue
        yield candidates.take(row)
        np.maximum(covered, similarities[row], out=covered)


def _latent_vectors(words: csr_array) -> np.ndarray:
    """Unit rows of the truncated SVD of the words that documents share."""
    # Importing scikit-learn takes longer than all the rest of `suggest` with a model.
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    shared = words[:, np.bincount(words.indices, minlength=words.shape[1]) > 1]
    if not shared.shape[1]:
        return np.zeros((words.shape[0], 1), np.float32)
    left, values, _ = randomized_svd(shared, min(_SVD_DIMENSIONS, *shared.shape), n_iter=3, random_state=0)
    return normalize(left * values)


def _times_labelled(model: Model, keys: np.ndarray) -> np.ndarray:
    """In how many labelled documents the model has met each word, where its idf tells."""
    scorer = scorer_of(model, WordScorer)
    if scorer is None or model.about.get("unlabelled"):
        return np.zeros(len(keys))
    features = scorer.features
    rows = find_all(features.table, keys)
    documents = 2 * np.exp(features.unseen_idf - features.idf[rows]) - 1
    return np.where(rows >= 0, documents, 0).clip(min=0)


def _worth_of_words(words: csr_array, doubts: np.ndarray, guesses: np.ndarray) -> np.ndarray:
    """The doubt in the other documents that hold each word, times its association with a class."""
    classes = csr_array((np.ones(len(guesses)), guesses, np.arange(len(guesses) + 1)))
    by_class, shares = csr_array((words > 0).T @ classes), classes.mean(axis=0)
    documents = by_class.sum(axis=1)
    # The relative entropy of a word's classes, smoothed; kept sparse, as most words meet few classes.
    totals, expected = documents + _PRIOR_DOCUMENTS, shares[by_class.indices]
    observed = (by_class.data + _PRIOR_DOCUMENTS * expected) / np.repeat(totals, np.diff(by_class.indptr))
    starts, smoothing = by_class.indptr[:-1], _PRIOR_DOCUMENTS / totals
    association = np.add.reduceat(rel_entr(observed, expected), starts)
    association += (1 - np.add.reduceat(expected, starts)) * smoothing * np.log(smoothing)
    doubt_elsewhere = (words.T @ doubts) * (1 - 1 / documents)
    return doubt_elsewhere * np.sqrt(association.clip(min=0) + _LEAST_ASSOCIATION) + _TINY
