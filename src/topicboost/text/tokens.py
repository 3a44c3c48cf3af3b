"""Tokenised documents in a compact form that no longer needs the text."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from topicboost.parallel.compile import kernel
from topicboost.text.characters import spell
from topicboost.text.keys import WORD, distinct, pair_key

TITLE_END, SUMMARY_END, FIRST_PARAGRAPH_END, LAST_PARAGRAPH_START = range(4)
FINGERPRINTS = 2**52
_BATCH_TOKENS = 100_000


class Words(NamedTuple):
    """Word `w` has the key `keys[w]` and the folded characters `letters[bounds[w]:bounds[w + 1]]`."""

    keys: np.ndarray
    letters: np.ndarray
    bounds: np.ndarray

    @classmethod
    def join(cls, pieces: Sequence["Words"]) -> "Words":
        keys, letters, bounds = zip(*pieces, strict=True)
        return cls(np.concatenate(keys), np.concatenate(letters), join_bounds(bounds))

    def take(self, ids: np.ndarray) -> "Words":
        return Words(self.keys[ids], *gather(self.letters, self.bounds[:-1][ids], self.bounds[1:][ids]))

    def spellings(self) -> list[str]:
        return spell(np.insert(self.letters, self.bounds[1:], ord("\n"))).split("\n")[:-1]


class Tokens(NamedTuple):
    """Document `d` is the words `ids[bounds[d]:bounds[d + 1]]`."""

    ids: np.ndarray  # int32
    bounds: np.ndarray
    marks: np.ndarray  # (documents, 4) token positions, named above; without paragraphs the last two are 0
    words: Words

    @classmethod
    def join(cls, pieces: Sequence["Tokens"]) -> "Tokens":
        """The documents of all pieces, in order, over one list of words."""
        if len(pieces) == 1:
            return pieces[0]
        words = Words.join([piece.words for piece in pieces])
        numbers, firsts, _ = distinct(words.keys, len(words.keys) // 3)
        renumbered = np.split(numbers, np.cumsum([len(piece.words.keys) for piece in pieces[:-1]]))
        return cls(
            np.concatenate([new.take(piece.ids) for new, piece in zip(renumbered, pieces, strict=True)]),
            join_bounds([piece.bounds for piece in pieces]),
            np.concatenate([piece.marks for piece in pieces]),
            words.take(firsts),
        )

    @property
    def n_documents(self) -> int:
        return len(self.bounds) - 1

    def take(self, documents: np.ndarray) -> "Tokens":
        """The given documents, with only the words that they use."""
        ids, bounds = gather(
            self.ids.view(np.uint32), self.bounds[:-1][documents], self.bounds[1:][documents]
        )
        used = np.zeros(len(self.words.keys), bool)
        used[ids] = True
        numbers = np.cumsum(used, dtype=np.int32) - 1
        return Tokens(numbers[ids], bounds, self.marks[documents], self.words.take(np.flatnonzero(used)))

    def batches(self) -> list["Tokens"]:
        """Runs of documents, of a size that a core's cache holds, which share this object's words."""
        cuts = np.flatnonzero(np.diff(self.bounds[:-1] // _BATCH_TOKENS)) + 1
        return [
            Tokens(
                self.ids[self.bounds[start] : self.bounds[end]],
                self.bounds[start : end + 1] - self.bounds[start],
                self.marks[start:end],
                self.words,
            )
            for start, end in pairwise([0, *cuts, self.n_documents])
        ]

    def pairs(self) -> np.ndarray:
        """The key of the pair that each token starts; 0 for the last of a document."""
        return _pair_keys(self.ids, self.bounds, self.words.keys)

    def fingerprints(self) -> np.ndarray:
        """A well-mixed number below `FINGERPRINTS` for each document, decided by its tokens alone."""
        return _fingerprints(self.ids, self.bounds, self.words.keys)


def join_bounds(pieces: Sequence[np.ndarray]) -> np.ndarray:
    """The bounds of runs laid end to end."""
    return np.cumsum(np.concatenate([[0], *(np.diff(bounds) for bounds in pieces)]))


@kernel
def gather(values: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The runs `values[start:end]` end to end, and their bounds."""
    bounds = np.empty(len(starts) + 1, np.int64)
    bounds[0] = 0
    for run in range(len(starts)):
        bounds[run + 1] = bounds[run] + ends[run] - starts[run]
    gathered = np.empty(bounds[-1], np.uint32)
    for run in range(len(starts)):
        for offset in range(ends[run] - starts[run]):
            gathered[np.uint64(bounds[run] + offset)] = values[np.uint64(starts[run] + offset)]
    return gathered, bounds


@kernel
def _pair_keys(ids: np.ndarray, bounds: np.ndarray, keys: np.ndarray) -> np.ndarray:
    pairs = np.empty(len(ids), np.uint64)
    for document in range(len(bounds) - 1):
        for index in range(bounds[document], bounds[document + 1]):
            last = index + 1 == bounds[document + 1]
            pairs[index] = np.uint64(0) if last else pair_key(keys[ids[index]], keys[ids[index + 1]])
    return pairs


@kernel
def _fingerprints(ids: np.ndarray, bounds: np.ndarray, keys: np.ndarray) -> np.ndarray:
    prints = np.empty(len(bounds) - 1, np.int64)
    for document in range(len(prints)):
        key = WORD
        for index in range(bounds[document], bounds[document + 1]):
            key = pair_key(key, keys[ids[index]])
        prints[document] = pair_key(key, WORD) >> np.uint64(12)
    return prints
