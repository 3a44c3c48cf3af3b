"""Documents as weighted words, pairs and subwords: the input of the default classifier.

A term weighs (1 + log(count) + a bonus for standing early) × its idf, over the length of the document's
word vector. A word shares its weight with its subwords, so their evidence is linear in the words: a model
adds it into each known word's own row, and looks subwords up only for words that it has never seen.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from topicboost.parallel.compile import helper, kernel
from topicboost.parallel.threads import thread_map
from topicboost.text.characters import HAN, UNSPACED, kind_of
from topicboost.text.keys import SUBWORD, extend, find_all, table_of
from topicboost.text.tally import ONES, SparseRows, as_matrix, tally
from topicboost.text.tokens import Tokens, Words
from topicboost.text.vocabulary import Frequencies, Vocabulary, add_up

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_OPENING, _OPENING_BONUS = 12, 1.0
_LEAD, _LEAD_BONUS = 50, 0.7
_PAIR_WEIGHT, _SUBWORD_WEIGHT = 0.7, 0.8
_SUBWORD_LETTERS, _MOST_SUBWORDS = 4, 20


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
        keys, bounds = _subword_keys(*vocabulary.words[1:], np.empty(0, np.int32))
        subwords, _ = add_up(keys, np.repeat(vocabulary.documents, np.diff(bounds)))
        subwords = subwords.take(subwords.commonest(most_subwords, 2))
        documents = np.concatenate([vocabulary.documents, pairs.documents, subwords.documents, [1]])
        idf = inverse_document_frequency(documents, vocabulary.n_documents)
        keys = np.concatenate([vocabulary.words.keys, pairs.keys, subwords.keys])
        only_punctuation = bool(vocabulary.words.is_punctuation().all())
        return cls(
            keys, idf[:-1], len(vocabulary.documents), len(pairs.keys), float(idf[-1]), only_punctuation
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return WordFeatures, (
            self.keys,
            self.idf,
            self.n_words,
            self.n_pairs,
            self.unseen_idf,
            self.knows_punctuation,
        )

    @cached_property
    def table(self) -> np.ndarray:
        return table_of(self.keys)

    def take(self, rows: np.ndarray) -> "WordFeatures":
        """Only the terms at the ascending `rows`."""
        n_words, n_terms = np.searchsorted(rows, [self.n_words, self.n_words + self.n_pairs]).tolist()
        return replace(
            self, keys=self.keys[rows], idf=self.idf[rows], n_words=n_words, n_pairs=n_terms - n_words
        )

    def cells(self, tokens: Tokens) -> tuple[SparseRows, np.ndarray]:
        """The terms that a model scores, and for each document whether any of its words is known."""
        *terms, known = _word_terms(*tokens.words, self.table, False)
        if not self.knows_punctuation:
            known[tokens.words.is_punctuation()] = False
        return self._cells(tokens, (*terms, known))

    def matrix(self, tokens: Tokens) -> "csr_array":
        """The terms that a model trains on, with the subwords of every word."""
        terms = _word_terms(*tokens.words, self.table, True)

        def summed(batch: Tokens) -> SparseRows:
            cells, _ = self._cells(batch, terms)
            return SparseRows(*tally(cells.indices, cells.indptr, cells.data))._replace(positions=ONES)

        return as_matrix(thread_map(summed, tokens.batches()), len(self.keys))

    def word_matrix(self, words: Words) -> "csr_array":
        """For each word, its own term and its subwords, with the share of its weight that each gets."""
        _, bounds, columns, shares, _ = _word_terms(*words, self.table, True)
        return as_matrix([SparseRows(bounds, columns, shares, ONES)], len(self.keys))

    def _cells(self, tokens: Tokens, terms: tuple[np.ndarray, ...]) -> tuple[SparseRows, np.ndarray]:
        pairs = find_all(self.table, tokens.pairs())
        words = tally(tokens.ids, tokens.bounds, ONES)
        *cells, known = _weigh(
            *words,
            *tally(pairs, tokens.bounds, ONES),
            tokens.opening_ends(_OPENING),
            tokens.opening_ends(_LEAD),
            *terms,
            self.idf,
            self.unseen_idf,
        )
        return SparseRows(*cells), known > 0


@helper
def _is_unspaced(letter: np.uint32) -> bool:
    return kind_of(letter) == HAN or kind_of(letter) == UNSPACED


@kernel
def _subword_keys(
    letters: np.ndarray, bounds: np.ndarray, known: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each word's runs of four letters, with its two ends as letters; in unspaced scripts, its characters.

    Words with `known[w] >= 0` are left out. `known` may be empty.
    """
    keys, key_bounds = np.empty(len(letters), np.uint64), np.empty(len(bounds), np.int64)
    size = key_bounds[0] = 0
    for word in range(len(bounds) - 1):
        start, end = bounds[word], bounds[word + 1]
        if not len(known) or known[word] < 0:
            width, margin = (1, 0) if _is_unspaced(letters[start]) else (_SUBWORD_LETTERS, 1)
            for first in range(start - margin, min(end + margin - width + 1, start + _MOST_SUBWORDS)):
                key = SUBWORD
                for position in range(first, first + width):
                    key = extend(key, letters[position] if start <= position < end else np.uint32(1))
                keys[size] = key
                size += 1
        key_bounds[word + 1] = size
    return keys[:size], key_bounds


