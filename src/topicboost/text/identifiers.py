"""Numbers, codes and mail addresses that point to one person, and their masking.

A model's keys are hashes, which hide nothing from someone who tries every number. So a tokenizer keeps the
keys of the identifiers that many documents hold, such as an error code, and reads each token of any other
as one and the same word, the mask. It does so in training and in prediction alike.
"""

from collections.abc import Sequence

import numpy as np

from topicboost.parallel.compile import kernel
from topicboost.text.characters import CODE_MASK, KIND_SHIFT, PUNCTUATION, code_of, kind_of
from topicboost.text.keys import SUBWORD, WORD, distinct, find_all, pair_key
from topicboost.text.tally import ONES, tally
from topicboost.text.tokens import Tokens
from topicboost.text.vocabulary import Frequencies, merge_frequencies
from topicboost.text.words import Words

LEAST_DOCUMENTS = 3  # A ticket and its reply hold the same customer's number.
MOST_IDENTIFIERS = 50_000
_MOST_COUNTED = 500_000  # in one part; bounds what travels between workers

# The rest is part of tokenizer version 2.
_LONG_NUMBER = 5  # digits; years and small amounts have fewer
_LONG_GROUPED_NUMBER = 7  # digits in all, as in the shortest phone numbers
_MOST_SEPARATORS = 2  # between two groups, as in (555)-0100
_CODE_SWITCHES, _SHORTEST_CODE = 3, 6  # between letters and digits, as in K7X9QZ but not log4net
_CODE_DIGITS, _LONG_CODE = 4, 8  # as in jsmith1985 but not vs2008

_PLAIN, _SEPARATOR, _GROUP, _CODE, _MAILBOX = range(5)
_AT, _ZERO, _NINE, _ELLIPSIS = map(ord, "@09…")
# The masks "…" and, for a mailbox, "…@". As punctuation, they name no topic and do not make a text known.
# No text spells them, since an ellipsis folds to three dots.
_MASK_LETTERS = np.array([_ELLIPSIS, _ELLIPSIS, _AT], np.uint32) | PUNCTUATION << KIND_SHIFT
_MASKS = Words(np.array([1, 2], np.uint64) * SUBWORD, _MASK_LETTERS, np.array([0, 1, 3]))


def count_identifiers(tokens: Tokens) -> Frequencies:
    """How many documents hold each identifier."""
    positions, keys = _identifiers(tokens.ids, tokens.bounds, *tokens.words)
    numbers, firsts, _ = distinct(keys, len(keys))
    once_a_document = tally(numbers, np.searchsorted(positions, tokens.bounds), ONES)[1]
    counted = Frequencies(keys[firsts], np.bincount(once_a_document, minlength=len(firsts)))
    return counted.take(counted.commonest(_MOST_COUNTED))


def common_identifiers(counts: Sequence[Frequencies]) -> np.ndarray:
    """The keys of the identifiers that are not to be masked, commonest first."""
    merged = merge_frequencies(counts, _MOST_COUNTED)
    merged = merged.take(np.argsort(merged.keys))  # Ties then fall alike however the corpus is split.
    return merged.keys[merged.commonest(MOST_IDENTIFIERS, LEAST_DOCUMENTS)]


def masked(tokens: Tokens, common: np.ndarray) -> Tokens:
    """`tokens` with the mask in place of each identifier whose key is not in the table `common`.

    The masked words stay among `Tokens.words` until those are pruned.
    """
    positions, keys = _identifiers(tokens.ids, tokens.bounds, *tokens.words)
    if not len(positions) or not len(rare := positions[find_all(common, keys) < 0]):
        return tokens
    words, ids = tokens.words, tokens.ids.copy()
    is_mailbox = words.letters[words.bounds[ids[rare] + 1] - 1] & CODE_MASK == _AT
    ids[rare] = len(words.keys) + is_mailbox
    return tokens._replace(ids=ids, words=Words.join([words, _MASKS]))


def count_masks(tokens: Tokens) -> int:
    """How many of the tokens are masks."""
    masks = np.flatnonzero(np.isin(tokens.words.keys, _MASKS.keys))
    return sum(int(np.count_nonzero(tokens.ids == mask)) for mask in masks)


@kernel
def _shapes(letters: np.ndarray, bounds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """What each word could be in an identifier, and how many digits it has."""
    shapes, digit_counts = np.empty(len(bounds) - 1, np.int8), np.empty(len(bounds) - 1, np.int8)
    for word in range(len(shapes)):
        start, end = bounds[word], bounds[word + 1]
        digits, switches, after_digit = 0, 0, _ZERO <= code_of(letters[start]) <= _NINE
        for position in range(start, end):
            is_digit = _ZERO <= code_of(letters[np.uint64(position)]) <= _NINE
            digits += is_digit
            switches += is_digit != after_digit
            after_digit = is_digit
        length = end - start
        is_handle = length > 1 and code_of(letters[start]) == _AT
        is_mixed = switches >= _CODE_SWITCHES and length >= _SHORTEST_CODE
        if length > 1 and code_of(letters[end - 1]) == _AT:
            shapes[word] = _MAILBOX
        elif is_handle or is_mixed or digits >= (_CODE_DIGITS if length >= _LONG_CODE else _LONG_NUMBER):
            shapes[word] = _CODE
        elif digits == length:
            shapes[word] = _GROUP
        elif kind_of(letters[start]) == PUNCTUATION and code_of(letters[start]) != _ELLIPSIS:
            shapes[word] = _SEPARATOR
        else:
            shapes[word] = _PLAIN
        digit_counts[word] = digits
    return shapes, digit_counts


@kernel
def _identifiers(
    ids: np.ndarray, bounds: np.ndarray, word_keys: np.ndarray, letters: np.ndarray, letter_bounds: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The position of each token that belongs to an identifier, and that identifier's key."""
    shapes, digit_counts = _shapes(letters, letter_bounds)
    positions, keys = np.empty(len(ids), np.int64), np.empty(len(ids), np.uint64)
    size = 0
    for document in range(len(bounds) - 1):
        position, limit = bounds[document], bounds[document + 1]
        while position < limit:
            word = np.uint64(ids[np.uint64(position)])
            if shapes[word] < _GROUP:
                position += 1
            elif shapes[word] == _GROUP:
                first, digits, separators, key = size, 0, 0, WORD
                while position < limit and separators <= _MOST_SEPARATORS:
                    group = ids[position]
                    if shapes[group] == _GROUP:
                        positions[size], key = position, pair_key(key, word_keys[group])
                        size, digits, separators = size + 1, digits + digit_counts[group], 0
                    elif shapes[group] == _SEPARATOR:
                        separators += 1
                    else:
                        break
                    position += 1
                keys[first:size] = key
                size = size if digits >= _LONG_GROUPED_NUMBER else first
            elif shapes[word] == _MAILBOX and position + 1 < limit:
                # The name counts with its host. The host counts alone, as many people may share it.
                host = word_keys[ids[position + 1]]
                positions[size], keys[size] = position, pair_key(word_keys[word], host)
                positions[size + 1], keys[size + 1] = position + 1, pair_key(SUBWORD, host)
                size, position = size + 2, position + 2
            else:
                positions[size], keys[size] = position, word_keys[word]
                size, position = size + 1, position + 1
    return positions[:size], keys[:size]
