"""An encoder that the user brings: any object with an `encode` method."""

import threading
from typing import Any

import numpy as np

from topicboost.errors import SettingError
from topicboost.pretrained.encoder import Encoder

# An object has no weights that we could hash, so it is recognised by its vectors for these.
_PROBES = ("Where is the parcel that I ordered last week?", "Цены выросли на 3%. 今天的比赛很精彩。")


class ObjectEncoder(Encoder):
    """Calls `source.encode(texts)`, from one thread at a time, and checks what comes back."""

    def __init__(self, source: Any) -> None:
        super().__init__(type(source).__name__)
        self._source = source
        self._calling = threading.Lock()
        self._width: int | None = None

    def probe(self) -> np.ndarray:
        """The vectors of two fixed sentences."""
        return self.encode(_PROBES)

    def _vectors(self, texts: list[str]) -> np.ndarray:
        with self._calling:
            returned = self._source.encode(texts)
        wanted = f"{self.name}.encode must return a row of numbers of one length for each text"
        try:
            vectors = np.ascontiguousarray(returned, np.float64)
        except (TypeError, ValueError) as error:
            raise SettingError(
                f"{wanted}, but returned a {type(returned).__name__} of other things."
            ) from error
        if vectors.shape != (len(texts), self._width or vectors.shape[-1]) or not vectors.size:
            raise SettingError(f"{wanted}, but returned the shape {vectors.shape} for {len(texts):,} texts.")
        if not np.isfinite(vectors).all():
            raise SettingError(f"{wanted}, but returned NaN or infinity.")
        self._width = vectors.shape[1]
        return vectors

    def __reduce__(self) -> tuple[Any, ...]:
        return ObjectEncoder, (self._source,)