def _word_terms(
    keys: np.ndarray, letters: np.ndarray, bounds: np.ndarray, table: np.ndarray, training: bool
) -> tuple[np.ndarray, ...]:
    rows = find_all(table, keys)
    subwords, subword_bounds = _subword_keys(letters, bounds, rows[:0] if training else rows)
    return rows, *_share_out(rows, find_all(table, subwords), subword_bounds, letters, bounds)


@kernel
def _share_out(
    rows: np.ndarray,
    subword_rows: np.ndarray,
    subword_bounds: np.ndarray,
    letters: np.ndarray,
    bounds: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Each word's known terms and their shares in CSR form, and whether the word counts as known."""
    term_bounds, known = np.empty(len(rows) + 1, np.int64), np.empty(len(rows), np.int32)
    columns = np.empty(len(rows) + len(subword_rows), np.int32)
    shares = np.empty(len(columns), np.float32)
    size = term_bounds[0] = 0
    for word in range(len(rows)):
        if rows[word] >= 0:
            columns[size], shares[size] = rows[word], 1
            size += 1
        start, end = subword_bounds[word], subword_bounds[word + 1]
        for subword in range(start, end):
            if subword_rows[subword] >= 0:
                columns[size], shares[size] = subword_rows[subword], _SUBWORD_WEIGHT / np.sqrt(end - start)
                size += 1
        # A Chinese character means something alone, as four letters of an unseen word do not.
        known[word] = rows[word] >= 0 or (size > term_bounds[word] and _is_unspaced(letters[bounds[word]]))
        term_bounds[word + 1] = size
    return term_bounds, columns[:size], shares[:size], known


@helper
def _frequency(count: np.float32, position: np.int32, opening_end: np.int32, lead_end: np.int32) -> float:
    damped = 1.0 if count == 1 else 1.0 + np.log(count)
    return damped + _OPENING_BONUS * (position < opening_end) + _LEAD_BONUS * (position < lead_end)


@kernel
def _weigh(
    word_bounds: np.ndarray,
    words: np.ndarray,
    word_counts: np.ndarray,
    word_positions: np.ndarray,
    pair_bounds: np.ndarray,
    pairs: np.ndarray,
    pair_counts: np.ndarray,
    pair_positions: np.ndarray,
    opening_ends: np.ndarray,
    lead_ends: np.ndarray,
    word_rows: np.ndarray,
    term_bounds: np.ndarray,
    term_columns: np.ndarray,
    term_shares: np.ndarray,
    word_known: np.ndarray,
    idf: np.ndarray,
    unseen_idf: float,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The sparse rows that the module describes, and how many known words each document has."""
    room = len(pairs)
    for word in words:
        room += term_bounds[word + 1] - term_bounds[word]
    bounds, columns = np.empty(len(word_bounds), np.int64), np.empty(room, np.int32)
    values, positions = np.empty(room, np.float32), np.empty(room, np.int32)
    known = np.empty(len(bounds) - 1, np.int32)
    size = bounds[0] = 0
    for document in range(len(known)):
        squares, known[document] = 0.0, 0
        opening_end, lead_end = opening_ends[document], lead_ends[document]
        for cell in range(word_bounds[document], word_bounds[document + 1]):
            word, position = np.uint64(words[cell]), word_positions[cell]
            weight = _frequency(word_counts[cell], position, opening_end, lead_end)
            weight *= idf[np.uint64(word_rows[word])] if word_rows[word] >= 0 else unseen_idf
            squares += weight * weight
            known[document] += word_known[word]
            for term in range(term_bounds[word], term_bounds[word + np.uint64(1)]):
                at = np.uint64(size)
                columns[at], values[at], positions[at] = (
                    term_columns[term],
                    weight * term_shares[term],
                    position,
                )
                size += 1
        for cell in range(pair_bounds[document], pair_bounds[document + 1]):
            at, position = np.uint64(size), pair_positions[cell]
            weight = (
                _PAIR_WEIGHT
                * _frequency(pair_counts[cell], position, opening_end, lead_end)
                * idf[np.uint64(pairs[cell])]
            )
            columns[at], values[at], positions[at] = pairs[cell], weight, position
            size += 1
        scale = np.float32(1 / np.sqrt(max(squares, 1e-12)))
        for cell in range(bounds[document], size):
            values[np.uint64(cell)] *= scale
        bounds[document + 1] = size
    return bounds, columns, values, positions, known
