"""The server under load beside scikit-learn, and the report's cost beside training, on 20news."""

import asyncio
import itertools
import json
import multiprocessing
import statistics
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import uvloop
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.svm import LinearSVC

from topicboost import Model, TopicBoostClassifier, load, read, write_report
from topicboost.model.answers import answers_of
from topicboost.model.labels import Labels
from topicboost.server import answering, create_app, running
from topicboost.text.documents import as_documents

NEEDS = ("20news",)
CLIENTS = 32
SECONDS = 10
MEMORY_SAMPLES = 4
PATIENCE = 60  # seconds, for a server to start or to answer


def run(corpora: Path, seconds: float = SECONDS) -> str:
    """Both tables, as Markdown."""
    train, test = (read(corpora / "20news" / f"{split}.jsonl.gz") for split in ("train", "test"))
    with tempfile.TemporaryDirectory() as folder:
        page, file = Path(folder, "report.html"), Path(folder, "20news.topicboost")
        classifier = TopicBoostClassifier()
        training = median_seconds(lambda: classifier.fit(train.texts, train.labels))
        reporting = median_seconds(lambda: write_report(classifier, test.texts, test.labels, path=page))
        report = (
            "| report on the test split | seconds to build | seconds to train the model |\n"
            "| --- | --- | --- |\n"
            f"| {page.stat().st_size / 1e6:.2f} MB | {reporting:.2f} | {training:.2f} |"
        )
        classifier.save(file)
        pipeline = make_pipeline(TfidfVectorizer(sublinear_tf=True), LinearSVC()).fit(
            train.texts, train.labels
        )
        ours, peer = (under_load(served, test.texts, seconds) for served in (file, pipeline))
    rows = [
        f"| {name} | {outcome.rate:,.0f} | {outcome.rate / peer.rate:.1f}× "
        f"| {' / '.join(f'{1000 * wait:.1f}' for wait in np.percentile(outcome.waits, (50, 99)))} "
        f"| {outcome.errors:,} | {outcome.agreed:,} of {len(outcome.waits):,} "
        f"| {', '.join(f'{size / 1e6:.0f}' for size in outcome.memory)} |"
        for name, outcome in (("topicboost", ours), ("scikit-learn SVM, words", peer))
    ]
    header = (
        f"| {CLIENTS} clients, {seconds:g} s, one text a request | requests/s | ratio | ms, median / 99% "
        "| errors | same as `predict` | MB, from start to end |\n| --- | --- | --- | --- | --- | --- | --- |"
    )
    return "\n".join([header, *rows, "", report])


def median_seconds(work: Callable[[], object]) -> float:
    """Of three runs, so that one that loads the kernels does not count."""
    times = []
    for _ in range(3):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


class PipelineModel(Model):
    """A scikit-learn pipeline in a model's place, so that all but the scoring is the same code."""

    def __init__(self, pipeline: Pipeline) -> None:
        names = pipeline.classes_.tolist()
        vars(self).update(pipeline=pipeline, labels=Labels(names, np.full(len(names), 1 / len(names))))

    def answer(self, texts: Any, *, top_k: int = 1, threshold: float | None = None) -> Any:
        scores = vars(self)["pipeline"].decision_function(as_documents(texts).parts)
        known = np.ones(len(scores), bool)
        return answers_of(self.labels, self.labels.probabilities(scores), known, top_k, threshold)


def model_of(served: Path | Pipeline) -> Model:
    return load(served) if isinstance(served, Path) else PipelineModel(served)


def serve(served: Path | Pipeline, parent: Connection) -> None:
    if isinstance(served, Pipeline):
        answering.explain = lambda model, request: {}  # Warming up asks for an explanation, and it has none.
    with running.listen("127.0.0.1", 0) as listener:
        running.run(create_app(model_of(served)), listener, lambda: parent.send(listener.getsockname()[1]))


@dataclass
class Outcome:
    rate: float = 0
    errors: int = 0
    agreed: int = 0
    waits: list[float] = field(default_factory=list)
    memory: list[int] = field(default_factory=list)


def under_load(served: Path | Pipeline, texts: list[str], seconds: float) -> Outcome:
    """Start a server in a process of its own, load it from this one, and stop it."""
    exchanges = [
        (request_of(text), {"predicted": answer.predicted, "confidence": answer.confidence})
        for text, answer in zip(texts, model_of(served).answer(texts), strict=True)
    ]
    here, there = multiprocessing.Pipe()
    server = multiprocessing.get_context("spawn").Process(target=serve, args=(served, there), daemon=True)
    server.start()
    try:
        if not here.poll(PATIENCE):
            raise RuntimeError("The server did not start.")
        clients = run_clients(here.recv(), psutil.Process(server.pid), exchanges, seconds)
        return uvloop.run(asyncio.wait_for(clients, seconds + PATIENCE))
    finally:
        server.terminate()
        server.join(PATIENCE)


def request_of(text: str) -> bytes:
    body = json.dumps({"texts": [text]})
    headers = f"Host: localhost\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
    return f"POST /predict HTTP/1.1\r\n{headers}\r\n\r\n{body}".encode()


async def run_clients(
    port: int, server: psutil.Process, exchanges: list[tuple[bytes, dict[str, Any]]], seconds: float
) -> Outcome:
    """The clients write to bare sockets, because an HTTP library would be slower than the server."""
    outcome, turns, start = Outcome(), itertools.cycle(exchanges), time.perf_counter()

    async def client() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        while (sent := time.perf_counter()) < start + seconds:
            request, expected = next(turns)
            writer.write(request)
            head = await reader.readuntil(b"\r\n\r\n")
            body = await reader.readexactly(int(head.partition(b"content-length: ")[2].partition(b"\r")[0]))
            outcome.waits.append(time.perf_counter() - sent)
            if head.startswith(b"HTTP/1.1 200"):
                outcome.agreed += expected.items() <= json.loads(body)["predictions"][0].items()
            else:
                outcome.errors += 1
        writer.close()

    async def watch_memory() -> None:
        for sample in range(MEMORY_SAMPLES):
            await asyncio.sleep(seconds / (MEMORY_SAMPLES - 1) if sample else 0)
            outcome.memory.append(server.memory_info().rss)

    await asyncio.gather(watch_memory(), *(client() for _ in range(CLIENTS)))
    outcome.rate = len(outcome.waits) / (time.perf_counter() - start)
    return outcome
