"""Tokenised documents in a compact form that no longer needs the text."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from topicboost.parallel.compile import kernel
from topicboost.text.characters import PUNCTUATION, kind_of, spell_each
from topicboost.text.keys import WORD, distinct, pair_key
from topicboost.text.ragged import gather, join_bounds
from topicboost.text.words import Words

TITLE_END, SUMMARY_END, FIRST_PARAGRAPH_END, LAST_PARAGRAPH_START = range(4)
FINGERPRINTS = 2**52
_BATCH_TOKENS = 100_000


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
        """How many documents there are."""
        return len(self.bounds) - 1

    def take(self, documents: np.ndarray) -> "Tokens":
        """The given documents, with only the words that they use."""
        ids, bounds = gather(
            self.ids.view(np.uint32), self.bounds[:-1][documents], self.bounds[1:][documents]
        )
        return Tokens(ids.view(np.int32), bounds, self.marks[documents], self.words).pruned()

    def without(self, dropped: np.ndarray) -> "Tokens":
        """The same documents without the tokens of a mask."""
        positions = np.flatnonzero(dropped)
        if not len(positions):
            return self
        return self._moved(self.ids[~dropped], self.words, lambda old: old - np.searchsorted(positions, old))

    def substituted(self, words: np.ndarray, replacements: "Tokens") -> "Tokens":
        """The same documents, with document `i` of `replacements` in the place of each word `words[i]`."""
        n_words = len(self.words.keys)
        kept = np.delete(np.arange(n_words), words)
        marks = np.zeros((len(kept), 4), np.int32)
        unchanged = Tokens(
            np.arange(len(kept), dtype=np.int32), np.arange(len(kept) + 1), marks, self.words.take(kept)
        )
        pieces = Tokens.join([unchanged, replacements])
        piece_of = np.empty(n_words, np.int64)
        piece_of[np.append(kept, words)] = np.arange(n_words)
        starts, ends = pieces.bounds[piece_of], pieces.bounds[piece_of + 1]
        ids, offsets = gather(pieces.ids.view(np.uint32), starts[self.ids], ends[self.ids])
        return self._moved(ids.view(np.int32), pieces.words, offsets.take)

    def _moved(self, ids: np.ndarray, words: Words, move: Callable[[np.ndarray], np.ndarray]) -> "Tokens":
        """The same documents as other tokens. `move` gives the new position of each old one."""
        bounds = move(self.bounds)
        marks = move(self.bounds[:-1, None] + self.marks) - bounds[:-1, None]
        return Tokens(ids, bounds, marks.astype(np.int32), words).pruned()

    def pruned(self) -> "Tokens":
        """The same documents, with only the words that they use."""
        used = np.zeros(len(self.words.keys), bool)
        used[self.ids] = True
        if used.all():
            return self
        numbers = np.cumsum(used, dtype=np.int32) - 1
        return self._replace(ids=numbers[self.ids], words=self.words.take(np.flatnonzero(used)))

    def spellings(self) -> list[str]:
        """Each document as a string, with a space after each token."""
        _, letters, offsets = self.words.take(self.ids)
        spaced = np.insert(letters, offsets[1:], ord(" "))
        return spell_each(spaced, offsets[self.bounds] + self.bounds)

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

    def opening_ends(self, n_words: int) -> np.ndarray:
        """For each document, the position of the token after its first `n_words` words, or its length.

        Tokens of the kind PUNCTUATION do not count as words, so they do not shorten an opening.
        """
        return _opening_ends(self.ids, self.bounds, self.words.letters, self.words.bounds, n_words)

    def fingerprints(self) -> np.ndarray:
        """A well-mixed number below `FINGERPRINTS` for each document, decided by its tokens alone."""
        return _fingerprints(self.ids, self.bounds, self.words.keys)


@kernel
def _opening_ends(
    ids: np.ndarray, bounds: np.ndarray, letters: np.ndarray, letter_bounds: np.ndarray, n_words: int
) -> np.ndarray:
    ends = np.empty(len(bounds) - 1, np.int32)
    for document in range(len(ends)):
        position, seen = bounds[document], 0
        while position < bounds[document + 1] and seen < n_words:
            seen += kind_of(letters[letter_bounds[ids[position]]]) != PUNCTUATION
            position += 1
        ends[document] = position - bounds[document]
    return ends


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
