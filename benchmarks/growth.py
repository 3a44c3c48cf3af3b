"""What ten times the documents costs each command."""

import tempfile
from pathlib import Path

from benchmarks import generate
from benchmarks.processes import Usage, topicboost
from benchmarks.tables import markdown

NEEDS = ("20news",)
SMALL = 10_000


def run(corpora: Path) -> str:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _commands(folder, 500)  # so that nothing is still to compile
        small, large = _commands(folder, SMALL), _commands(folder, 10 * SMALL)
        news = corpora / "20news" / "train.jsonl.gz"
        svd = topicboost("train", news, "-o", folder / "svd.topicboost", "--topic-model", "svd-lda")
    rows = [
        (
            f"`{command}`",
            *(f"{usage.seconds:.1f} / {usage.peak:,.0f}" for usage in (few, many)),
            f"{many.seconds / few.seconds:.1f}× / {many.peak / few.peak:.1f}×",
        )
        for (command, few), many in zip(small.items(), large.values(), strict=True)
    ]
    header = ("seconds / peak MB", f"{SMALL:,} generated documents", f"{10 * SMALL:,}", "growth")
    note = (
        f"`train --topic-model svd-lda` on 20news takes {svd.seconds:.0f} s and peaks at {svd.peak:,.0f} MB."
    )
    return f"{markdown(header, rows)}\n\n{note}"


def _commands(folder: Path, count: int) -> dict[str, Usage]:
    data, model, out = (
        generate.write(folder / "data.jsonl", count),
        folder / "model.topicboost",
        folder / "out.csv",
    )
    pool = folder / "pool.txt"
    pool.write_text("".join(f"{text}\n" for text, _ in generate.documents(count, seed=1)))
    return {
        "train --method ldaboost": topicboost("train", data, "-o", model, "--method", "ldaboost"),
        "train": topicboost("train", data, "-o", model),
        "predict": topicboost("predict", model, data, "-o", out, "--overwrite"),
        "test": topicboost("test", model, data),
        "topics": topicboost("topics", data),
        "report": topicboost("report", model, data, "-o", folder / "report.html"),
        "suggest": topicboost("suggest", model, pool, "-o", out, "--overwrite"),
        "audit": topicboost("audit", data, "-o", out, "--overwrite"),
    }
