"""A key for each text that stays the same from one run, file or model to the next.

`Tokens.fingerprints` changes with the lexicon that cuts Chinese into words. These keys depend only on the
folded characters, wherever the words were cut. Saved models hold them, so they must not change.
"""

import numpy as np

from topicboost.parallel.compile import kernel
from topicboost.text.characters import CODE_MASK
from topicboost.text.tokens import Tokens

NO_KEY = 0
"""The key of a text that has no words, or only numbers that are left out."""

# "Error 404" is what a text says. With more digits, they may be an account, card or telephone number.
_MOST_DIGITS = 3
_BASE = np.uint64(0x9E3779B97F4A7C15)
_MIXERS = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)  # those of SplitMix64


def text_keys(tokens: Tokens) -> np.ndarray:
    """A well-mixed uint64 for each document.

    A text with more than three digits is hashed without the words that hold them. So its key reveals
    nothing of them, and copies that differ only in a reference number share a key.
    """
    codes = tokens.words.letters & np.uint32(CODE_MASK)
    counts = np.bincount(codes)
    is_digit = np.zeros(len(counts), np.uint8)
    is_digit[[code for code in np.flatnonzero(counts).tolist() if chr(code).isdecimal()]] = 1
    keys = _hash_documents(tokens.ids, tokens.bounds, codes, tokens.words.bounds, is_digit)
    for mixer in _MIXERS:
        keys = (keys ^ (keys >> np.uint64(30))) * mixer
    return keys ^ (keys >> np.uint64(31))


@kernel
def _hash_documents(
    ids: np.ndarray, bounds: np.ndarray, codes: np.ndarray, word_bounds: np.ndarray, is_digit: np.ndarray
) -> np.ndarray:
    """Each document's characters as a polynomial in `_BASE`, put together from those of its words."""
    n_words = len(word_bounds) - 1
    hashes, powers = np.zeros(n_words, np.uint64), np.ones(n_words, np.uint64)
    digits = np.zeros(n_words, np.int64)
    for word in range(n_words):
        for index in range(word_bounds[word], word_bounds[word + 1]):
            hashes[word] = hashes[word] * _BASE + np.uint64(codes[index])
            powers[word] *= _BASE
            digits[word] += is_digit[codes[index]]
    keys = np.empty(len(bounds) - 1, np.uint64)
    for document in range(len(keys)):
        whole = without_numbers = np.uint64(0)
        n_digits = 0
        for index in range(bounds[document], bounds[document + 1]):
            word = ids[index]
            whole = whole * powers[word] + hashes[word]
            n_digits += digits[word]
            if not digits[word]:
                without_numbers = without_numbers * powers[word] + hashes[word]
        keys[document] = whole if n_digits <= _MOST_DIGITS else without_numbers
    return keys
