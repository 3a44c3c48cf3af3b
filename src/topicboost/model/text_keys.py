"""A key for each text that stays the same from one run, file or model to the next.

`Tokens.fingerprints` changes with the lexicon that cuts Chinese into words, and with the identifiers that a
corpus masks. These keys do not. Saved models hold them, so they must not change.
"""

import numpy as np

from topicboost.parallel.compile import kernel
from topicboost.text.characters import CODE_MASK
from topicboost.text.tokenizer import Tokenizer
from topicboost.text.tokens import Tokens

NO_KEY = 0
"""The key of a text that has only punctuation and identifiers."""

_MASKS_ALL = Tokenizer(identifiers=np.empty(0, np.uint64))
_BASE = np.uint64(0x9E3779B97F4A7C15)
_MIXERS = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)  # those of SplitMix64


def text_keys(tokens: Tokens) -> np.ndarray:
    """A well-mixed uint64 for each document, from the folded characters of its words.

    Punctuation and identifiers, such as long numbers and mail addresses, are left out. So a key reveals
    nothing of those, and copies that differ only in a reference number share a key.
    """
    ids, bounds, _, words = _MASKS_ALL.mask(tokens)
    codes = words.letters & np.uint32(CODE_MASK)
    keys = _hash_documents(ids, bounds, codes, words.bounds, words.is_punctuation())
    for mixer in _MIXERS:
        keys = (keys ^ (keys >> np.uint64(30))) * mixer
    return keys ^ (keys >> np.uint64(31))


@kernel
def _hash_documents(
    ids: np.ndarray, bounds: np.ndarray, codes: np.ndarray, word_bounds: np.ndarray, left_out: np.ndarray
) -> np.ndarray:
    """Each document's characters as a polynomial in `_BASE`, put together from those of its words."""
    hashes, powers = np.zeros(len(left_out), np.uint64), np.ones(len(left_out), np.uint64)
    for word in np.flatnonzero(~left_out):
        for index in range(word_bounds[word], word_bounds[word + 1]):
            hashes[word] = hashes[word] * _BASE + np.uint64(codes[index])
            powers[word] *= _BASE
    keys = np.zeros(len(bounds) - 1, np.uint64)
    for document in range(len(keys)):
        for word in ids[bounds[document] : bounds[document + 1]]:
            keys[document] = keys[document] * powers[word] + hashes[word]
    return keys
