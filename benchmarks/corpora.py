"""The corpora: NAME/train.jsonl.gz and NAME/test.jsonl.gz, with `text`, labels and maybe `title`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from topicboost import read

SHORT = (
    "clinc150",
    "stackoverflow",
    "mr",
    "russian_intents",
    "livedoor_titles",
    "wisesight",
    "thucnews_titles",
)


class Split(NamedTuple):
    fields: dict[str, list[str]]
    labels: list[Any]

    @classmethod
    def of(cls, path: Path) -> "Split":
        documents = read(path)
        texts = documents.texts
        return cls(texts if isinstance(texts, dict) else {"text": texts}, documents.labels)

    @property
    def strings(self) -> list[str]:
        """Title and text joined, as the peers take them."""
        return list(map("\n".join, zip(*self.fields.values(), strict=True)))

    @property
    def multilabel(self) -> bool:
        return isinstance(self.labels[0], list)

    @property
    def chinese(self) -> bool:
        sample = "".join(self.fields["text"][:50])
        return sum("\u4e00" <= character <= "\u9fff" for character in sample) > len(sample) / 4

    def take(self, rows: Iterable[int]) -> "Split":
        rows = list(rows)
        fields = {name: [texts[row] for row in rows] for name, texts in self.fields.items()}
        return Split(fields, [self.labels[row] for row in rows])

    def draw(self, per_class: int, seed: int) -> list[int]:
        """Up to `per_class` random rows of each class."""
        random, labels = np.random.default_rng(seed), np.array(self.labels)
        drawn = [
            random.permutation(np.flatnonzero(labels == label))[:per_class] for label in np.unique(labels)
        ]
        return sorted(np.concatenate(drawn).tolist())

    def labels_of(self, rows: Iterable[int]) -> list[Any]:
        """The labels of `rows`, and None for all others."""
        kept = set(rows)
        return [label if row in kept else None for row, label in enumerate(self.labels)]

    def mislabelled(self, seed: int) -> tuple[np.ndarray, np.ndarray]:
        """The labels as numbers, with a random 5% of them changed, and the rows of those."""
        classes, labels = np.unique(self.labels, return_inverse=True)
        random = np.random.default_rng(seed)
        changed = random.choice(len(labels), len(labels) // 20, replace=False)
        labels[changed] = (labels[changed] + random.integers(1, len(classes), len(changed))) % len(classes)
        return labels, changed

    def accuracy(self, predicted: Any) -> float:
        return float(np.mean(np.asarray(predicted, object) == np.array(self.labels, object)))


def names(corpora: Path) -> list[str]:
    return sorted(path.parent.name for path in corpora.glob("*/train.jsonl.gz"))


def long_names(corpora: Path) -> list[str]:
    """The corpora that are not those of short texts."""
    return [name for name in names(corpora) if name not in SHORT]


def splits(corpora: Path, name: str) -> tuple[Split, Split]:
    return Split.of(corpora / name / "train.jsonl.gz"), Split.of(corpora / name / "test.jsonl.gz")
