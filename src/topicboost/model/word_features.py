"""Documents as weighted words, pairs and subwords: the main input of the ensemble.

A term weighs (1 + log(count) + a bonus for standing early) × its idf, over the length of the document's
word vector. A word shares its weight with its subwords, so their evidence is linear in the words: a model
adds it into each known word's own row, and looks subwords up only for words that it has never seen.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from topicboost.model.subwords import subword_keys, word_terms
from topicboost.parallel.compile import helper, kernel
from topicboost.parallel.threads import thread_map
from topicboost.text.keys import find_all, table_of
from topicboost.text.tally import ONES, SparseRows, as_matrix, tally
from topicboost.text.tokens import Tokens, Words
from topicboost.text.vocabulary import Frequencies, Vocabulary, add_up

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# All of these are part of the model format.
# A title or first sentence says most, so terms in a document's first 12 words, and first 50, get a bonus.
_OPENING, _OPENING_BONUS = 12, 1.0
_LEAD, _LEAD_BONUS = 50, 0.7
_PAIR_WEIGHT = 0.7  # beside 1 for a word, whose evidence it partly repeats


def inverse_document_frequency(documents: np.ndarray, n_documents: int) -> np.ndarray:
    """The inverse frequency of terms that so many `documents` hold, rounded as a model file holds it."""
    idf = 1 + np.log((1 + n_documents) / (1 + documents.clip(max=n_documents)))
    return idf.astype(np.float16).astype(np.float32)


@dataclass(frozen=True, eq=False)
class WordFeatures:
    """The known terms: first `n_words` words, then `n_pairs` pairs, then subwords."""

    keys: np.ndarray  # uint64
    idf: np.ndarray  # float32 inverse document frequency
    n_words: int
    n_pairs: int
    unseen_idf: float
    knows_punctuation: bool = False  # whether a text of punctuation alone counts as known

    @classmethod
    def choose(cls, vocabulary: Vocabulary, pairs: Frequencies, most_subwords: int) -> "WordFeatures":
        """The words of `vocabulary`, the `pairs`, and the commonest subwords of two documents or more."""
        keys, bounds = subword_keys(*vocabulary.words[1:], np.empty(0, np.int32))
        subwords, _ = add_up(keys, np.repeat(vocabulary.documents, np.diff(bounds)))
        subwords = subwords.take(subwords.commonest(most_subwords, 2))
        documents = np.concatenate([vocabulary.documents, pairs.documents, subwords.documents, [1]])
        idf = inverse_document_frequency(documents, vocabulary.n_documents)
        keys = np.concatenate([vocabulary.words.keys, pairs.keys, subwords.keys])
        only_punctuation = bool(vocabulary.words.is_punctuation().all())
        return cls(
            keys, idf[:-1], len(vocabulary.documents), len(pairs.keys), float(idf[-1]), only_punctuation
        )

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "table"}

    @cached_property
    def table(self) -> np.ndarray:
        """The hash table of the keys."""
        return table_of(self.keys)

    def take(self, rows: np.ndarray) -> "WordFeatures":
        """Only the terms at the ascending `rows`."""
        n_words, n_terms = np.searchsorted(rows, [self.n_words, self.n_words + self.n_pairs]).tolist()
        return replace(
            self, keys=self.keys[rows], idf=self.idf[rows], n_words=n_words, n_pairs=n_terms - n_words
        )

    def rows(self, tokens: Tokens) -> tuple[SparseRows, np.ndarray]:
        """The terms that a model scores, and for each document whether any of its words is known."""
        *terms, known = word_terms(*tokens.words, self.table, False)
        if not self.knows_punctuation:
            known[tokens.words.is_punctuation()] = False
        return self._rows(tokens, (*terms, known))

    def matrix(self, tokens: Tokens) -> "csr_array":
        """The terms that a model trains on, with the subwords of every word."""
        terms = word_terms(*tokens.words, self.table, True)

        def summed(batch: Tokens) -> SparseRows:
            rows, _ = self._rows(batch, terms)
            return SparseRows(*tally(rows.indices, rows.indptr, rows.data))._replace(positions=ONES)

        return as_matrix(thread_map(summed, tokens.batches()), len(self.keys))

    def word_matrix(self, words: Words) -> "csr_array":
        """For each word, its own term and its subwords, with the share of its weight that each gets."""
        _, indptr, indices, shares, _ = word_terms(*words, self.table, True)
        return as_matrix([SparseRows(indptr, indices, shares, ONES)], len(self.keys))

    def _rows(self, tokens: Tokens, terms: tuple[np.ndarray, ...]) -> tuple[SparseRows, np.ndarray]:
        pairs = find_all(self.table, tokens.pairs())
        words = tally(tokens.ids, tokens.bounds, ONES)
        *rows, known = _weigh(
            *words,
            *tally(pairs, tokens.bounds, ONES),
            tokens.opening_ends(_OPENING),
            tokens.opening_ends(_LEAD),
            *terms,
            self.idf,
            self.unseen_idf,
        )
        return SparseRows(*rows), known > 0


@helper
def _frequency(count: np.float32, position: np.int32, opening_end: np.int32, lead_end: np.int32) -> float:
    damped = 1.0 if count == 1 else 1.0 + np.log(count)
    return damped + _OPENING_BONUS * (position < opening_end) + _LEAD_BONUS * (position < lead_end)


@kernel
def _weigh(
    word_indptr: np.ndarray,
    words: np.ndarray,
    word_counts: np.ndarray,
    word_positions: np.ndarray,
    pair_indptr: np.ndarray,
    pairs: np.ndarray,
    pair_counts: np.ndarray,
    pair_positions: np.ndarray,
    opening_ends: np.ndarray,
    lead_ends: np.ndarray,
    word_rows: np.ndarray,
    term_indptr: np.ndarray,
    term_indices: np.ndarray,
    term_shares: np.ndarray,
    word_known: np.ndarray,
    idf: np.ndarray,
    unseen_idf: float,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The sparse rows that the module describes, and how many known words each document has."""
    room = len(pairs)
    for word in words:
        room += term_indptr[word + 1] - term_indptr[word]
    indptr, indices = np.empty(len(word_indptr), np.int64), np.empty(room, np.int32)
    data, positions = np.empty(room, np.float32), np.empty(room, np.int32)
    known = np.empty(len(indptr) - 1, np.int32)
    size = indptr[0] = 0
    for document in range(len(known)):
        squares, known[document] = 0.0, 0
        opening_end, lead_end = opening_ends[document], lead_ends[document]
        for cell in range(word_indptr[document], word_indptr[document + 1]):
            word, position = np.uint64(words[cell]), word_positions[cell]
            weight = _frequency(word_counts[cell], position, opening_end, lead_end)
            weight *= idf[np.uint64(word_rows[word])] if word_rows[word] >= 0 else unseen_idf
            squares += weight * weight
            known[document] += word_known[word]
            for term in range(term_indptr[word], term_indptr[word + np.uint64(1)]):
                at = np.uint64(size)
                indices[at], data[at], positions[at] = (
                    term_indices[term],
                    weight * term_shares[term],
                    position,
                )
                size += 1
        for cell in range(pair_indptr[document], pair_indptr[document + 1]):
            at, position = np.uint64(size), pair_positions[cell]
            weight = (
                _PAIR_WEIGHT
                * _frequency(pair_counts[cell], position, opening_end, lead_end)
                * idf[np.uint64(pairs[cell])]
            )
            indices[at], data[at], positions[at] = pairs[cell], weight, position
            size += 1
        scale = np.float32(1 / np.sqrt(max(squares, 1e-12)))
        for cell in range(indptr[document], size):
            data[np.uint64(cell)] *= scale
        indptr[document + 1] = size
    return indptr, indices, data, positions, known
