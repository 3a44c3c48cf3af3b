"""A count matrix as tokens, sorted into a grid of document blocks by word blocks.

The cells on one diagonal of the grid share no document and no word, so threads can sample them at once.
The grid depends on the data alone, which is why results do not depend on the thread count.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from topicboost.limits import check_limit
from topicboost.parallel.compile import kernel

_CELL_TOKENS = 50_000  # The least that is worth handing to a thread.
_LONGEST_SIDE = 32  # Also the most threads that sample at once.
_MOST_TOKENS = 1_000_000_000  # Counts are 32-bit.


@dataclass(frozen=True)
class TokenGrid:
    """Each token's document and word, cell after cell; cell i runs from `starts[i]` to `starts[i + 1]`."""

    run_documents: np.ndarray
    run_lengths: np.ndarray
    words: np.ndarray
    starts: np.ndarray
    side: int
    shape: tuple[int, int]

    @property
    def documents(self) -> np.ndarray:
        """Each token's document, made afresh from runs of equal ones, which take far less memory."""
        return np.repeat(self.run_documents, self.run_lengths)

    def diagonal(self, number: int) -> list[slice]:
        """The tokens of each cell on one of the `side` diagonals."""
        cells = [(block + number) % self.side * self.side + block for block in range(self.side)]
        return [slice(self.starts[cell], self.starts[cell + 1]) for cell in cells]


def rounded(counts: csr_array, random: np.random.Generator) -> csr_array:
    """`counts` as int32. A fraction is rounded up or down at random, which keeps its mean."""
    check_limit(int(counts.data.sum(dtype=np.float64)), _MOST_TOKENS, "tokens in one count matrix")
    repeats = counts.data.astype(np.int32)
    if (repeats == counts.data).all():
        return csr_array((repeats, counts.indices, counts.indptr), shape=counts.shape)
    repeats += random.random(len(repeats), np.float32) < counts.data % 1
    whole = csr_array((repeats, counts.indices.copy(), counts.indptr.copy()), shape=counts.shape)
    whole.eliminate_zeros()
    return whole


def lay_out(counts: csr_array, seed: tuple[int, ...]) -> TokenGrid:
    """The grid of `counts`, which are `rounded` first."""
    random = np.random.default_rng(seed)
    whole = rounded(counts, random)
    indptr = whole.indptr.astype(np.int64)
    indices = np.require(whole.indices, np.int32, ["C", "W"])
    lengths, frequencies = whole.sum(axis=1), whole.sum(axis=0)
    tokens = int(lengths.sum())
    side = 1
    while side < _LONGEST_SIDE and (2 * side) ** 2 * _CELL_TOKENS <= tokens:
        side *= 2
    # Shuffled, so that each block has its share of frequent and of rare words.
    shuffled = random.permutation(len(frequencies))
    word_blocks = np.empty(len(frequencies), np.int64)
    word_blocks[shuffled] = _even_blocks(frequencies[shuffled], side)
    first_cells = _even_blocks(lengths, side) * side

    documents, words = np.empty(tokens, np.int32), np.empty(tokens, np.int32)
    starts = np.zeros(side * side + 1, np.int64)
    _scatter(indptr, indices, whole.data, first_cells, word_blocks, starts, documents, words)
    runs = np.flatnonzero(np.diff(documents, prepend=np.int32(-1)) != 0)
    run_lengths = np.diff(runs, append=tokens).astype(np.int32)
    return TokenGrid(documents[runs], run_lengths, words, starts, side, counts.shape)


def _even_blocks(sizes: np.ndarray, blocks: int) -> np.ndarray:
    """A block for each item, such that the blocks are runs of about equal size."""
    ends = np.cumsum(sizes, dtype=np.int64)
    return (ends - sizes // 2) * blocks // (ends[-1:] + 1)


@kernel
def _scatter(
    indptr: np.ndarray,
    indices: np.ndarray,
    repeats: np.ndarray,
    first_cells: np.ndarray,
    word_blocks: np.ndarray,
    starts: np.ndarray,
    documents: np.ndarray,
    words: np.ndarray,
) -> None:
    """A counting sort of tokens by cell: find where each cell ends, then fill it backwards."""
    for document in range(len(first_cells)):
        for entry in range(indptr[document], indptr[document + 1]):
            starts[first_cells[document] + word_blocks[indices[entry]]] += repeats[entry]
    for cell in range(1, len(starts)):
        starts[cell] += starts[cell - 1]
    for document in range(len(first_cells)):
        for entry in range(indptr[document], indptr[document + 1]):
            cell = first_cells[document] + word_blocks[indices[entry]]
            for token in range(starts[cell] - repeats[entry], starts[cell]):
                documents[token], words[token] = document, indices[entry]
            starts[cell] -= repeats[entry]
