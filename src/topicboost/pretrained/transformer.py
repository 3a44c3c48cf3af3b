"""Run a checkpoint on ONNX Runtime."""

import os
from collections import defaultdict
from pathlib import Path

import numpy as np

from topicboost.parallel.threads import thread_map
from topicboost.pretrained.checkpoint import TOKENIZER, read_settings
from topicboost.pretrained.prepared import prepare
from topicboost.pretrained.subwords import SubwordTokenizer
from topicboost.pretrained.tensors import WORD_EMBEDDINGS, Tensors

# ONNX Runtime reports its use to its makers unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
import onnxruntime

MOST_TOKENS = 128  # A document's opening says most of what it is about, and this bounds its cost.
_BATCH_TOKENS = 256  # Larger batches are no faster, as their activations outgrow a core's cache.
_MPNET_BUCKETS, _MPNET_FARTHEST = 32, 128  # fixed by that architecture


class Transformer:
    """A BERT-like encoder in a folder, ready to run on any number of threads at once."""

    def __init__(self, folder: Path, name: str) -> None:
        self._settings = settings = read_settings(folder, name)
        tensors = Tensors(folder)
        self._words = tensors.mapped(WORD_EMBEDDINGS)
        positions = tensors.mapped("embeddings.position_embeddings.weight")[settings.first_position :]
        self._positions = positions[:MOST_TOKENS].astype(np.float32)
        self._ids = SubwordTokenizer(folder / TOKENIZER, len(self._positions), len(self._words)).ids
        self._attention_bias = None
        if settings.architecture == "mpnet":
            self._attention_bias = _relative_bias(tensors.read("encoder.relative_attention_bias.weight"))
        else:
            self._positions += tensors.read("embeddings.token_type_embeddings.weight")[0]
        self.digest, graph = prepare(folder, settings)
        self._session = _session(graph)
        # Tensors of the wrong shape fail only when they are run, so this is a check too.
        self.dimensions = self._token_vectors(np.zeros((1, 2), int)).shape[2]

    def encode(self, texts: list[str]) -> np.ndarray:
        """The pooled vectors. Texts of one length run together, so that none is ever padded."""
        ids = [self._ids(text) for text in texts]
        by_length = defaultdict(list)
        for row, own in enumerate(ids):
            by_length[len(own)].append(row)
        batches = []
        for length, rows in sorted(by_length.items(), reverse=True):
            size = _BATCH_TOKENS // length
            batches += [rows[start : start + size] for start in range(0, len(rows), size)]
        vectors = np.empty((len(texts), self.dimensions), np.float32)

        def run(rows: list[int]) -> None:
            tokens = self._token_vectors(np.array([ids[row] for row in rows]))
            vectors[rows] = tokens.sum(axis=1) if self.sums_tokens else tokens[:, 0]

        thread_map(run, batches)
        return vectors

    @property
    def sums_tokens(self) -> bool:
        """Whether a text's vector is the sum of its tokens' vectors, up to its length."""
        return self._settings.pooling == "mean"

    def token_vectors(self, text: str) -> np.ndarray:
        """The final vector of each token, from the one that opens a text to the one that closes it."""
        return self._token_vectors(np.array([self._ids(text)]))[0]

    def tokens_before(self, text: str, places: list[int]) -> np.ndarray:
        """How many tokens, besides the opening and the closing one, the text has before each place."""
        most = len(self._ids(text)) - 2
        counts = np.full(len(places), most)
        for number, place in enumerate(places):  # The tokenizer gives no offsets, so each opening is read.
            counts[number] = min(len(self._ids(text[:place])) - 2, most)
            if counts[number] == most:
                break
        return np.maximum.accumulate(counts)

    def _token_vectors(self, ids: np.ndarray) -> np.ndarray:
        length = ids.shape[1]
        inputs = {"embedded": self._words[ids] + self._positions[:length]}
        if self._attention_bias is not None:
            inputs["attention_bias"] = np.ascontiguousarray(self._attention_bias[:, :, :length, :length])
        return self._session.run(None, inputs)[0]


def _session(graph: bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Our own threads take a batch each.
    options.log_severity_level = 3  # errors only
    # The fused normalisation takes thirty times as long as the two operators that it replaces.
    return onnxruntime.InferenceSession(
        graph, options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )


def _relative_bias(table: np.ndarray) -> np.ndarray:
    """MPNet's (1, heads, query, key) bias. Near distances have a bucket each, and far ones share buckets."""
    offsets = np.arange(MOST_TOKENS)[None, :] - np.arange(MOST_TOKENS)[:, None]
    each_side, near = _MPNET_BUCKETS // 2, _MPNET_BUCKETS // 4
    distances = np.abs(offsets)
    far = near + near * np.log2(distances.clip(min=near) / near) / np.log2(_MPNET_FARTHEST / near)
    buckets = np.where(distances < near, distances, np.minimum(far.astype(int), each_side - 1))
    return table[buckets + each_side * (offsets > 0)].transpose(2, 0, 1)[None]
