"""What the rest of topicboost asks of an encoder, whoever computes the vectors."""

import hashlib
import threading
from abc import ABC, abstractmethod
from collections import OrderedDict
from collections.abc import Iterable
from typing import Any

import numpy as np

from topicboost import progress
from topicboost.text.documents import OPENING_CHARACTERS
from topicboost.text.markup import markup_as_spaces

_REMEMBERED_BYTES = 256_000_000  # about 160,000 vectors of the default encoders
_STEP_TEXTS = 2_000  # between two reports of progress
_MOST_OCCLUSIONS = 48  # Each costs an encoding, so the words of a long text are left out in runs.


class Encoder(ABC):
    """Turns texts into unit vectors, and remembers the latest ones so that a text is encoded once."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._remembered: OrderedDict[bytes, bytes] = OrderedDict()
        self._lock = threading.Lock()

    @property
    def dimensions(self) -> int:
        """The length of a vector."""
        return self.encode(["text"]).shape[1]

    def encode(self, texts: Iterable[str]) -> np.ndarray:
        """A float32 row of length 1 for each text."""
        openings = [opening(text) for text in texts]
        if not openings:
            return np.empty((0, self.dimensions), np.float32)
        keys = [hashlib.blake2b(text.encode(), digest_size=16).digest() for text in openings]
        with self._lock:
            found = {key: self._remembered[key] for key in keys if key in self._remembered}
        new = {key: text for key, text in zip(keys, openings, strict=True) if key not in found}
        if new:
            found |= self._encode_new(new)
        joined = bytearray().join(found[key] for key in keys)
        return np.frombuffer(joined, np.float32).reshape(len(keys), -1)

    def forget(self) -> None:
        """Free the vectors that are remembered."""
        with self._lock:
            self._remembered.clear()

    def shares(self, text: str, spans: np.ndarray, direction: np.ndarray) -> np.ndarray:
        """Split `encode([text])[0] @ direction` among the words at `spans`, of which there is at least one.

        What no word accounts for is spread evenly over the words that the encoder has read.
        """
        read = max(1, int((spans[:, 0] < OPENING_CHARACTERS).sum()))
        own = self._effects(opening(text), spans[:read], direction)
        own += (self.encode([text])[0] @ direction - own.sum()) / len(own)
        return np.pad(own, (0, len(spans) - len(own)))

    def _effects(self, text: str, spans: np.ndarray, direction: np.ndarray) -> np.ndarray:
        """How far the score falls without each word. Words at the end that are never read may be left off."""
        runs = np.array_split(spans, min(len(spans), _MOST_OCCLUSIONS))
        shortened = [text[: run[0, 0]] + text[run[-1, 1] :] for run in runs]
        scores = self.encode([text, *shortened]) @ direction
        sizes = [len(run) for run in runs]
        return np.repeat((scores[0] - scores[1:]) / sizes, sizes)

    def _encode_new(self, texts: dict[bytes, str]) -> dict[bytes, bytes]:
        keys = sorted(texts, key=lambda key: len(texts[key]))  # Texts of like length make fuller batches.
        encoded: dict[bytes, bytes] = {}
        with progress.step("Encoding", len(keys)) as advance:
            for start in range(0, len(keys), _STEP_TEXTS):
                step = keys[start : start + _STEP_TEXTS]
                vectors = _unit(self._vectors([texts[key] for key in step]))
                encoded.update(zip(step, map(np.ndarray.tobytes, vectors), strict=True))
                advance(len(step))
        with self._lock:
            self._remembered.update(encoded)
            while len(self._remembered) * vectors[0].nbytes > _REMEMBERED_BYTES:
                self._remembered.popitem(last=False)
        return encoded

    @abstractmethod
    def _vectors(self, texts: list[str]) -> np.ndarray:
        """A row of any length for each text."""

    def __deepcopy__(self, memo: Any) -> "Encoder":
        return self  # so that scikit-learn's clones share what is remembered

    def __repr__(self) -> str:
        return f"<topicboost encoder: {self.name}>"


def opening(text: str) -> str:
    """What an encoder is given of a text. Every character keeps its place.

    HTML tags become spaces, and half of a surrogate pair, which tokenizers refuse, becomes "?".
    """
    return markup_as_spaces(text[:OPENING_CHARACTERS]).encode(errors="replace").decode()


def _unit(vectors: np.ndarray) -> np.ndarray:
    lengths = np.sqrt(np.square(vectors, dtype=np.float64).sum(axis=1, keepdims=True))
    return (vectors / np.where(lengths > 0, lengths, 1)).astype(np.float32)
