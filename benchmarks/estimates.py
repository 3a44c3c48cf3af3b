"""How true the estimate is with few random labels, and with copies among the labelled rows."""

from pathlib import Path

import numpy as np

from benchmarks.corpora import Split, splits
from benchmarks.loop import Collection
from benchmarks.tables import markdown, score
from topicboost import TopicBoostClassifier

NEEDS = ("ag_news", "mr")
ROWS, SIZES, DRAWS = 2_000, (20, 50, 100), 40
COPIES = ("template_base", "template_copies", "near_copies")


def run(corpora: Path) -> str:
    few = []
    for name in NEEDS:
        collection = Collection(splits(corpora, name)[0].take(range(ROWS)))
        few += [
            (name, "yes" if pool else "no", *(_with_few(collection, size, pool) for size in SIZES))
            for pool in (False, True)
        ]
    folder = corpora.parent / "inputs" / "estimates"
    test = Split.of(folder / "near_copies_test.csv")
    copies = [(f"`{name}.csv`", *_with_copies(Split.of(folder / f"{name}.csv"), test)) for name in COPIES]
    return "\n\n".join(
        [
            f"Random labels among {ROWS:,} rows, {DRAWS} draws: the estimate's mean error in points, and in "
            "brackets how often its interval holds the truth.",
            markdown(("corpus", "pool given", *(f"{size} labels" for size in SIZES)), few),
            "Film reviews alone, with 600 copies of an automatic reply, and each three times with another "
            "reference number.",
            markdown(("file", "estimate", "interval", "test accuracy"), copies),
        ]
    )


def _with_few(collection: Collection, size: int, pool: bool) -> str:
    random, steps = np.random.default_rng(size), []
    for _ in range(DRAWS):
        labelled = random.choice(ROWS, size, replace=False).tolist()
        steps.append(collection.judge(collection.fit(labelled, pool), labelled))
    truth, estimate, low, high = np.array(steps).T
    return f"{100 * np.mean(estimate - truth):+.1f} ({np.mean((low <= truth) & (truth <= high)):.0%})"


def _with_copies(train: Split, test: Split) -> list[str]:
    classifier = TopicBoostClassifier().fit(*train)
    held_out = classifier.held_out_
    interval = " to ".join(map(score, held_out.interval))
    return [score(held_out.accuracy), interval, score(test.accuracy(classifier.predict(test.fields)))]
