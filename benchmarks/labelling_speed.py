"""How long the labelling page makes its user wait, measured through the real command and server."""

import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import httpx
import numpy as np
import psutil

from benchmarks.corpora import Split, splits
from benchmarks.labelling import write_unlabelled
from benchmarks.tables import markdown

NEEDS = ("ag_news", "stackoverflow")
ANSWERS, PAUSE = 200, 0.05  # Far faster than a person, so the model is retraining throughout.
HEADER = (
    "rows",
    "first screen",
    "next row, median",
    "99th percentile",
    "label in the model, median",
    "longest",
    "search",
    "CSV download",
    "memory",
)


def run(corpora: Path) -> str:
    titles, news = (_joined(*splits(corpora, name)) for name in ("stackoverflow", "ag_news"))
    cases = [("stackoverflow", titles), *(("news", _recombined(news, size)) for size in (20_000, 200_000))]
    return markdown(HEADER, [(f"{len(rows.labels):,} {name}", *measure(rows)) for name, rows in cases])


def _joined(train: Split, test: Split) -> Split:
    fields = {name: texts + test.fields[name] for name, texts in train.fields.items()}
    return Split(fields, train.labels + test.labels)


def _recombined(news: Split, size: int) -> Split:
    """Distinct rows, each the title of one article and the text of another in its category."""
    random, labels = np.random.default_rng(0), np.array(news.labels)
    rows = news.take(random.integers(len(labels), size=size).tolist())
    members = {label: np.flatnonzero(labels == label) for label in np.unique(labels)}
    titles = [
        news.fields["title"][members[label][random.integers(len(members[label]))]] for label in rows.labels
    ]
    return Split(rows.fields | {"title": titles}, rows.labels)


def measure(rows: Split) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        data = write_unlabelled(rows, Path(folder, "rows.jsonl"))
        started = time.perf_counter()
        command = [sys.executable, "-m", "topicboost", "label", data, "--no-browser"]
        with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            try:
                address = next(
                    found[0] for line in process.stderr if (found := re.search(r"http://\S+", line))
                )
                with httpx.Client(
                    base_url=address, headers={"X-Tab": "a"}, timeout=300, trust_env=False
                ) as page:
                    figures = _use(page, rows.labels, started)
                return [*figures, f"{process.memory_info().rss / 1e9:.1f} GB"]
            finally:
                process.kill()


def _use(page: httpx.Client, truth: list[str], started: float) -> list[str]:
    def post(action: str, **body: Any) -> dict[str, Any]:
        return page.post(f"api/{action}", json=body).raise_for_status().json()

    post("claim")
    post("topics")
    first_screen = time.perf_counter() - started
    for name in sorted(set(truth)):
        post("add-category", name=name)
    while post("state")["state"]["learning"]:
        time.sleep(0.2)

    row, waits, delays, pending = post("next")["result"]["row"], [], [], {}
    while len(waits) < ANSWERS or pending:
        if len(waits) < ANSWERS:
            pressed = time.perf_counter()
            pending[post("label", rows=[row], labels=[truth[row]])["state"]["revision"]] = pressed
            reply = post("next")
            row = reply["result"]["row"]
            waits.append(time.perf_counter() - pressed)
        else:
            reply = post("state")
        learned = [revision for revision in pending if revision <= reply["state"]["learned"]]
        delays += [time.perf_counter() - pending.pop(revision) for revision in learned]
        time.sleep(PAUSE)

    searched = time.perf_counter()
    post("search", query="new", category=None, source=None, n=20)
    downloaded = time.perf_counter()
    page.get("download/labelled.csv").raise_for_status()
    return [
        f"{first_screen:.1f} s",
        *(f"{1000 * wait:.0f} ms" for wait in np.percentile(waits, [50, 99])),
        *(f"{delay:.1f} s" for delay in (np.median(delays), max(delays))),
        f"{downloaded - searched:.2f} s",
        f"{time.perf_counter() - downloaded:.1f} s",
    ]
