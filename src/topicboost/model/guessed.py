"""Recognise the unlabelled texts whose guessed labels a model has learned, of which it is too sure."""

from dataclasses import dataclass

import numpy as np

from topicboost.model.stored import Stored, require, typed
from topicboost.text.tokens import Tokens


@dataclass(frozen=True, eq=False)
class GuessedTexts:
    """Self-training learns each guess partly by heart, which adds confidence and no accuracy.

    Users ask about those very rows, and about new ones. One calibration cannot be true of both, so the
    scores of these texts are multiplied by `damping`. That changes no label.
    """

    hashes: np.ndarray  # sorted uint32: the low bits of the texts' fingerprints
    damping: float

    @classmethod
    def of(cls, fingerprints: np.ndarray, damping: float) -> "GuessedTexts | None":
        """None if there is nothing to damp."""
        if damping == 1 or not len(fingerprints):
            return None
        return cls(np.unique(fingerprints.astype(np.uint32)), damping)

    def factors(self, tokens: Tokens) -> np.ndarray:
        """What to multiply each document's scores by."""
        hashes = tokens.fingerprints().astype(np.uint32)
        places = np.searchsorted(self.hashes, hashes).clip(max=len(self.hashes) - 1)
        return np.where(self.hashes[places] == hashes, self.damping, 1.0)

    def pack(self) -> Stored:
        """The hashes for a model file."""
        return Stored({"guessed_hashes": self.hashes}, {"guessed_damping": self.damping})

    @classmethod
    def unpack(cls, stored: Stored) -> "GuessedTexts | None":
        """What `pack` stored, or None for a model that was saved without it."""
        if "guessed_hashes" not in stored.arrays:
            return None
        damping = typed(stored.facts["guessed_damping"], float)
        require(0 < damping <= 1, "its damping is out of range")
        return cls.of(stored.array("guessed_hashes", np.uint32, None), damping)
