"""Recognise the labelled texts that a model was trained on, without keeping them."""

from dataclasses import dataclass

import numpy as np

from topicboost.model.stored import Stored, require, typed

_BYTES_PER_TEXT = 4
# A text is stored as a number below this many times the count of texts. So one new text in 16 million is
# taken for a training text, and the gaps between the sorted numbers fit in four bytes.
_SPARSITY = 2**24
_KEY_RANGE = 2.0**64


@dataclass(frozen=True, eq=False)
class SeenTexts:
    """Short hashes of the `text_keys` of the training texts. They carry no label and no order."""

    hashes: np.ndarray  # sorted uint64, one for each distinct text that is covered
    share: float = 1.0  # of all possible texts; below 1 if a size budget left room for only a sample

    @classmethod
    def of(cls, keys: np.ndarray, max_bytes: float | None = None) -> "SeenTexts":
        """Remember texts by their keys: all of them, or the random share that fits in `max_bytes`."""
        keys = np.unique(keys)
        share = 1.0
        if max_bytes is not None and len(keys) * _BYTES_PER_TEXT > max_bytes:
            share = float(keys[int(max_bytes) // _BYTES_PER_TEXT] / _KEY_RANGE)
            keys = keys[keys / _KEY_RANGE < share]
        return cls(np.sort(_shortened(keys, len(keys))), share)

    def covers(self, keys: np.ndarray) -> np.ndarray:
        """Which texts `contains` can answer for."""
        return (keys / _KEY_RANGE < self.share) | (self.share == 1)

    def contains(self, keys: np.ndarray) -> np.ndarray:
        """Which texts are known to be training texts."""
        if not len(self.hashes):
            return np.zeros(len(keys), bool)
        hashes = _shortened(keys, len(self.hashes))
        places = np.searchsorted(self.hashes, hashes).clip(max=len(self.hashes) - 1)
        return (self.hashes[places] == hashes) & self.covers(keys)

    def pack(self) -> Stored:
        """The hashes for a model file."""
        gaps = np.diff(self.hashes, prepend=np.uint64(0)).astype(np.uint32)
        return Stored({"seen_gaps": gaps}, {"seen_share": self.share})

    @classmethod
    def unpack(cls, stored: Stored) -> "SeenTexts | None":
        """What `pack` stored, or None for a model that was saved without it."""
        if "seen_gaps" not in stored.arrays:
            return None
        share = typed(stored.facts["seen_share"], float)
        require(0 <= share <= 1, "its share of remembered texts is out of range")
        return cls(np.cumsum(stored.array("seen_gaps", np.uint32, None), dtype=np.uint64), share)


def _shortened(keys: np.ndarray, n_texts: int) -> np.ndarray:
    return keys % np.uint64(max(n_texts, 1) * _SPARSITY - 1)
