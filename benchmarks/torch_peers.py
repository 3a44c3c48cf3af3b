"""The peers that need PyTorch. They need an older `tokenizers` too, and so have their own interpreter.

`ask` starts that interpreter, which TORCH_PYTHON names, on this file. It reads a job as JSON on standard
input, and writes the result to a file, as the peers print to standard output.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]


def ask(peer: str, **job: Any) -> dict[str, Any]:
    """What the function `peer` of this module returns for `job`."""
    python = Path(os.environ.get("TORCH_PYTHON", ROOT.parent / "peers" / "bin" / "python"))
    if not python.exists():
        raise RuntimeError(f"{python} does not exist. Set TORCH_PYTHON; see docs/benchmarks.md.")
    with tempfile.TemporaryDirectory() as folder:
        command = [python.absolute(), "-P", __file__, peer]
        subprocess.run(command, input=json.dumps(job), text=True, check=True, cwd=folder, stdout=sys.stderr)
        return json.loads(Path(folder, "result.json").read_text())


def frozen(name: str, texts: list[str], labels: list[str], test: list[str]) -> dict[str, Any]:
    """sentence-transformers and logistic regression, at the fastest of three batch sizes."""
    from sentence_transformers import SentenceTransformer
    from sklearn.linear_model import LogisticRegression

    encoder = SentenceTransformer(name, device="cpu")
    encoder.max_seq_length = 128

    def encoded(own: list[str], size: int) -> tuple[Any, float]:
        started = time.perf_counter()
        return encoder.encode(own, batch_size=size, normalize_embeddings=True), time.perf_counter() - started

    encoded(test[:64], 32)
    size = min((32, 128, 512), key=lambda size: encoded(test[::4], size)[1])
    # Unit vectors need far less shrinkage than the default gives.
    head = LogisticRegression(C=100, max_iter=1_000).fit(encoded(texts, size)[0], labels)
    started = time.perf_counter()
    predicted = head.predict(encoded(test, size)[0]).tolist()
    return {"predicted": predicted, "predicting": time.perf_counter() - started, "batch_size": size}


def fine_tuned(name: str, texts: list[str], labels: list[str], test: list[str]) -> dict[str, Any]:
    """SetFit at its defaults."""
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments

    model = SetFitModel.from_pretrained(name)
    settings = TrainingArguments(
        max_length=128, report_to="none", save_strategy="no", show_progress_bar=False
    )
    started = time.perf_counter()
    Trainer(model, settings, Dataset.from_dict({"text": texts, "label": labels})).train()
    training = time.perf_counter() - started
    return {"predicted": [str(label) for label in model.predict(test)], "training": training}


def bertopic(name: str, texts: list[str], n_topics: int) -> dict[str, Any]:
    """BERTopic with k-means, which matches labels better than its default HDBSCAN and leaves no row out."""
    from bertopic import BERTopic
    from sentence_transformers import SentenceTransformer
    from sklearn.cluster import KMeans

    encoder = SentenceTransformer(name, device="cpu")
    encoder.max_seq_length = 128

    def found(own: list[str]) -> list[int]:
        clustering = KMeans(n_topics, random_state=0)
        return BERTopic(embedding_model=encoder, hdbscan_model=clustering).fit_transform(own)[0]

    found(texts[:4_100])  # UMAP compiles its kernels, some of them only for more than 4,096 rows.
    started = time.perf_counter()
    topics = found(texts)
    return {"topics": list(map(int, topics)), "seconds": time.perf_counter() - started}


if __name__ == "__main__":
    peers = {peer.__name__: peer for peer in (frozen, fine_tuned, bertopic)}
    result = peers[sys.argv[1]](**json.load(sys.stdin))
    Path("result.json").write_text(json.dumps(result))
