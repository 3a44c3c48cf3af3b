"""Whether a document is unlike the training documents.

There are two signs: a low probability for its likeliest label, and a low similarity to the training documents
in its words or, with an encoder, in its vector. Each is ranked among those of held-out training documents.
The two ranks are multiplied (Fisher's method), so that either sign can decide when it is strong enough.
"""

from dataclasses import dataclass

import numpy as np

from topicboost.model.scorer import Inputs
from topicboost.model.stored import LARGEST, Stored, require, typed
from topicboost.model.vector_profile import VectorProfile
from topicboost.model.word_profile import WordProfile
from topicboost.parallel.compile import helper, kernel
from topicboost.pretrained.encoder import Encoder

MARKED_SHARE = 0.05  # of the documents that are like the training ones
MOST_DOCUMENTS = 20_000  # to fit on. More would place the cut no better.


@dataclass(frozen=True, eq=False)
class Familiarity:
    """What a model keeps to tell unfamiliar documents."""

    profile: WordProfile | VectorProfile
    quantiles: np.ndarray  # (2, points) float32: of the held-out probabilities, and of the similarities
    cut: float
    n_held_out: int  # the documents that the cut was set from
    n_marked: int  # how many of as many new documents the cut would mark

    @classmethod
    def fit(
        cls,
        profile: WordProfile | VectorProfile,
        confidence: np.ndarray,
        similarity: np.ndarray,
        points: int,
        optimism: float,
    ) -> "Familiarity":
        """Set the cut from the two signs of held-out documents, keeping `points` quantiles of each.

        `optimism` is how many times as many new documents as these would lie beyond the same cut.
        """
        levels = (np.arange(points) + 0.5) / points
        quantiles = np.quantile([confidence, similarity], levels, axis=1).T.astype(np.float32, order="C")
        one_column = confidence.astype(np.float64).reshape(-1, 1), np.zeros(len(confidence), np.int64)
        surprise = np.sort(_surprise(*one_column, similarity, quantiles, 0.0))
        n_marked = max(1, int(MARKED_SHARE * (len(surprise) + 1)))
        cut = float(surprise[-max(1, round(n_marked / optimism))])
        return cls(profile, quantiles, cut, len(surprise), n_marked)

    def unfamiliarity(self, inputs: Inputs, probabilities: np.ndarray) -> np.ndarray:
        """A number for each document, which is above 0 if it is unfamiliar."""
        labels = probabilities.argmax(axis=1)
        similarity = self.profile.similarity(inputs, labels)
        return _surprise(probabilities, labels, similarity, self.quantiles, self.cut)

    def pack(self) -> Stored:
        """The profile, the quantiles and the cut."""
        facts = {"familiarity": {"cut": self.cut, "held_out": self.n_held_out, "marked": self.n_marked}}
        return Stored.join([Stored({"familiarity_quantiles": self.quantiles}, facts), self.profile.pack()])

    @classmethod
    def unpack(cls, stored: Stored, n_classes: int, encoder: Encoder | None) -> "Familiarity | None":
        """The inverse of `pack`; None for a file that lacks it."""
        if "familiarity" not in stored.facts:
            return None
        facts = stored.facts["familiarity"]
        cut, n_held_out, n_marked = typed(facts["cut"], float), facts["held_out"], facts["marked"]
        require(0 <= cut <= LARGEST, "its cut is out of range")
        require(
            0 < typed(n_marked, int) <= typed(n_held_out, int) <= 10 * MOST_DOCUMENTS, "its cut is not valid"
        )
        quantiles = stored.array("familiarity_quantiles", np.float32, 2, None, least=-LARGEST)
        if encoder is None:
            return cls(WordProfile.unpack(stored, n_classes), quantiles, cut, n_held_out, n_marked)
        return cls(VectorProfile.unpack(stored, encoder.dimensions), quantiles, cut, n_held_out, n_marked)


@helper
def _rank(value: np.float32, quantiles: np.ndarray) -> float:
    """The share of the held-out documents that lie below `value`, counting half of those that equal it."""
    below, up_to = 0, len(quantiles)
    while below < up_to:  # Numba's own binary search imports SciPy when its kernel is loaded.
        middle = (below + up_to) // 2
        if quantiles[middle] < value:
            below = middle + 1
        else:
            up_to = middle
    while up_to < len(quantiles) and quantiles[up_to] == value:
        up_to += 1
    return (below + up_to + 1) / (2 * len(quantiles) + 2)


@kernel
def _surprise(
    probabilities: np.ndarray, labels: np.ndarray, similarity: np.ndarray, quantiles: np.ndarray, cut: float
) -> np.ndarray:
    surprise = np.empty(len(labels))
    for row in range(len(surprise)):
        confidence = np.float32(probabilities[row, labels[row]])
        ranks = _rank(confidence, quantiles[0]) * _rank(similarity[row], quantiles[1])
        surprise[row] = -np.log(ranks) - cut
    return surprise
