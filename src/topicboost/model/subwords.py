"""Subwords: runs of four letters inside a word, by which an unseen word gets the evidence of similar ones."""

import numpy as np

from topicboost.parallel.compile import helper, kernel
from topicboost.text.characters import HAN, UNSPACED, kind_of
from topicboost.text.keys import SUBWORD, extend, find_all

# These are part of the model format.
_SUBWORD_WEIGHT = 0.8  # beside 1 for the word, whose evidence they partly repeat
_SUBWORD_LETTERS = 4
_MOST_SUBWORDS = 20  # of one word. Longer ones are codes.


@helper
def _is_unspaced(letter: np.uint32) -> bool:
    return kind_of(letter) == HAN or kind_of(letter) == UNSPACED


@kernel
def subword_keys(letters: np.ndarray, bounds: np.ndarray, known: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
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


def word_terms(
    keys: np.ndarray, letters: np.ndarray, bounds: np.ndarray, table: np.ndarray, training: bool
) -> tuple[np.ndarray, ...]:
    """Each word's own row in `table`; its terms and their shares in CSR form; and whether it is known.

    Unless `training`, a known word has no subwords, as a model has added them into its row.
    """
    rows = find_all(table, keys)
    subwords, subword_bounds = subword_keys(letters, bounds, rows[:0] if training else rows)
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
    term_indptr, known = np.empty(len(rows) + 1, np.int64), np.empty(len(rows), np.int32)
    indices = np.empty(len(rows) + len(subword_rows), np.int32)
    shares = np.empty(len(indices), np.float32)
    size = term_indptr[0] = 0
    for word in range(len(rows)):
        if rows[word] >= 0:
            indices[size], shares[size] = rows[word], 1
            size += 1
        start, end = subword_bounds[word], subword_bounds[word + 1]
        for subword in range(start, end):
            if subword_rows[subword] >= 0:
                indices[size], shares[size] = subword_rows[subword], _SUBWORD_WEIGHT / np.sqrt(end - start)
                size += 1
        # A Chinese character means something alone, as four letters of an unseen word do not.
        known[word] = rows[word] >= 0 or (size > term_indptr[word] and _is_unspaced(letters[bounds[word]]))
        term_indptr[word + 1] = size
    return term_indptr, indices[:size], shares[:size], known
