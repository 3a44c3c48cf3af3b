"""Which words and pairs a corpus uses, and in how many documents. Counts of shards merge within a bound."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from topicboost.parallel.threads import thread_map
from topicboost.text.keys import distinct, find_all, table_of
from topicboost.text.tally import ONES, SparseRows, as_matrix, tally
from topicboost.text.tokens import Tokens
from topicboost.text.words import Words

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class Frequencies(NamedTuple):
    """Keys with the number of documents that hold each."""

    keys: np.ndarray
    documents: np.ndarray

    def commonest(self, most: int, least_documents: int = 1) -> np.ndarray:
        """The positions of at most `most` keys, commonest first."""
        candidates = np.flatnonzero(self.documents >= least_documents)
        narrow = np.min_scalar_type(self.documents.max(initial=0))  # Sixteen bits sort in linear time.
        return candidates[np.argsort(~self.documents[candidates].astype(narrow), kind="stable")[:most]]

    def take(self, positions: np.ndarray) -> "Frequencies":
        """The keys at `positions`."""
        return Frequencies(self.keys[positions], self.documents[positions])


def add_up(keys: np.ndarray, documents: np.ndarray) -> tuple[Frequencies, np.ndarray]:
    """The totals of keys that may repeat, and where each first appears."""
    numbers, firsts, _ = distinct(keys, len(keys) // 2)
    return Frequencies(keys[firsts], np.bincount(numbers, documents, len(firsts)).astype(np.int64)), firsts


class Vocabulary(NamedTuple):
    """Words, commonest first, with the number of documents that hold each."""

    words: Words
    documents: np.ndarray
    n_documents: int

    @classmethod
    def of(cls, tokens: Tokens, most: int) -> "Vocabulary":
        """The `most` commonest words of `tokens`."""
        held = thread_map(lambda batch: tally(batch.ids, batch.bounds, ONES)[1], tokens.batches())
        documents = np.bincount(np.concatenate(held), minlength=len(tokens.words.keys))
        return cls(tokens.words, documents, tokens.n_documents).commonest(most)

    @classmethod
    def merge(cls, pieces: Sequence["Vocabulary"], most: int) -> "Vocabulary":
        """The `most` commonest words of all pieces. No more than twice as many are carried along."""
        merged = pieces[0]
        for piece in pieces[1:]:
            words = Words.join([merged.words, piece.words])
            totals, firsts = add_up(words.keys, np.concatenate([merged.documents, piece.documents]))
            n_documents = merged.n_documents + piece.n_documents
            merged = cls(words.take(firsts), totals.documents, n_documents).commonest(2 * most)
        return merged.commonest(most)

    def commonest(self, most: int) -> "Vocabulary":
        """The `most` commonest words."""
        return self.take(Frequencies(self.words.keys, self.documents).commonest(most))

    def take(self, positions: np.ndarray) -> "Vocabulary":
        """The words at `positions`."""
        return Vocabulary(self.words.take(positions), self.documents[positions], self.n_documents)


def count_matrix(tokens: Tokens, keys: np.ndarray) -> "csr_array":
    """How often each document holds each of the words `keys`."""
    columns = find_all(table_of(keys), tokens.words.keys)
    pieces = thread_map(
        lambda batch: SparseRows(*tally(columns[batch.ids], batch.bounds, ONES)), tokens.batches()
    )
    return as_matrix(pieces, len(keys))


def _runs(ordered: np.ndarray) -> np.ndarray:
    """Where each run of equal values starts."""
    return np.flatnonzero(np.concatenate([[True], ordered[1:] != ordered[:-1]])[: len(ordered)])


def count_pairs(tokens: Tokens, most: int, least_documents: int) -> Frequencies:
    """The commonest pairs of neighbouring tokens."""

    def once_a_document(batch: Tokens) -> np.ndarray:
        pairs = batch.pairs()
        numbers, firsts, _ = distinct(pairs, len(pairs))
        held = pairs[firsts][tally(numbers, batch.bounds, ONES)[1]]
        return held[held != 0]

    keys = np.concatenate(thread_map(once_a_document, tokens.batches()))
    keys.sort()
    starts = _runs(keys)
    counted = Frequencies(keys[starts], np.diff(starts, append=len(keys)))
    return counted.take(counted.commonest(most, least_documents))


def merge_frequencies(pieces: Sequence[Frequencies], most: int) -> Frequencies:
    """The `most` commonest keys of all pieces. No more than twice as many are carried along."""
    merged = pieces[0]
    for piece in pieces[1:]:
        merged, _ = add_up(*(np.concatenate(both) for both in zip(merged, piece, strict=True)))
        merged = merged.take(merged.commonest(2 * most))
    return merged.take(merged.commonest(most))
