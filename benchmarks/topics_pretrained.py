"""The `topics` section's figures with `--pretrained auto`, on the corpora of short texts."""

from pathlib import Path

from benchmarks.corpora import Split
from benchmarks.tables import markdown
from benchmarks.topics import SHORT, cells, over_seeds, samples
from topicboost import find_topics

NEEDS = SHORT


def measure(sample: Split, size: int) -> tuple[float, float]:
    settings = {"n_topics": size, "pretrained": "auto"}
    return over_seeds(
        sample, lambda seed: find_topics(sample.fields, **settings, random_state=seed).main_topics
    )


def run(corpora: Path) -> str:
    results = [measure(*sample) for sample in samples(corpora, NEEDS)]
    header = ["NMI (agreement between seeds)", *NEEDS, "mean"]
    return markdown(header, [["The consensus with an encoder", *cells(results)]])
