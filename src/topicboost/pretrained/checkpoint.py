"""A folder of weights and settings, as Hugging Face and sentence-transformers save an encoder."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from topicboost.errors import SettingError

WEIGHTS, TOKENIZER = "model.safetensors", "tokenizer.json"
REQUIRED_FILES = ("config.json", TOKENIZER, WEIGHTS)
OPTIONAL_FILES = ("modules.json", "1_Pooling/config.json")
ARCHITECTURES = ("bert", "mpnet", "roberta", "xlm-roberta", "camembert")
_MODULES = {"Transformer", "Pooling", "Normalize"}
_POOLINGS = {"mean": "pooling_mode_mean_tokens", "cls": "pooling_mode_cls_token"}


@dataclass(frozen=True)
class Settings:
    """All that decides an encoder's vectors, besides its weights and its tokenizer."""

    architecture: str
    layers: int
    heads: int
    epsilon: float  # of layer normalisation
    first_position: int  # the row of the position embeddings that a text's first token takes
    pooling: str  # "mean" or "cls"


def read_settings(folder: Path, name: str) -> Settings:
    """The settings of the encoder `name`, or an error that says why it cannot be run."""
    config = _json(folder / "config.json")
    architecture = config.get("model_type")
    modules = {module["type"].rpartition(".")[2] for module in _json(folder / "modules.json")}
    pooling = _pooling(_json(folder / "1_Pooling" / "config.json"))
    obstacles = {
        f"its architecture is {architecture!r}": architecture not in ARCHITECTURES,
        "its activation is not GELU": config.get("hidden_act") != "gelu",
        "its positions are not absolute": config.get("position_embedding_type", "absolute") != "absolute",
        "it has layers after pooling": not modules <= _MODULES,
        "it pools neither by the mean nor by the first token": pooling not in _POOLINGS,
    }
    for obstacle, found in obstacles.items():
        if found:
            raise SettingError(
                f"topicboost cannot run {name} itself, as {obstacle}. Choose a MiniLM, E5, BGE or MPNet "
                "encoder or, in Python, pass any object with an encode method, such as a SentenceTransformer."
            )
    return Settings(
        architecture,
        int(config["num_hidden_layers"]),
        int(config["num_attention_heads"]),
        float(config["layer_norm_eps"]),
        0 if architecture == "bert" else int(config["pad_token_id"]) + 1,
        pooling,
    )


def digest_of(folder: Path, settings: Settings) -> str:
    """One SHA-256 for the weights, the tokenizer and the settings."""
    digest = hashlib.sha256(json.dumps(asdict(settings), sort_keys=True).encode())
    for name in (WEIGHTS, TOKENIZER):
        with (folder / name).open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def signature_of(folder: Path) -> str:
    """A text that changes whenever one of the files does, and that costs no reading of them."""
    paths = [folder / name for name in (*REQUIRED_FILES, *OPTIONAL_FILES)]
    statuses = [path.stat() for path in paths if path.exists()]
    return str([(status.st_size, status.st_mtime_ns, status.st_ctime_ns) for status in statuses])


def _pooling(config: dict[str, Any]) -> str:
    """sentence-transformers has written the mode both as a name and as a flag for each."""
    flags = [key for key, value in config.items() if key.startswith("pooling_mode_") and value]
    names = {flag: name for name, flag in _POOLINGS.items()}
    return str(config.get("pooling_mode", "+".join(names.get(flag, flag) for flag in flags) or "mean"))


def _json(path: Path) -> Any:
    return json.loads(path.read_bytes()) if path.exists() else {}
