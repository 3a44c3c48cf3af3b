"""The model file: one safetensors file of arrays, of which one holds JSON. Nothing in it is ever run."""

import json
import os
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save as serialise

from topicboost import limits
from topicboost.atomic import StrPath, atomic_write
from topicboost.errors import ModelFileError, TopicBoostError
from topicboost.model.stored import Arrays, require

Contents = TypeVar("Contents")

FORMAT = 2  # Format 1 is a subset of it, and opens through the same code.
CLASSIFIER, TOPICS = "a classifier", "topics"  # the kinds of file
_KEY = "topicboost"  # The only metadata key, as safetensors writes several in a random order.
_STORED_TYPES = {"U8", "I8", "I32", "U32", "U64", "F16", "F32", "F64"}


def seal(arrays: Arrays, version: int = FORMAT, kind: str = CLASSIFIER) -> bytes:
    """The file that holds `arrays`."""
    # safetensors saves the wrong values of an array that is not contiguous.
    arrays = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    stamp = {"checksum": _checksum(arrays), "format": version, "kind": kind}
    return serialise(arrays, {_KEY: json.dumps(stamp)})


def write_arrays(arrays: Arrays, path: StrPath, kind: str = CLASSIFIER) -> None:
    """Write the file whole or not at all."""
    content = seal(arrays, kind=kind)
    _check_size(len(content))
    with atomic_write(path) as temporary:
        temporary.write_bytes(content)


def read_arrays(path: StrPath, unpack: Callable[[Arrays], Contents], kind: str = CLASSIFIER) -> Contents:
    """What `unpack` makes of the arrays. A file that is damaged, or is no model, raises `ModelFileError`."""
    try:
        _check_size(Path(path).stat().st_size)
        if not Path(path).is_file():
            raise ModelFileError(f"{path} is not a file, so it cannot be a model.")
        with safe_open(path, "numpy") as file:
            stamp = json.loads((file.metadata() or {})[_KEY])
            _check_stamp(path, stamp, kind)
            names = file.keys()
            if not {file.get_slice(name).get_dtype() for name in names} <= _STORED_TYPES:
                raise ValueError("an array has an unknown type")
            arrays = {name: file.get_tensor(name) for name in names}
        if stamp["checksum"] != _checksum(arrays):
            raise ValueError("its checksum does not match")
        return unpack(arrays)
    except OSError as error:
        raise ModelFileError(f"Cannot open the model {path}: {error.strerror or error}.") from error
    except TopicBoostError:
        raise
    except (SafetensorError, ValueError, KeyError, TypeError, OverflowError, RecursionError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error).rstrip(".")
        raise ModelFileError(f"{path} is not a topicboost model, or is damaged ({cause}).") from error


def kind_of(path: StrPath) -> str:
    """What a file holds. One that cannot be read counts as a classifier, so that `load` reports the fault."""
    if not is_model(path):
        return CLASSIFIER
    try:
        with safe_open(path, "numpy") as file:
            return TOPICS if json.loads(file.metadata()[_KEY])["kind"] == TOPICS else CLASSIFIER
    except (OSError, SafetensorError, ValueError, KeyError, TypeError, RecursionError):
        return CLASSIFIER


def is_model(path: StrPath) -> bool:
    """Whether a file starts as a model does."""
    if not Path(path).is_file() or not os.access(path, os.R_OK):
        return False
    with Path(path).open("rb") as file:
        return file.read(64)[8:].startswith(b'{"__metadata__":{"%s"' % _KEY.encode())


def _check_stamp(path: StrPath, stamp: dict[str, Any], kind: str) -> None:
    if stamp["format"] not in range(1, FORMAT + 1):
        raise ModelFileError(
            f"{path} has model format {stamp['format']}, not {FORMAT}. Upgrade topicboost to open it."
        )
    found = stamp.get("kind", CLASSIFIER)
    require(found in (CLASSIFIER, TOPICS), "it is of an unknown kind")
    if found != kind:
        raise ModelFileError(f"{path} holds {found}, not {kind}.")


def _checksum(arrays: Arrays) -> int:
    checksum = 0
    for name, array in sorted(arrays.items()):
        checksum = zlib.crc32(array.reshape(-1).data, zlib.crc32(name.encode(), checksum))
    return checksum


def _check_size(size: int) -> None:
    limits.check_limit(size, limits.MODEL_BYTES, "bytes in a model")
