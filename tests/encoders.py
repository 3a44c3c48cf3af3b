"""Encoders that need no download: a tiny random checkpoint, and an object with an `encode` method."""

import json
import string
import zlib

import numpy as np
from corpus import FILLER, THEMES
from safetensors.numpy import save_file

WIDTH, HEADS, LAYERS = 32, 4, 2
PIECES = [*string.ascii_lowercase, *(f"##{letter}" for letter in string.ascii_lowercase), ",", "!"]
WORDS = [*FILLER, *(word for words in THEMES.values() for word in words)]
VOCABULARY = list(dict.fromkeys(["[UNK]", "[CLS]", "[SEP]", *PIECES, *WORDS]))


class HashingEncoder:
    """Sums a random vector for each word, and records the texts that it is given."""

    def __init__(self, seed=0):
        self.table = np.random.default_rng(seed).normal(size=(997, WIDTH))
        self.seen = []

    def encode(self, texts):
        self.seen += texts
        rows = [[zlib.crc32(word.encode()) % 997 for word in text.lower().split()] for text in texts]
        return [self.table[own].sum(axis=0) for own in rows]


def random_weights(seed):
    random = np.random.default_rng(seed)
    tables = {"word": len(VOCABULARY), "position": 200, "token_type": 2}
    weights = {
        f"embeddings.{name}_embeddings.weight": random.normal(size=(rows, WIDTH))
        * (1 if name == "word" else 0.2)
        for name, rows in tables.items()
    }
    shapes = {f"attention.self.{name}": (WIDTH, WIDTH) for name in ("query", "key", "value")}
    shapes |= {"attention.output.dense": (WIDTH, WIDTH), "intermediate.dense": (64, WIDTH)}
    shapes |= {"output.dense": (WIDTH, 64)}
    normalisations = ["embeddings.LayerNorm"]
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        normalisations += [f"{layer}.attention.output.LayerNorm", f"{layer}.output.LayerNorm"]
        for name, shape in shapes.items():
            weights[f"{layer}.{name}.weight"] = random.normal(0, 0.15, shape)
            weights[f"{layer}.{name}.bias"] = random.normal(0, 0.1, shape[0])
    for name in normalisations:
        weights[f"{name}.weight"] = random.normal(1, 0.1, WIDTH)
        weights[f"{name}.bias"] = random.normal(0, 0.1, WIDTH)
    return {name: array.astype(np.float32) for name, array in weights.items()}


def write_checkpoint(folder, seed=0, pooling="mean", **config):
    """A BERT folder as sentence-transformers saves one."""
    (folder / "1_Pooling").mkdir(parents=True, exist_ok=True)
    save_file(random_weights(seed), folder / "model.safetensors")
    usual = {"model_type": "bert", "hidden_act": "gelu", "layer_norm_eps": 1e-12}
    sizes = {"num_hidden_layers": LAYERS, "num_attention_heads": HEADS}
    (folder / "config.json").write_text(json.dumps(usual | sizes | config))
    (folder / "1_Pooling" / "config.json").write_text(json.dumps({"pooling_mode": pooling}))
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {"type": "Lowercase"},
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
        "model": {
            "type": "WordPiece",
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
            "vocab": {piece: number for number, piece in enumerate(VOCABULARY)},
        },
    }
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    return folder
