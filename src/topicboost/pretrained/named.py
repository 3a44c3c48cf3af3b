"""An encoder that topicboost runs itself, from a Hugging Face name or a folder."""

import threading
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from topicboost.errors import SettingError, TopicBoostError
from topicboost.pretrained.checkpoint import REQUIRED_FILES
from topicboost.pretrained.defaults import DEFAULTS
from topicboost.pretrained.encoder import Encoder

if TYPE_CHECKING:
    from topicboost.pretrained.transformer import Transformer

_OPEN_ENCODERS = 3  # kept by a process, with the vectors that they remember


class NamedEncoder(Encoder):
    """Opens `source` at first use, and refuses it unless it has the digest `expected`, if one is given.

    It pickles as its source and digest, so each worker of a cluster opens the same weights for itself.
    """

    def __init__(self, source: str | Path, expected: str | None) -> None:
        super().__init__(source if isinstance(source, str) else source.name)
        self._source, self._expected = source, expected
        self._opened: Transformer | None = None
        self._opening = threading.Lock()

    @property
    def digest(self) -> str:
        """The SHA-256 of the weights, the tokenizer and the settings."""
        return self.open().digest

    @property
    def dimensions(self) -> int:
        """The length of a vector."""
        return self.open().dimensions

    def open(self) -> "Transformer":
        """Download and prepare the encoder, unless that has been done."""
        with self._opening:
            if self._opened is None:
                self._opened = self._checked()
        return self._opened

    def _checked(self) -> "Transformer":
        try:
            from topicboost.pretrained.hub import hub_folder
            from topicboost.pretrained.transformer import Transformer

            folder = self._source
            if isinstance(folder, str):
                folder = hub_folder(folder, {own.name: own.revision for own in DEFAULTS}.get(folder))
            if missing := [file for file in REQUIRED_FILES if not (folder / file).is_file()]:
                raise SettingError(f"The encoder's folder {folder} lacks {', '.join(missing)}.")
            transformer = _opened(Transformer, folder, self.name)
        except ImportError as error:
            raise SettingError(
                f"A pretrained encoder needs more libraries ({error}). "
                "Run: pip install 'topicboost[pretrained]'"
            ) from error
        if self._expected not in (None, transformer.digest):
            raise SettingError(
                f"The files of {self.name} in {folder} are not the expected ones: their hash differs. "
                "Delete them and get them again."
            )
        return transformer

    def _vectors(self, texts: list[str]) -> np.ndarray:
        return self.open().encode(texts)

    def _effects(self, text: str, spans: np.ndarray, direction: np.ndarray) -> np.ndarray:
        """A sum of tokens splits exactly. Punctuation goes with the word after it."""
        transformer = self.open()
        if not transformer.sums_tokens:
            return super()._effects(text, spans, direction)
        tokens = transformer.token_vectors(text).astype(np.float64)
        by_token = tokens[1:-1] @ direction / np.linalg.norm(tokens.sum(axis=0))
        ends = transformer.tokens_before(text, spans[:, 1].tolist())
        read = np.searchsorted(ends, len(by_token)) + 1
        return np.diff(np.append(0, by_token.cumsum())[ends[:read]], prepend=0)

    def __reduce__(self) -> tuple[Any, ...]:
        return shared_encoder, (self._source, self._expected or self.digest)


@lru_cache(_OPEN_ENCODERS)
def shared_encoder(source: str | Path, expected: str | None, signature: str = "") -> NamedEncoder:
    """One encoder for every model of a process that names it. A new `signature` opens the files afresh."""
    return NamedEncoder(source, expected)


def _opened(kind: type["Transformer"], folder: Path, name: str) -> "Transformer":
    try:
        return kind(folder, name)
    except (TopicBoostError, ImportError):
        raise
    except Exception as error:  # ONNX Runtime's errors have no narrower base class.
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error).rstrip(".")
        raise SettingError(
            f"The encoder in {folder} is damaged, or is not of a kind that topicboost runs ({cause})."
        ) from error
