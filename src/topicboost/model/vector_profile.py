"""How near a document's vector is to the centre of a class of training documents."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from topicboost.model.dense import DenseWeights
from topicboost.model.scorer import Inputs
from topicboost.model.stored import Stored, require

LEAST_DOCUMENTS = 5  # in a centre. A vector can be turned back into its text, so none may stand alone.


@dataclass(frozen=True, eq=False)
class VectorProfile:
    """The similarity is the cosine to the nearest centre."""

    centres: np.ndarray  # (centres, dimensions) float16, of length 1

    @classmethod
    def fit(cls, vectors: np.ndarray, labels: np.ndarray) -> tuple["VectorProfile", np.ndarray]:
        """The profile of distinct documents, and each one's similarity to the centres of the others."""
        groups = _groups(labels)
        sums = np.array([vectors[groups == group].sum(axis=0) for group in range(groups.max() + 1)])
        profile = cls(_unit(sums).astype(np.float16))
        cosines = profile._dense.product(vectors)
        cosines[np.arange(len(groups)), groups] = (_unit(sums[groups] - vectors) * vectors).sum(axis=1)
        return profile, cosines.max(axis=1)

    def similarity(self, inputs: Inputs, labels: np.ndarray) -> np.ndarray:
        """Each document's similarity, whatever its label."""
        return self._dense.product(inputs.vectors).max(axis=1)

    def pack(self) -> Stored:
        """The centres."""
        return Stored({"profile_centres": self.centres}, {})

    @classmethod
    def unpack(cls, stored: Stored, dimensions: int) -> "VectorProfile":
        """The inverse of `pack`."""
        centres = stored.array("profile_centres", np.float16, None, dimensions, least=-1, most=1)
        require(len(centres) > 0, "it has no centres")
        return cls(centres)

    @cached_property
    def _dense(self) -> DenseWeights:
        return DenseWeights(self.centres.T)


def _groups(labels: np.ndarray) -> np.ndarray:
    """A group for each class. Classes that are too small share one, or else join the largest."""
    sizes = np.bincount(labels)
    small = sizes[labels] < LEAST_DOCUMENTS
    shared = -1 if small.sum() >= LEAST_DOCUMENTS else sizes.argmax()
    return np.unique(np.where(small, shared, labels), return_inverse=True)[1]


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-12)
