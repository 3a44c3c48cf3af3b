"""The arrays and JSON of a model file, read with checks, since kernels check nothing."""

from typing import Any, NamedTuple

import numpy as np

Arrays = dict[str, np.ndarray]
LARGEST = 1e9


class Stored(NamedTuple):
    """What a model, or one piece of it, keeps in a file."""

    arrays: Arrays
    facts: dict[str, Any]  # as JSON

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
