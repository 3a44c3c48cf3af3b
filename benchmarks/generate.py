"""A seeded corpus of any size: `python -m benchmarks.generate OUT.jsonl DOCUMENTS [LABELS] [SEED]`.

Words follow Zipf's law with no last word, so the vocabulary keeps growing, as that of real text does.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

_SYLLABLES = [first + second for first in "bcdfghjklmnprstvwxyz" for second in "aeiou"]
_HAN = [chr(0x4E00 + 7 * index) for index in range(2_500)]
_BLOCK, _OWN_SHARE, _OWN_WORDS = 10_000, 0.05, 3_000


def _spell(rank: int, alphabet: list[str]) -> str:
    letters = []
    while rank:
        rank, digit = divmod(rank, len(alphabet))
        letters.append(alphabet[digit])
    return "".join(letters)


def documents(
    count: int, n_labels: int = 20, seed: int = 0, chinese: bool = False
) -> Iterator[tuple[str, str]]:
    """(text, label) pairs of about 100 tokens, a few of which come from the label's own favourites."""
    favourites = np.random.default_rng(0).integers(200, 50_000, (n_labels, _OWN_WORDS))
    random = np.random.default_rng(seed + 1)
    alphabet, space = (_HAN, "") if chinese else (_SYLLABLES, " ")
    for start in range(0, count, _BLOCK):
        labels = random.integers(n_labels, size=min(_BLOCK, count - start))
        lengths = random.poisson(100, len(labels))
        ranks = (random.zipf(1.2, lengths.sum()) + random.integers(20, size=lengths.sum())).clip(max=10**12)
        own = np.flatnonzero(random.random(len(ranks)) < _OWN_SHARE)
        places = (_OWN_WORDS ** random.random(len(own))).astype(int) - 1
        ranks[own] = favourites[np.repeat(labels, lengths)[own], places]
        distinct, numbers = np.unique(ranks, return_inverse=True)
        words = np.array([_spell(rank, alphabet) for rank in distinct.tolist()], object)[numbers]
        for label, text in zip(labels.tolist(), np.split(words, np.cumsum(lengths)[:-1]), strict=True):
            yield space.join(text), f"class {label}"


def write(path: Path, count: int, n_labels: int = 20, seed: int = 0) -> Path:
    with path.open("w", encoding="utf-8") as file:
        for text, label in documents(count, n_labels, seed):
            file.write(json.dumps({"text": text, "label": label}) + "\n")
    return path


if __name__ == "__main__":
    write(Path(sys.argv[1]), *map(int, sys.argv[2:]))
