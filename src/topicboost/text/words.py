"""The distinct words of tokenised documents."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from topicboost.parallel.compile import kernel
from topicboost.text.characters import (
    HAN,
    PUNCTUATION,
    UNSPACED,
    code_of,
    kind_of,
    kinds_of,
    spell_each,
)
from topicboost.text.ragged import gather, join_bounds

_SIGNS_READ_EVERYWHERE = tuple(map(ord, "!?%@"))  # punctuation of the kind SYMBOL


class Words(NamedTuple):
    """Word `w` has the key `keys[w]` and the folded characters `letters[bounds[w]:bounds[w + 1]]`."""

    keys: np.ndarray
    letters: np.ndarray
    bounds: np.ndarray

    @classmethod
    def join(cls, pieces: Sequence["Words"]) -> "Words":
        """The words of all pieces, in order, with any repeats."""
        keys, letters, bounds = zip(*pieces, strict=True)
        return cls(np.concatenate(keys), np.concatenate(letters), join_bounds(bounds))

    def take(self, ids: np.ndarray) -> "Words":
        """The words `ids`."""
        return Words(self.keys[ids], *gather(self.letters, self.bounds[:-1][ids], self.bounds[1:][ids]))

    def spellings(self) -> list[str]:
        """Each word as a string, in lower case."""
        return spell_each(self.letters, self.bounds)

    def kinds(self) -> np.ndarray:
        """The kind of each word's first character."""
        return kinds_of(self.letters[self.bounds[:-1]])

    def is_unspaced(self) -> np.ndarray:
        """Whether each word is in a script that the lexicon segments."""
        kinds = self.kinds()
        return (kinds == HAN) | (kinds == UNSPACED)

    def is_punctuation(self) -> np.ndarray:
        """Whether each word is punctuation or an identifier's mask. Emoji and currency signs are neither."""
        return _is_punctuation(self.letters, self.bounds)


@kernel
def _is_punctuation(letters: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    found = np.empty(len(bounds) - 1, np.bool_)
    for word in range(len(found)):
        first, is_single = letters[np.uint64(bounds[word])], bounds[word + 1] - bounds[word] == 1
        found[word] = kind_of(first) == PUNCTUATION or (
            is_single and code_of(first) in _SIGNS_READ_EVERYWHERE
        )
    return found
