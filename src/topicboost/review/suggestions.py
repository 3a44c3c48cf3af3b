"""Choose the documents most worth labelling next."""

from collections.abc import Iterator, Sequence
from itertools import islice
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import rel_entr

from topicboost import limits
from topicboost.corpus.label_rows import label_rows
from topicboost.errors import DataError, SettingError
from topicboost.model.answers import Answer, answers_of
from topicboost.model.model import Model, as_model
from topicboost.model.parts import inputs_of, score_inputs, scorer_of
from topicboost.model.word_scorer import WordScorer
from topicboost.text.documents import Documents, as_documents
from topicboost.text.keys import find_all
from topicboost.text.tokens import Tokens
from topicboost.text.vocabulary import Vocabulary, count_matrix

_POOL_DOCUMENTS, _POOL_TOKENS = 20_000, 5_000_000
_NEAR_DUPLICATE = 0.8  # cosine
_PRIOR_DOCUMENTS = 10
_BALANCE = 5


class Suggestion(NamedTuple):
    row: int  # from 0, in the order given
    answer: Answer


def check_how_many(n: int) -> None:
    if not isinstance(n, Integral) or n < 1:
        raise SettingError(f"The number of rows must be a whole number of at least 1, not {n!r}.")


class Suggester:
    """Keeps the most doubtful documents of a stream, then picks those whose words would teach the most."""

    def __init__(self, model: Model, n: int) -> None:
        check_how_many(n)
        limits.check_limit(
            n, limits.SUGGESTIONS, "suggestions", "Label these, train again, and ask for more."
        )
        self._model, self._n, self._seen = model, n, 0
        self._tokens: Tokens | None = None
        self._doubts = np.empty(0)
        self._kept: list[tuple[Suggestion, Any]] = []

    def add(
        self, documents: Documents, unlabelled: np.ndarray, attached: Sequence[Any] | None = None
    ) -> None:
        """Consider the documents of the mask `unlabelled`. What is `attached` to one comes back with it."""
        model = self._model
        inputs = inputs_of(model, documents)
        tokens = inputs.tokens
        scores, known = score_inputs(model, inputs)
        probabilities = model.labels.probabilities(scores)
        doubts = self._doubts_of(probabilities)
        rows = self._best(np.where(unlabelled & (np.diff(tokens.bounds) > 0), doubts, -1), tokens)
        answers = answers_of(model.labels, probabilities[rows], known[rows], 1, None)
        self._kept += [
            (Suggestion(self._seen + row, answer), attached[row] if attached else None)
            for row, answer in zip(rows.tolist(), answers, strict=True)
        ]
        self._seen += len(documents)
        joined = Tokens.join([*([self._tokens] if self._tokens else []), tokens.take(rows)])
        doubts = np.append(self._doubts, doubts[rows])
        kept = self._best(doubts, joined)
        self._tokens, self._doubts, self._kept = (
            joined.take(kept),
            doubts[kept],
            [self._kept[row] for row in kept],
        )

    def choose(self) -> list[tuple[Suggestion, Any]]:
        """The most useful first."""
        if self._tokens is None or not self._kept:
            raise DataError("There is nothing to suggest: no row has text and lacks a label.")
        vocabulary = Vocabulary.of(self._tokens, len(self._tokens.words.keys))
        guesses = np.unique([found.answer.top[0][0] for found, _ in self._kept], return_inverse=True)[1]
        taught = _times_taught(self._model, vocabulary.words.keys)
        ranked = _by_cover(_vectors(self._tokens, vocabulary), self._doubts, guesses, taught, self._n)
        return [self._kept[row] for row in islice(ranked, self._n)]

    def _doubts_of(self, probabilities: np.ndarray) -> np.ndarray:
        """From 0 to 1: how near the second label is to the first, or any label is to its threshold."""
        thresholds = self._model.labels.thresholds
        if thresholds is not None:
            return 1 - np.abs(probabilities - thresholds).min(axis=1)
        second, first = np.partition(probabilities, -2, axis=1)[:, -2:].T
        return 1 - (first - second)

    def _best(self, doubts: np.ndarray, tokens: Tokens) -> np.ndarray:
        """The most doubtful rows that there is room for, one of each text, in their order."""
        order = np.argsort(-doubts, kind="stable")[: np.count_nonzero(doubts >= 0)]
        firsts = np.sort(np.unique(tokens.fingerprints()[order], return_index=True)[1])
        best = order[firsts[:_POOL_DOCUMENTS]]
        lengths = np.cumsum(np.diff(tokens.bounds)[best])
        return np.sort(best[: max(self._n, np.searchsorted(lengths, _POOL_TOKENS))])


