"""Tokenised documents in a compact form that no longer needs the text."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from topicboost.parallel.compile import kernel
from topicboost.text.characters import spell
from topicboost.text.keys import distinct

TITLE_END, SUMMARY_END, FIRST_PARAGRAPH_END, LAST_PARAGRAPH_START = range(4)


class Tokens(NamedTuple):
    """Document `d` is `words[bounds[d]:bounds[d + 1]]`; word `w` has `keys[w]` and its run of `letters`."""

    words: np.ndarray  # int32
    bounds: np.ndarray
    marks: np.ndarray  # (documents, 4) int32 token positions, named above; no paragraphs leaves the last two 0
    keys: np.ndarray  # uint64
    letters: np.ndarray  # uint32 folded characters
    letter_bounds: np.ndarray

    @property
    def n_documents(self) -> int:
        return len(self.bounds) - 1

    def spellings(self, words: np.ndarray) -> list[str]:
        letters, bounds = gather(self.letters, self.letter_bounds[words], self.letter_bounds[words + 1])
        return spell(np.insert(letters, bounds[1:], ord("\n"))).split("\n")[:-1]

    def take(self, documents: np.ndarray) -> "Tokens":
        """The given documents, with only the words that they use."""
        words, bounds = gather(self.words.view(np.uint32), self.bounds[documents], self.bounds[documents + 1])
        used = np.zeros(len(self.keys), bool)
        used[words] = True
        kept = np.flatnonzero(used)
        letters = gather(self.letters, self.letter_bounds[kept], self.letter_bounds[kept + 1])
        numbers = np.cumsum(used, dtype=np.int32) - 1
        return Tokens(numbers[words], bounds, self.marks[documents], self.keys[kept], *letters)

    def batches(self, tokens: int = 100_000) -> list["Tokens"]:
        """Runs of documents of about the given size, which share this object's words and memory."""
        cuts = np.unique([0, *np.searchsorted(self.bounds, np.arange(tokens, self.bounds[-1], tokens))])
        cuts = cuts[(cuts < self.n_documents) | (cuts == 0)]
        return [
            self._replace(
                words=self.words[self.bounds[start] : self.bounds[end]],
                bounds=self.bounds[start : end + 1] - self.bounds[start],
                marks=self.marks[start:end],
            )
            for start, end in zip(cuts, [*cuts[1:], self.n_documents], strict=True)
        ]


def join_bounds(pieces: Sequence[np.ndarray]) -> np.ndarray:
    """The bounds of runs laid end to end."""
    return np.concatenate([[0], np.cumsum(np.concatenate([np.diff(bounds) for bounds in pieces]))])


def concatenate(pieces: Sequence[Tokens]) -> Tokens:
    """The documents of all pieces, in order, over one list of words."""
    if len(pieces) == 1:
        return pieces[0]
    keys = np.concatenate([piece.keys for piece in pieces])
    numbers, firsts, _ = distinct(keys, len(keys) // 2)
    renumbered = np.split(numbers, np.cumsum([len(piece.keys) for piece in pieces[:-1]]))
    letter_bounds = join_bounds([piece.letter_bounds for piece in pieces])
    letters = np.concatenate([piece.letters for piece in pieces])
    return Tokens(
        np.concatenate([new.take(piece.words) for new, piece in zip(renumbered, pieces, strict=True)]),
        join_bounds([piece.bounds for piece in pieces]),
        np.concatenate([piece.marks for piece in pieces]),
        keys[firsts],
        *gather(letters, letter_bounds[firsts], letter_bounds[firsts + 1]),
    )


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
