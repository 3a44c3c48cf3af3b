"""The arrays and JSON of a model file, read with checks, since kernels check nothing."""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

Arrays = dict[str, np.ndarray]
LARGEST = 1e9  # No trained weight comes near it, and no sum of such weights overflows.
_MOST_JSON_BYTES = 20_000_000  # Parsed JSON takes many times its size in memory.


class Stored(NamedTuple):
    """What a model, or one piece of it, keeps in a file."""

    arrays: Arrays
    facts: dict[str, Any]  # as JSON

    @classmethod
    def join(cls, pieces: Iterable["Stored"]) -> "Stored":
        """All that the pieces hold."""
        joined = cls({}, {})
        for piece in pieces:
            joined.arrays.update(piece.arrays)
            joined.facts.update(piece.facts)
        return joined

    def to_arrays(self) -> Arrays:
        """The arrays, with the facts as one more."""
        text = json.dumps(self.facts, sort_keys=True, ensure_ascii=False, separators=(",", ":"))
        return self.arrays | {"json": np.frombuffer(text.encode("utf-8", "surrogatepass"), np.uint8)}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Stored":
        """The inverse of `to_arrays`."""
        text = cls(arrays, {}).array("json", np.uint8, None)
        require(len(text) <= _MOST_JSON_BYTES, "its description is too long")
        return cls(arrays, typed(json.loads(text.tobytes().decode("utf-8", "surrogatepass")), dict))

    def array(
        self, name: str, dtype: type, *shape: int | None, least: float = 0, most: float = LARGEST
    ) -> np.ndarray:
        """The named array, if it has this type and shape (None: any length) and, if of floats, this range."""
        array = self.arrays[name]
        fits = array.ndim == len(shape) and all(
            wanted in (None, found) for wanted, found in zip(shape, array.shape, strict=True)
        )
        require(array.dtype == dtype and fits, f"{name} has the wrong type or shape")
        if array.dtype.kind == "f" and array.size:
            wide = array.astype(np.float32) if dtype is np.float16 else array
            require(least <= wide.min() and wide.max() <= most, f"{name} is out of range")  # NaN fails too.
        return array


def typed(value: Any, kind: Any) -> Any:
    """`value`, if it is an instance of `kind`."""
    require(isinstance(value, kind), f"a value is of type {type(value).__name__}")
    return value


def require(holds: bool, otherwise: str) -> None:
    """Raise the ValueError by which `load` knows a damaged file."""
    if not holds:
        raise ValueError(otherwise)
