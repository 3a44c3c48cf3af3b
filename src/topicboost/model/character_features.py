"""Documents as character n-grams, which tell apart short texts that share no whole word.

The characters are those of the tokens, with a space between two words unless either is of a script that is
written without spaces. Every run of up to four characters is an n-gram; a Chinese character counts as two.
The n-grams that start at one position are prefixes of each other, so a model keeps one row for the longest,
into which the shorter ones are added. Scoring then takes one row for each character.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from topicboost.parallel.compile import helper, kernel
from topicboost.text.characters import HAN, KATAKANA, UNSPACED, kind_of
from topicboost.text.keys import SUBWORD, extend, find, table_of
from topicboost.text.tally import SparseRows
from topicboost.text.tokens import Tokens

# These three are part of the model format.
LONGEST = 4
_OPENING = 400  # Only this many characters of a document are read, which bounds the time that it takes.
_SPACE = np.uint32(ord(" "))


class Characters(NamedTuple):
    """Document `d` is the folded characters `codes[indptr[d]:indptr[d + 1]]`."""

    codes: np.ndarray
    indptr: np.ndarray
    positions: np.ndarray  # of each character's token in its document; a space goes with the next token

    @classmethod
    def of(cls, tokens: Tokens) -> "Characters":
        """The opening characters of each document."""
        return cls(*_spell_out(tokens.ids, tokens.bounds, tokens.words.letters, tokens.words.bounds))

    def ngrams(self) -> np.ndarray:
        """The (characters, LONGEST) keys of the n-grams that start at each, shortest first; 0 for none."""
        return _all_ngrams(self.codes, self.indptr)


@dataclass(frozen=True, eq=False)
class CharacterFeatures:
    """The known n-grams."""

    keys: np.ndarray  # uint64
    squares: np.ndarray  # float32: what an n-gram and its prefixes add to a document's squared length

    def __reduce__(self) -> tuple[Any, ...]:
        return CharacterFeatures, (self.keys, self.squares)

    @cached_property
    def table(self) -> np.ndarray:
        """The hash table of the keys."""
        return table_of(self.keys)

    def take(self, rows: np.ndarray) -> "CharacterFeatures":
        """Only the n-grams at `rows`. Where a text has a dropped one, its longest kept prefix stands in."""
        return CharacterFeatures(self.keys[rows], self.squares[rows])

    def rows(self, tokens: Tokens) -> SparseRows:
        """The longest known n-gram at each character, with the values that give each row unit length.

        The row of a document that is too long to be read whole is shorter, as the words see all of it.
        """
        lengths = np.diff(tokens.bounds)
        return SparseRows(*_longest_known(*Characters.of(tokens), lengths, self.table, self.squares))


@helper
def _is_unspaced(letter: np.uint32) -> bool:
    return kind_of(letter) == HAN or kind_of(letter) == UNSPACED or kind_of(letter) == KATAKANA


@kernel
def _spell_out(
    ids: np.ndarray, bounds: np.ndarray, letters: np.ndarray, letter_bounds: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    room = 0
    for document in range(len(bounds) - 1):
        length = 1
        for word in ids[bounds[document] : min(bounds[document + 1], bounds[document] + _OPENING)]:
            length += letter_bounds[word + 1] - letter_bounds[word] + 1
        room += min(length, _OPENING + 1)
    codes, positions = np.empty(room, np.uint32), np.empty(room, np.int32)
    indptr = np.empty(len(bounds), np.int64)
    size = indptr[0] = 0
    for document in range(len(bounds) - 1):
        limit, after_unspaced, position = size + _OPENING, False, 0
        for position in range(bounds[document + 1] - bounds[document]):
            word = ids[bounds[document] + position]
            start, end = letter_bounds[word], letter_bounds[word + 1]
            unspaced = start < end and _is_unspaced(letters[start])
            if position == 0 or not (unspaced or after_unspaced):
                codes[size], positions[size] = _SPACE, position
                size += 1
            for letter in letters[start : min(end, start + limit - size)]:
                codes[np.uint64(size)], positions[np.uint64(size)] = letter, position
                size += 1
            after_unspaced = unspaced
            if size == limit:
                break
        if size > indptr[document]:
            codes[size], positions[size] = _SPACE, position
            size += 1
        indptr[document + 1] = size
    return codes[:size], indptr, positions[:size]


@helper
def _ngrams_at(codes: np.ndarray, start: int, limit: int, keys: np.ndarray, first: int) -> int:
    """Write the keys of the n-grams that begin at `start` to `keys[first:]`, and return their number."""
    key, length, count = SUBWORD, 0, 0
    for index in range(start, min(start + LONGEST, limit)):
        code = codes[np.uint64(index)]
        length += 2 if kind_of(code) == HAN else 1
        if length <= LONGEST:
            key = keys[np.uint64(first + count)] = extend(key, code)
            count += 1
    return count


@kernel
def _all_ngrams(codes: np.ndarray, indptr: np.ndarray) -> np.ndarray:
    keys = np.zeros(len(codes) * LONGEST, np.uint64)
    for document in range(len(indptr) - 1):
        for start in range(indptr[document], indptr[document + 1]):
            _ngrams_at(codes, start, indptr[document + 1], keys, start * LONGEST)
    return keys.reshape((len(codes), LONGEST))


@kernel
def _longest_known(
    codes: np.ndarray,
    bounds: np.ndarray,
    tokens: np.ndarray,
    lengths: np.ndarray,
    table: np.ndarray,
    squares: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    indptr, indices = np.empty(len(bounds), np.int64), np.empty(len(codes), np.int32)
    data, positions = np.empty(len(codes), np.float32), np.empty(len(codes), np.int32)
    keys = np.empty(LONGEST, np.uint64)
    size = indptr[0] = 0
    for document in range(len(bounds) - 1):
        squared_length = 0.0
        for start in range(bounds[document], bounds[document + 1]):
            count, row = _ngrams_at(codes, start, bounds[document + 1], keys, 0), -1
            while count and row < 0:
                count -= 1
                row = find(table, keys[np.uint64(count)])
            if row >= 0:
                indices[np.uint64(size)], positions[np.uint64(size)] = row, tokens[np.uint64(start)]
                squared_length += squares[np.uint64(row)]
                size += 1
        if size > indptr[document]:
            share_read = (tokens[bounds[document + 1] - 1] + 1) / lengths[document]
            data[indptr[document] : size] = np.sqrt(share_read / squared_length)
        indptr[document + 1] = size
    return indptr, indices[:size], data[:size], positions[:size]
