"""Whether a rare class's probabilities add up to its count, and what a flooded pool costs."""

from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks.corpora import Split, splits
from benchmarks.tables import markdown, score
from topicboost import TopicBoostClassifier

NEEDS = ("ohsumed", "reuters8", "ag_news", "mr", "wisesight", "stackoverflow")
_DRAWS = 5


def run(corpora: Path) -> str:
    train, test = splits(corpora, "ohsumed")
    counts = Counter(train.labels)
    rare = sorted(counts, key=lambda label: abs(counts[label] / len(train.labels) - 0.05))[:3]
    sums = [
        (label, f"{counts[label] / len(train.labels):.1%}", *_summed(train, test, label)) for label in rare
    ]
    floods = [(name, *_flooded(*splits(corpora, name))) for name in NEEDS[1:]]
    return "\n\n".join(
        [
            f"One class of ohsumed against the rest, from 700 random labels, mean of {_DRAWS} draws.",
            markdown(("class", "share", "test documents", "summed probability", "ratio"), sums),
            "Test accuracy from ten labels a class, when the pool is all other rows of the commonest class.",
            markdown(("corpus", "without the pool", "with it", "points"), floods),
        ]
    )


def _summed(train: Split, test: Split, label: str) -> tuple[str, ...]:
    totals = []
    for seed in range(_DRAWS):
        drawn = train.take(np.random.default_rng(seed).permutation(len(train.labels))[:700])
        fitted = TopicBoostClassifier().fit(drawn.fields, [own == label for own in drawn.labels])
        totals.append(fitted.predict_proba(test.fields)[:, 1].sum())
    count = test.labels.count(label)
    return str(count), f"{np.mean(totals):.0f}", f"{np.mean(totals) / count:.2f}"


def _flooded(train: Split, test: Split) -> tuple[str, ...]:
    ((commonest, _),) = Counter(train.labels).most_common(1)
    flood = {row for row, label in enumerate(train.labels) if label == commonest}
    scores = []
    for seed in range(_DRAWS):
        labelled = train.draw(10, seed)
        alone, rows = train.take(labelled), [*labelled, *sorted(flood.difference(labelled))]
        labels = alone.labels + [None] * (len(rows) - len(labelled))
        fits = TopicBoostClassifier().fit(*alone), TopicBoostClassifier().fit(train.take(rows).fields, labels)
        scores.append([fit.score(*test) for fit in fits])
    without, with_pool = np.mean(scores, axis=0)
    return score(without), score(with_pool), f"{100 * (with_pool - without):+.1f}"