def _vectors(tokens: Tokens, vocabulary: Vocabulary) -> csr_array:
    """TF-IDF rows of unit length."""
    vectors = count_matrix(tokens, vocabulary.words.keys)
    idf = np.log((1 + tokens.n_documents) / vocabulary.documents)
    vectors.data = (1 + np.log(vectors.data)) * idf[vectors.indices]
    return csr_array(vectors.multiply(1 / np.sqrt(vectors.power(2).sum(axis=1))[:, None]), dtype=np.float32)


def _times_taught(model: Model, keys: np.ndarray) -> np.ndarray:
    """In how many labelled documents the model has met each word, where its rarities tell."""
    scorer = scorer_of(model, WordScorer)
    if scorer is None or model.about.get("unlabelled"):
        return np.zeros(len(keys))
    features = scorer.features
    rows = find_all(features.table, keys)
    return np.where(rows >= 0, 2 * np.exp(features.unseen_idf - features.idf[rows]) - 1, 0).clip(min=0)


def _by_cover(
    vectors: csr_array, doubts: np.ndarray, guesses: np.ndarray, taught: np.ndarray, n: int
) -> Iterator[int]:
    """Greedily, the doubtful document with the most worth in its words.

    A word is worth more if other doubtful documents use it and if it leans to a class, and less each time
    that it is taught. A class's documents are worth less with each one that is chosen.
    """
    n_classes = guesses.max() + 1
    members = csr_array((np.ones(len(guesses)), guesses, np.arange(len(guesses) + 1)))
    by_class, shares = csr_array((vectors > 0).T @ members), members.mean(axis=0)
    documents = by_class.sum(axis=1)
    # The relative entropy of a word's classes, smoothed; kept sparse, as most words meet few classes.
    totals, expected = documents + _PRIOR_DOCUMENTS, shares[by_class.indices]
    seen = (by_class.data + _PRIOR_DOCUMENTS * expected) / np.repeat(totals, np.diff(by_class.indptr))
    starts, rest = by_class.indptr[:-1], _PRIOR_DOCUMENTS / totals
    leaning = np.add.reduceat(rel_entr(seen, expected), starts)
    leaning += (1 - np.add.reduceat(expected, starts)) * rest * np.log(rest)
    worth = (vectors.T @ doubts) * (1 - 1 / documents) * np.sqrt(leaning.clip(min=0) + 0.01) + 1e-9
    appeal, chosen = doubts**2 + 1e-9, np.zeros(n_classes)
    while appeal.any():
        gains = appeal * (vectors @ (worth / (1 + taught) ** 2).astype(np.float32))
        row = int((gains / (1 + chosen[guesses] * n_classes / n) ** _BALANCE).argmax())
        yield row
        own = vectors[[row]]
        appeal[vectors @ own.toarray()[0] >= _NEAR_DUPLICATE] = 0
        taught[own.indices] += 1
        chosen[guesses[row]] += 1


def suggest(model: Any, texts: Any, labels: Any = None, *, n: int = 100) -> list[Suggestion]:
    """Up to `n` of `texts` to label next: doubtful, rich in words that are still to learn, and varied.

    If `labels` is given, only texts whose label is None or NaN are considered.
    """
    model = as_model(model)
    documents = as_documents(texts, model.fields)
    rows = [None] * len(documents) if labels is None else label_rows(labels)[0]
    if len(rows) != len(documents):
        raise DataError(f"There are {len(documents):,} texts but {len(rows):,} labels.")
    suggester = Suggester(model, n)
    suggester.add(documents, np.array([row is None for row in rows], bool))
    return [suggestion for suggestion, _ in suggester.choose()]
