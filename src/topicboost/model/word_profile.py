"""How typical a document's words are of the training documents that got the same label."""

from dataclasses import dataclass

import numpy as np

from topicboost.model.scorer import Inputs
from topicboost.model.stored import Stored, require
from topicboost.parallel.compile import helper, kernel
from topicboost.text.keys import pair_key
from topicboost.text.tokens import Tokens

_READ_TOKENS = 64  # A document's opening tells a new subject better than the whole does, and costs less.
_SLOTS_A_TOKEN, _MOST_SLOTS = 2, 500_000  # More slots, and so fewer collisions, tell no better.
# The counts that one byte can stand for: exact while small, and then 4.5% apart.
_COUNTS = np.floor(np.arange(256) + 1.045 ** np.arange(256) - 1).astype(np.float32)
_HALF = np.uint64(32)


@dataclass(frozen=True, eq=False)
class WordProfile:
    """Counts of each word, in all and by label, in one hashed table that holds no keys.

    The similarity is the mean over a document's words of the root of the word's count per document of the
    label, weighted by the square of its inverse document frequency.
    """

    counts: np.ndarray  # float32
    documents: np.ndarray  # float32, of each label

    @classmethod
    def fit(
        cls, tokens: Tokens, labels: np.ndarray, copies: np.ndarray, n_classes: int, most_bytes: int
    ) -> tuple["WordProfile", np.ndarray]:
        """The profile of documents that each stand for `copies`, and each one's similarity to the others."""
        n_tokens = int(np.diff(tokens.bounds).clip(max=_READ_TOKENS).sum())
        counts = np.zeros(max(1, min(_SLOTS_A_TOKEN * n_tokens, _MOST_SLOTS, most_bytes)), np.float32)
        documents = np.bincount(labels, copies, n_classes).astype(np.float32)
        own = tokens.ids, tokens.bounds, tokens.words.keys, labels
        held_out = _count(*own, copies.astype(np.float32), counts, documents)
        return cls(_COUNTS[_as_bytes(counts)], documents), held_out

    def similarity(self, inputs: Inputs, labels: np.ndarray) -> np.ndarray:
        """Each document's similarity to the training documents of the class numbered in `labels`."""
        tokens = inputs.tokens
        return _similarities(
            tokens.ids, tokens.bounds, tokens.words.keys, labels, self.counts, self.documents
        )

    def pack(self) -> Stored:
        """The table, at a byte a slot."""
        return Stored({"profile_counts": _as_bytes(self.counts), "profile_documents": self.documents}, {})

    @classmethod
    def unpack(cls, stored: Stored, n_classes: int) -> "WordProfile":
        """The inverse of `pack`."""
        codes = stored.array("profile_counts", np.uint8, None)
        require(0 < len(codes) <= _MOST_SLOTS, "its word profile has the wrong size")
        return cls(_COUNTS[codes], stored.array("profile_documents", np.float32, n_classes))


def _as_bytes(counts: np.ndarray) -> np.ndarray:
    """The position of the nearest of `_COUNTS`."""
    whole_numbers = np.arange(_COUNTS[-1] + 1)
    nearest = np.searchsorted((_COUNTS[:-1] + _COUNTS[1:]) / 2, whole_numbers).astype(np.uint8)
    return nearest.take(counts.astype(np.int32), mode="clip")


@helper
def _slot(key: np.uint64, label: int, size: int) -> np.uint64:
    """Where a word is counted for a label or, with a label of -1, for all."""
    mixed = pair_key(pair_key(key, np.uint64(label + 1)), np.uint64(0))
    return ((mixed >> _HALF) * np.uint64(size)) >> _HALF


@helper
def _similarity(
    ids: np.ndarray, keys: np.ndarray, label: int, counts: np.ndarray, in_all: float, in_label: float
) -> float:
    total, weights = 0.0, 1e-9
    for word in ids:
        everywhere = counts[_slot(keys[word], -1, len(counts))]
        here = min(everywhere, counts[_slot(keys[word], label, len(counts))])
        weight = np.log(max((in_all + 1) / (everywhere + 1), 1)) ** 2
        total += weight * np.sqrt(here / (in_label + 1))
        weights += weight
    return total / weights


@helper
def _add(ids: np.ndarray, keys: np.ndarray, label: int, counts: np.ndarray, amount: float) -> None:
    for word in ids:
        counts[_slot(keys[word], -1, len(counts))] += amount
        counts[_slot(keys[word], label, len(counts))] += amount


@helper
def _total(values: np.ndarray) -> float:
    """Numba's own reductions import SciPy when their kernel is loaded."""
    total = 0.0
    for value in values:
        total += value
    return total


@helper
def _opening(ids: np.ndarray, bounds: np.ndarray, document: int) -> np.ndarray:
    return ids[bounds[document] : min(bounds[document + 1], bounds[document] + _READ_TOKENS)]


@kernel
def _similarities(
    ids: np.ndarray,
    bounds: np.ndarray,
    keys: np.ndarray,
    labels: np.ndarray,
    counts: np.ndarray,
    documents: np.ndarray,
) -> np.ndarray:
    similarities, in_all = np.empty(len(labels), np.float32), _total(documents)
    for document in range(len(labels)):
        opening, label = _opening(ids, bounds, document), labels[document]
        similarities[document] = _similarity(opening, keys, label, counts, in_all, documents[label])
    return similarities


@kernel
def _count(
    ids: np.ndarray,
    bounds: np.ndarray,
    keys: np.ndarray,
    labels: np.ndarray,
    copies: np.ndarray,
    counts: np.ndarray,
    documents: np.ndarray,
) -> np.ndarray:
    """Fill `counts`, and return each document's similarity with its own words taken out."""
    for document in range(len(labels)):
        _add(_opening(ids, bounds, document), keys, labels[document], counts, copies[document])
    similarities, in_all = np.empty(len(labels), np.float32), _total(documents)
    for document in range(len(labels)):
        opening, label, own = _opening(ids, bounds, document), labels[document], copies[document]
        _add(opening, keys, label, counts, -own)
        similarities[document] = _similarity(
            opening, keys, label, counts, in_all - own, documents[label] - own
        )
        _add(opening, keys, label, counts, own)
    return similarities
