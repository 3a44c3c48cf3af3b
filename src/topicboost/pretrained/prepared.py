"""A checkpoint's digest and graph, kept on disk so that later runs neither hash nor quantise its weights."""

import contextlib
import hashlib
import zlib
from pathlib import Path
from typing import NamedTuple

from huggingface_hub import constants

from topicboost import progress
from topicboost.atomic import atomic_write
from topicboost.errors import OutputError
from topicboost.pretrained.checkpoint import Settings, digest_of, signature_of
from topicboost.pretrained.tensors import Tensors

_CHECKSUM_BYTES, _DIGEST_BYTES = 4, 64


class Prepared(NamedTuple):
    """What takes seconds to make from a checkpoint."""

    digest: str
    graph: bytes


def prepare(folder: Path, settings: Settings) -> Prepared:
    """From the cache if it has a sound entry for these files and this code; otherwise made afresh."""
    entry = Path(constants.HF_ASSETS_CACHE, "topicboost", hashlib.sha256(bytes(folder)).hexdigest()[:32])
    # The checksum covers the inputs too, so that a stale entry fails it as a damaged one does.
    code = b"".join(Path(__file__).with_name(name).read_bytes() for name in ("graph.py", "checkpoint.py"))
    inputs = code + signature_of(folder).encode()
    with contextlib.suppress(OSError), entry.open("rb") as file:
        checksum, digest, graph = file.read(_CHECKSUM_BYTES), file.read(_DIGEST_BYTES), file.read()
        if checksum == _checksum(inputs, digest, graph):
            return Prepared(digest.decode(), graph)

    from topicboost.pretrained.graph import assemble  # Only a miss needs the onnx library.

    with progress.step("Preparing the encoder"):
        digest, graph = digest_of(folder, settings).encode(), assemble(Tensors(folder), settings)
    with contextlib.suppress(OSError, OutputError):  # Without a writable cache, each run prepares its own.
        entry.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(entry) as temporary:
            temporary.write_bytes(_checksum(inputs, digest, graph) + digest + graph)
    return Prepared(digest.decode(), graph)


def _checksum(*pieces: bytes) -> bytes:
    checksum = 0
    for piece in pieces:
        checksum = zlib.crc32(piece, checksum)
    return checksum.to_bytes(_CHECKSUM_BYTES)
