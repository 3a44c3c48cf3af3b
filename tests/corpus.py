"""Small made-up documents whose right answers are known."""

import csv
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[1]
EXAMPLE = ROOT / "examples" / "tickets.csv"
THEMES = {
    "garden": [
        "rose",
        "tulip",
        "compost",
        "spade",
        "seedling",
        "hedge",
        "orchard",
        "trowel",
        "mulch",
        "blossom",
        "花园",
        "玫瑰",
        "种子",
    ],
    "kitchen": [
        "oven",
        "skillet",
        "flour",
        "butter",
        "simmer",
        "ladle",
        "pastry",
        "garlic",
        "whisk",
        "broth",
        "厨房",
        "面粉",
        "炒菜",
    ],
    "space": [
        "orbit",
        "rocket",
        "comet",
        "galaxy",
        "lunar",
        "telescope",
        "nebula",
        "launch",
        "crater",
        "probe",
        "火箭",
        "卫星",
        "月球",
    ],
}
FILLER = [
    "the",
    "a",
    "of",
    "and",
    "with",
    "today",
    "again",
    "very",
    "small",
    "large",
    "new",
    "old",
    "quite",
    "near",
    "some",
    "about",
]


def documents(count=120, seed=0, own=0.4, length=20):
    """Texts in which a share `own` of the words belong to the label's theme, and their labels."""
    random = np.random.default_rng(seed)
    labels = [list(THEMES)[number % len(THEMES)] for number in range(count)]
    texts = [
        " ".join(random.choice(THEMES[label] if random.random() < own else FILLER) for _ in range(length))
        for label in labels
    ]
    return texts, labels


def tagged(count=150, seed=0):
    """Texts about one theme or two, and their lists of labels."""
    texts, labels = documents(2 * count, seed)
    pairs = [(row, row + count + 1 if row % 2 else row) for row in range(count - 1)]
    return [f"{texts[a]} {texts[b]}" for a, b in pairs], [sorted({labels[a], labels[b]}) for a, b in pairs]


def write_csv(path, header, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def read_csv(text):
    return list(csv.DictReader(text.removeprefix("\ufeff").splitlines(keepends=True)))
