"""The simulated user of `labelling`, with 150 categories and a pretrained encoder."""

from pathlib import Path

from benchmarks.labelling import table

NEEDS = ("clinc150",)


def run(corpora: Path) -> str:
    return table(corpora, NEEDS, 600, "auto")
