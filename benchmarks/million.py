"""A million generated documents, on one machine and on a scheduler with two one-thread workers."""

import json
import tempfile
from itertools import islice
from pathlib import Path

import psutil

from benchmarks import generate
from benchmarks.processes import topicboost
from benchmarks.tables import markdown, score
from topicboost.cluster import connect
from topicboost.parallel.threads import threads

DOCUMENTS, FILES = 1_000_000, 4


def run(corpora: Path) -> str:
    with tempfile.TemporaryDirectory() as name, threads(2), connect("local") as client:
        folder = Path(name)
        files = [
            generate.write(folder / f"{seed}.jsonl", DOCUMENTS // FILES, seed=seed) for seed in range(FILES)
        ]
        test = generate.write(folder / "test.jsonl", 10_000, seed=FILES)
        whole, tenth, local, remote = (
            folder / name for name in ("all.jsonl", "tenth.jsonl", "local", "remote")
        )
        with whole.open("wb") as joined, files[0].open("rb") as first:
            joined.writelines(path.read_bytes() for path in files)
            tenth.write_bytes(b"".join(islice(first, DOCUMENTS // 10)))
        cluster = ("--cluster", client.scheduler.address)
        topicboost("train", test, "-o", local), topicboost("train", test, "-o", remote, *cluster)  # warm both
        rows = []
        for count, inputs in ((DOCUMENTS // 4, files[:1]), (DOCUMENTS, files)):
            here = topicboost("train", *inputs, "-o", local, "--threads", 2)
            before = _loopback_bytes()
            there = topicboost("train", *inputs, "-o", remote, *cluster)
            rows.append(
                (
                    f"{count:,}",
                    f"{here.seconds:.0f} / {here.peak:,.0f}",
                    f"{there.seconds:.0f} / {there.peak:,.0f}",
                    f"{there.seconds / here.seconds:.2f}×",
                    f"{(_loopback_bytes() - before) / 1e6:,.0f}",
                    "yes" if local.read_bytes() == remote.read_bytes() else "no",
                    score(json.loads(topicboost("test", local, test, "--json").output)["accuracy"]),
                )
            )
        few, many = (topicboost("predict", local, data, "-o", folder / "out.csv") for data in (tenth, whole))
        rounds = _rounds(files[:2], cluster)
    header = (
        "`train`",
        "two threads: s / peak MB",
        "two workers: s / driver's peak MB",
        "time",
        "MB sent",
        "same file",
        "accuracy",
    )
    predicting = (
        f"`predict` takes {few.seconds:.1f} s and peaks at {few.peak:,.0f} MB on {DOCUMENTS // 10:,} "
        f"documents, and {many.seconds:.1f} s and {many.peak:,.0f} MB on {DOCUMENTS:,}."
    )
    return "\n\n".join([markdown(header, rows), predicting, rounds])


def _rounds(files: list[Path], cluster: tuple[str, str]) -> str:
    """The cost of LDA's exchanges, from a run that is nearly all sweeps."""
    lda = ("--topic-model", "lda", "--topics", 20)
    here = topicboost("topics", *files, *lda)
    before = _loopback_bytes()
    there = topicboost("topics", *files, *lda, *cluster)
    return (
        f"`topics` (LDA, 20 topics, 200 sweeps) on {2 * DOCUMENTS // FILES:,} documents takes "
        f"{here.seconds:.0f} s on two threads. On two workers it takes {there.seconds:.0f} s "
        f"and sends {(_loopback_bytes() - before) / 1e6:,.0f} MB."
    )


def _loopback_bytes() -> int:
    return sum(
        counter.bytes_sent
        for name, counter in psutil.net_io_counters(pernic=True).items()
        if name.startswith("lo")
    )
