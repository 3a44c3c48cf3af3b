"""Read a checkpoint's tensors without loading the whole file."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open

from topicboost.pretrained.checkpoint import WEIGHTS

_STORED_TYPES = {"F16": np.float16, "F32": np.float32}
WORD_EMBEDDINGS = "embeddings.word_embeddings.weight"


class Tensors:
    """The tensors of a checkpoint, under their names in a bare encoder with no head on top."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / WEIGHTS
        with safe_open(self._path, "numpy") as file:  # which checks the header against the file's size
            names = file.keys()
        embeddings = [name for name in names if name.endswith(WORD_EMBEDDINGS)]
        self._prefix = embeddings[0].removesuffix(WORD_EMBEDDINGS) if embeddings else ""
        with self._path.open("rb") as file:
            header_size = int.from_bytes(file.read(8), "little")
            self._header: dict[str, Any] = json.loads(file.read(header_size))
            self._start = file.tell()

    def mapped(self, name: str) -> np.ndarray:
        """A tensor as it lies in the file. Of a vocabulary of 250,000, only the rows in use are then read."""
        entry = self._header[self._prefix + name]
        if entry["dtype"] not in _STORED_TYPES:
            raise ValueError(f"its weights are of type {entry['dtype']}, not F32 or F16")
        offset = self._start + entry["data_offsets"][0]
        return np.asarray(
            np.memmap(self._path, _STORED_TYPES[entry["dtype"]], "r", offset, tuple(entry["shape"]))
        )

    def read(self, name: str) -> np.ndarray:
        """A tensor as float32, in memory."""
        return self.mapped(name).astype(np.float32)
