"""How well topics match the labels, how well two seeds agree, and how many topics "auto" finds."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from benchmarks.corpora import Split
from benchmarks.tables import markdown, score
from topicboost import LDA, find_topics

SHORT = ("stackoverflow", "clinc150", "ag_news", "thucnews_titles")
NEEDS = (*SHORT, "20news", "sogou", "bbc")
ROWS, SEEDS = 6_000, range(3)


def samples(corpora: Path, names: Sequence[str]) -> Iterator[tuple[Split, int]]:
    """The first training rows of each corpus, and its number of classes."""
    for name in names:
        train = Split.of(corpora / name / "train.jsonl.gz")
        sample = train.take(range(min(ROWS, len(train.labels))))
        yield sample, len(set(sample.labels))


def nmi(sample: Split, topics: Any) -> float:
    return normalized_mutual_info_score(sample.labels, topics)


def over_seeds(sample: Split, main_topics: Callable[[int], np.ndarray]) -> tuple[float, float]:
    """The mean NMI with the labels, and the mean adjusted Rand index between two seeds."""
    runs = list(map(main_topics, SEEDS))
    agreements = [adjusted_rand_score(*pair) for pair in combinations(runs, 2)]
    return float(np.mean([nmi(sample, topics) for topics in runs])), float(np.mean(agreements))


def cells(results: Sequence[tuple[float, float]]) -> list[str]:
    """A cell for each corpus, and one for their mean."""
    with_mean = [*results, np.mean(results, axis=0)]
    return [f"{score(match)} ({f'{agreement:.2f}'.removeprefix('0')})" for match, agreement in with_mean]


def measure(sample: Split, size: int) -> tuple[Any, ...]:
    texts = sample.fields
    return (
        over_seeds(sample, lambda seed: find_topics(texts, n_topics=size, random_state=seed).main_topics),
        over_seeds(sample, lambda seed: find_topics(texts, LDA(size, random_state=seed)).main_topics),
        f"{len(find_topics(texts, n_topics='auto').topics)} ({size})",
    )


def run(corpora: Path) -> str:
    consensus, lda, sizes = zip(*(measure(*sample) for sample in samples(corpora, NEEDS)), strict=True)
    rows = [
        ["The consensus", *cells(consensus)],
        ["`--topic-model lda`", *cells(lda)],
        ["Topics with `--topics auto` (classes)", *sizes, ""],
    ]
    return markdown(["NMI (agreement between seeds)", *NEEDS, "mean"], rows)
